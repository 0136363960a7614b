// SPDX-License-Identifier: GPL-2.0-or-later
/* Splits the command of -c into words, and finds its program. */
#include "common/command.h"

#include <ctype.h>
#include <paths.h>
#include <wordexp.h>

#include "common/file.h"

/* The first of @operators in @text that is not quoted, or the end of @text. */
static const char *find_unquoted(const char *text, const char *operators)
{
	char quote = '\0';

	for (; *text; text++) {
		if (*text == '\\' && quote != '\'' && text[1])
			text++;
		else if (*text == quote)
			quote = '\0';
		else if (!quote && (*text == '\'' || *text == '"'))
			quote = *text;
		else if (!quote && strchr(operators, *text))
			break;
	}
	return text;
}

static bool is_assignment(const char *word)
{
	const char *end = word;

	while (isalnum((unsigned char)*end) || *end == '_')
		end++;
	return end > word && *end == '=';
}

/* NULL if the text needs a shell. */
static char **expand_words(const char *text)
{
	wordexp_t expansion;
	char **words;

	/* wordexp() knows no comments, and would take $$ to be our pid. */
	if (*find_unquoted(text, "#") || strstr(text, "$$") ||
	    wordexp(text, &expansion, WRDE_NOCMD))
		return NULL;
	words = dupargv(expansion.we_wordv);
	wordfree(&expansion);
	return words;
}

char *command_program(const char *text)
{
	const char *word = text + strspn(text, " \t\n({");

	while (*word) {
		const char *end = find_unquoted(word, " \t\n|&;<>()");
		AUTO_FREE char *quoted = xstrndup(word, (size_t)(end - word));
		AUTO_WORDS char **words = expand_words(quoted);

		if (!is_assignment(quoted) && !streq(quoted, "exec"))
			return words && words[0] ? find_program(words[0]) : NULL;
		word = end + strspn(end, " \t");
		if (word == end)
			break;
	}
	return NULL;
}

/* One program with redirections, which the shell can replace itself with. */
static bool is_simple_command(const char *text)
{
	AUTO_FREE char *program = command_program(text);

	for (const char *at = text; *(at = find_unquoted(at, "|&;(){}\n")); at++) {
		if (*at != '&' || at == text || !strchr("<>", at[-1]))
			return false;
	}
	text += strspn(text, " \t");
	return program && !is_assignment(text) && !starts_with(text, "exec ");
}

static bool is_shell_word(const char *word)
{
	static const char *const builtins[] = { "!",	".",	"cd",	  "command", "eval",
						"exec", "exit", "export", "read",    "set",
						"type", "wait", "ulimit", "umask",   ":" };

	for (size_t i = 0; i < ARRAY_SIZE(builtins); i++) {
		if (streq(word, builtins[i]))
			return true;
	}
	return is_assignment(word);
}

static bool check_program(const char *name)
{
	AUTO_FREE char *program = name ? find_program(name) : NULL;

	if (program)
		return true;
	if (!name) {
		report_error("the command of -c is empty");
		report_hint("give a command, as in -c 'ls /tmp'");
	} else if (strchr(name, '/') && file_exists(name)) {
		report_error("cannot run %s: it is not an executable file", name);
		report_hint("check the path, or allow it with chmod +x");
	} else {
		report_error("cannot run %s: no such command", name);
		report_hint("check its spelling and PATH; a program in this folder is ./NAME");
	}
	return false;
}

char **command_words(const char *text)
{
	char **words = expand_words(text);

	if (words && (!words[0] || !is_shell_word(words[0]))) {
		if (check_program(words[0]))
			return words;
		freeargv(words);
		return NULL;
	}
	freeargv(words);
	words = NULL;
	add_word(&words, "%s", _PATH_BSHELL);
	add_word(&words, "-c");
	add_word(&words, "%s%s", is_simple_command(text) ? "exec " : "", text);
	return words;
}
