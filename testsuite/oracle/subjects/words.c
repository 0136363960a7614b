// SPDX-License-Identifier: GPL-2.0-or-later
/* Has stb split the start of a C file into tokens, count those in hash tables and format them. */
#include <stdio.h>

#define STB_C_LEXER_IMPLEMENTATION
#define STB_DS_IMPLEMENTATION
#define STB_SPRINTF_IMPLEMENTATION
#include <stb/stb_c_lexer.h>
#include <stb/stb_ds.h>
#include <stb/stb_sprintf.h>

static char text[9000], room[1000], line[1000];

int main(int argc, char **argv)
{
	FILE *file = fopen(argv[argc - 1], "rb");
	struct {
		char *key;
		int value;
	} *names = NULL;
	struct {
		long key;
		int value;
	} *tokens = NULL;
	stb_lexer lexer;
	int sum = 0;

	if (!file || !fread(text, 1, sizeof(text) - 1, file) || fclose(file))
		return 1;
	stb_c_lexer_init(&lexer, text, strrchr(text, '\n'), room, sizeof(room));
	sh_new_arena(names);
	while (stb_c_lexer_get_token(&lexer) && lexer.token != CLEX_parse_error) {
		int count = lexer.token == CLEX_id ? shget(names, lexer.string) : 0;

		if (lexer.token == CLEX_id)
			shput(names, lexer.string, count + 1);
		else if (!hmdel(tokens, lexer.token))
			hmput(tokens, lexer.token, sum++);
	}
	for (int i = 0; i < shlen(names); i += 3)
		sum += stbsp_snprintf(line, sizeof(line), "%-12s %'5d %#x %.3f %e %g", names[i].key,
				      names[i].value * 999, i, i / 7.0, i * 1e9, i / 300.0);
	shfree(names);
	hmfree(tokens);
	printf("%d\n", sum);
	return 0;
}
