// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds and lists the bundled scripts. */
#include "translator/base/examples.h"

#include <ctype.h>
#include <regex.h>

#include "common/file.h"
#include "translator/base/diagnostic.h"
#include "translator/base/options.h"
#include "translator/base/paths.h"

#define USAGE_START "# Usage: tapline --example "

/* What the words of a usage line may be. Any other in capitals may be anything. */
static const struct {
	const char *word, *pattern, *meaning;
} parameters[] = {
	{ "WHERE",
	  "kernel|module\\(\".+\"\\)|process(\\((\".+\"|[0-9]+)\\))?(\\.library\\(\".+\"\\))?",
	  "kernel, 'module(\"NAME\")', 'process(\"PATH\")', or process for the target;\n"
	  "'.library(\"NAME\")' can follow the last two" },
	{ "MICROSECONDS", "0|[1-9][0-9]{0,14}", "a whole number" },
};

static char **example_files(void)
{
	AUTO_FREE char *folder = data_path("examples");

	return find_files(folder, "*/*.stp");
}

static char *example_name(const char *path)
{
	const char *file = lbasename(path);

	return xstrndup(file, strlen(file) - strlen(".stp"));
}

void examples_list(void)
{
	AUTO_WORDS char **paths = example_files();

	for (char **path = paths; *path; path++) {
		AUTO_FREE char *name = example_name(*path);
		AUTO_FREE char *text = read_file(*path, NULL);
		const char *summary = text ? text + strspn(text, "# ") : "";

		printf("%-12s %.*s\n", name, (int)strcspn(summary, "\n"), summary);
	}
}

static bool fits_parameter(struct compilation *cx, const char *word, const char *argument)
{
	const char *pattern = islower((unsigned char)word[0]) ? word : ".+";
	regex_t compiled;
	bool fits;

	for (size_t i = 0; i < ARRAY_SIZE(parameters); i++)
		pattern = streq(word, parameters[i].word) ? parameters[i].pattern : pattern;
	if (regcomp(&compiled, arena_printf(cx, "^(%s)$", pattern), REG_EXTENDED | REG_NOSUB))
		return false;
	fits = !regexec(&compiled, argument, 0, NULL, 0);
	regfree(&compiled);
	return fits;
}

/* @usage is the example's name and its parameters, of which the optional ones are in brackets. */
static const char *misfit_of_arguments(struct compilation *cx, char *usage)
{
	const struct options *options = cx->options;
	size_t count = 0;

	for (strsep(&usage, " "); usage; count++) {
		char *word = strsep(&usage, " ");
		bool is_optional = word[0] == '[';

		word = arena_copy(cx, word + is_optional, strcspn(word + is_optional, "]"));
		if (count == options->argument_count)
			return is_optional ? NULL : arena_printf(cx, "%s is missing", word);
		if (!fits_parameter(cx, word, options->arguments[count]))
			return arena_printf(cx, "'%s' cannot be %s", options->arguments[count],
					    word);
	}
	return count < options->argument_count ? arena_printf(cx, "'%s' is one argument too many",
							      options->arguments[count]) :
						 NULL;
}

/* The comment that the example starts with. */
static void print_usage(char *text, const char *usage)
{
	fputc('\n', stderr);
	for (char *line; text && (line = strsep(&text, "\n"))[0] == '#';)
		fprintf(stderr, "%s\n", line + strspn(line, "# "));
	for (size_t i = 0; i < ARRAY_SIZE(parameters); i++) {
		if (strstr(usage, parameters[i].word))
			fprintf(stderr, "\n%s is %s.\n", parameters[i].word, parameters[i].meaning);
	}
}

static bool check_arguments(struct compilation *cx, const char *path, const char *name)
{
	char *text = arena_adopt(cx, read_file(path, NULL));
	const char *usage = text ? strstr(text, USAGE_START) : NULL, *misfit;

	if (!usage)
		return true;
	usage += strlen(USAGE_START);
	usage = arena_copy(cx, usage, strcspn(usage, "\n"));
	misfit = misfit_of_arguments(cx, arena_printf(cx, "%s", usage));
	if (misfit) {
		report_error("wrong arguments for %s: %s", name, misfit);
		print_usage(text, usage);
	}
	return !misfit;
}

const char *example_path(struct compilation *cx, const char *name)
{
	AUTO_WORDS char **paths = example_files();
	struct suggestions near = { .wanted = name };

	for (char **path = paths; *path; path++) {
		const char *candidate = arena_adopt(cx, example_name(*path));

		if (streq(name, candidate) || streq(name, lbasename(*path)))
			return check_arguments(cx, *path, candidate) ?
				       arena_printf(cx, "%s", *path) :
				       NULL;
		suggestions_offer(&near, candidate);
	}
	report_error("there is no example called %s", name);
	report_hint("%s", suggestions_hint(cx, &near, "tapline --example lists them"));
	return NULL;
}
