// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds and parses the script and the tapsets. */
#include "translator/sema/library.h"

#include <errno.h>

#include "common/file.h"
#include "translator/diagnostic.h"
#include "translator/examples.h"
#include "translator/options.h"
#include "translator/paths.h"
#include "translator/syntax/parse.h"

static void declare(struct compilation *cx, struct library *library, struct dictionary *names,
		    const char *name, struct declaration fields)
{
	struct declaration *declaration = NEW(cx, struct declaration);
	struct declaration *last = dictionary_get(names, name);

	*declaration = fields;
	PUSH(cx, library->declarations, declaration);
	while (last && last->namesake)
		last = last->namesake;
	if (last)
		last->namesake = declaration;
	else
		dictionary_put(cx, names, name, declaration);
}

static void add_file(struct compilation *cx, struct library *library, const struct source *source,
		     const struct macro_scope *macros)
{
	struct library_file *file = NEW(cx, struct library_file);

	file->tree = source ? parse_file(cx, source, macros) : NULL;
	if (!file->tree)
		return;
	PUSH(cx, library->files, file);
	FOR_EACH(function, file->tree->functions)
		declare(cx, library, &library->functions, function->name,
			(struct declaration){ file, function, NULL, function->is_private });
	FOR_EACH(global, file->tree->globals)
		declare(cx, library, &library->globals, global->name,
			(struct declaration){ file, NULL, global, global->is_private });
	FOR_EACH(probe, file->tree->probes) {
		FOR_EACH(name, probe->names)
			PUSH(cx, library->aliases, ((struct alias){ file, name, probe }));
	}
}

static struct source *text_source(struct compilation *cx, const char *name, const char *text)
{
	return source_create(cx, name, text, strlen(text));
}

static struct source *read_script(struct compilation *cx)
{
	const struct options *options = cx->options;
	const char *path = options->script_path;
	struct source *source = NULL;

	if (options->script_text)
		return text_source(cx, "<input>", options->script_text);
	if (options->listed_point)
		return text_source(cx, "<input>",
				   arena_printf(cx, "probe %s {}", options->listed_point));
	if (options->example)
		path = example_path(cx, options->example);
	if (path)
		source = source_read(cx, streq(path, "-") ? "/dev/stdin" : path);
	if (path && !source) {
		report_error("cannot read the script %s: %m", path);
		report_hint(
			"check the path; to give a script's text, use -e; tapline --example lists "
			"the bundled scripts");
	}
	cx->error_count += !source;
	return source;
}

/* A file hides any of the same name in a later folder. */
static string_list find_tapsets(struct compilation *cx)
{
	AUTO_WORDS char **folders = dupargv(cx->options->library_folders);
	AUTO_FREE char *own_folder = data_path("tapsets");
	struct string_set names = { 0 };
	string_list paths = { 0 };

	add_word(&folders, "%s", own_folder);
	for (char **folder = folders; *folder; folder++) {
		AUTO_WORDS char **found = find_files(*folder, "*.stp*");

		if (!file_exists(*folder) && !cx->options->run.no_warnings)
			report_warning("cannot look for tapsets in %s: %m", *folder);
		for (char **path = found; *path; path++) {
			if ((ends_with(*path, ".stp") || ends_with(*path, ".stpm")) &&
			    string_set_add(cx, &names, lbasename(*path)) == paths.count)
				PUSH(cx, paths, arena_printf(cx, "%s", *path));
		}
	}
	return paths;
}

static struct source *read_tapset(struct compilation *cx, const char *path)
{
	struct source *source = source_read(cx, path);

	if (source) {
		source->is_library = true;
		return source;
	}
	report_error("cannot read the tapset %s: %m", path);
	report_hint("make it readable, or move it out of the folder");
	cx->error_count++;
	return NULL;
}

/* As when the script is run with -I and its own folder. */
static bool is_the_script(struct compilation *cx, const char *path)
{
	const char *script = cx->options->script_path;

	return script && streq(lbasename(script), lbasename(path)) &&
	       streq(arena_adopt(cx, lrealpath(script)), arena_adopt(cx, lrealpath(path)));
}

void library_load(struct compilation *cx, struct library *library)
{
	string_list tapsets = find_tapsets(cx);
	struct macro_scope macros = { 0 };
	char *const *extra = cx->options->extra_scripts;

	FOR_EACH(path, tapsets) {
		const struct source *source = ends_with(path, ".stpm") ? read_tapset(cx, path) :
									 NULL;

		if (source)
			parse_macro_file(cx, source, &macros);
	}
	add_file(cx, library, read_script(cx), &macros);
	for (size_t i = 0; extra && extra[i]; i++)
		add_file(cx, library,
			 text_source(cx, arena_printf(cx, "<-E %zu>", i + 1), extra[i]), &macros);
	library->script_file_count = library->files.count;
	FOR_EACH(path, tapsets) {
		if (ends_with(path, ".stp") && !is_the_script(cx, path))
			add_file(cx, library, read_tapset(cx, path), &macros);
	}
}
