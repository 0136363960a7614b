// SPDX-License-Identifier: GPL-2.0-or-later
/* See examples.h. */
#include "translator/examples.h"

#include "common/file.h"
#include "translator/diagnostic.h"
#include "translator/paths.h"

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

const char *example_path(struct compilation *cx, const char *name)
{
	AUTO_WORDS char **paths = example_files();
	struct suggestions near = { .wanted = name };

	for (char **path = paths; *path; path++) {
		const char *candidate = arena_adopt(cx, example_name(*path));

		if (streq(name, candidate) || streq(name, lbasename(*path)))
			return arena_printf(cx, "%s", *path);
		suggestions_offer(&near, candidate);
	}
	report_error("there is no example called %s", name);
	report_hint("%s", suggestions_hint(cx, &near, "tapline --example lists them"));
	return NULL;
}
