// SPDX-License-Identifier: GPL-2.0-or-later
/* Targets for what a script holds. */
#include "testsuite/fuzz/fuzz.h"
#include "translator/regex/regex.h"
#include "translator/syntax/parse.h"
#include "translator/syntax/printer.h"

/* NULL if it has errors. */
static const char *reprinted(struct compilation *cx, const char *text, size_t size)
{
	struct script_file *file = parse_file(cx, source_create(cx, "input", text, size), NULL);
	char *printed;
	FILE *out;

	if (cx->error_count)
		return NULL;
	out = open_text(&printed, &size);
	print_file(out, file);
	fclose(out);
	return arena_adopt(cx, printed);
}

/* As a script and as a file of macros. What -p1 prints must parse. */
void fuzz_syntax(char *data, size_t size)
{
	struct translation translation;
	struct compilation *cx = &translation.cx;
	struct macro_scope macros = { 0 };
	const char *printed;

	translation_init(&translation, "-g script.stp 7 'a + 1' '\"' '%( @x'");
	printed = reprinted(cx, data, size);
	assert(!printed || reprinted(cx, printed, strlen(printed)));
	parse_macro_file(cx, source_create(cx, "input", data, size), &macros);
	translation_deinit(&translation);
}

/* Options go by the length, so that seeds can be plain scripts. A real kernel is slow to open. */
void fuzz_script(char *data, size_t size)
{
	static const char *const options[] = {
		"",
		"-g",
		"",
		"-gu",
		"-t -DMAXSTRINGLEN=32",
		"--compatible=2.9",
		"-gvv",
		"--skip-badvars --suppress-handler-errors",
	};
	AUTO_FREE char *line = text_printf("-r %s -p3 %s script.stp 7 text",
					   size % 5 ? "./tree" : getenv("KERNEL"),
					   options[size % ARRAY_SIZE(options)]);

	save_file("script.stp", data, size);
	translate(line);
}

static bool searches_out(const struct tl_regex *regex, const char *text)
{
	AUTO_FREE void *room = xmalloc(tl_regex_room(regex));
	struct tl_regex_search search;

	tl_regex_search_init(&search, regex, text, room);
	while (tl_regex_search_advance(&search))
		;
	for (size_t i = 0; search.has_matched && i < regex->group_count; i++)
		assert(search.best[2 * i] <= search.best[2 * i + 1] &&
		       search.best[2 * i + 1] <= strlen(text));
	return search.has_matched;
}

/* A pattern, a NUL and a text. The automaton and the machine must agree. */
void fuzz_regex(char *data, size_t size)
{
	const char *text = data + MIN(strlen(data) + 1, size);
	struct translation translation;
	struct compilation *cx = &translation.cx;
	struct expr pattern = { EXPR_STRING, .text = data };
	const struct regex *regex;

	translation_init(&translation, "script.stp");
	pattern.span.source = source_create(cx, "input", "", 0);
	regex = regex_compile(cx, &pattern);
	if (regex) {
		bool matches = searches_out(&regex->compiled, text);

		assert(!regex->state_count || tl_regex_accepts(&regex->compiled, text) == matches);
	}
	translation_deinit(&translation);
}
