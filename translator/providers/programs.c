// SPDX-License-Identifier: GPL-2.0-or-later
/* See programs.h. */
#include "translator/providers/programs.h"

#include <errno.h>

#include "common/command.h"
#include "common/file.h"
#include "translator/options.h"
#include "translator/sysroot.h"

static char *program_of_pid(struct resolution *resolution, pid_t pid)
{
	struct compilation *cx = resolution->cx;
	char *path = realpath(arena_printf(cx, "/proc/%d/exe", pid), NULL);

	if (path)
		return path;
	resolution->problem.message =
		arena_printf(cx, "cannot find the program of process %d: %s", pid, strerror(errno));
	resolution->problem.hint = "check the pid, and run as root; if the program's file has been "
				   "replaced, restart it";
	return NULL;
}

static char *program_in_sysroot(struct resolution *resolution, const char *name)
{
	struct compilation *cx = resolution->cx;
	const char *path = sysroot_find_program(cx, name);

	if (path)
		return text_printf("%s%s", sysroot_folder(cx), path);
	resolution->problem.message = arena_printf(cx, "there is no program '%s' in the sysroot %s",
						   name, cx->options->sysroot);
	resolution->problem.hint =
		"give the path that it has on the target, or set --sysenv=PATH=...";
	return NULL;
}

/* NULL, with the problem set, on failure. */
static char *program_path(struct resolution *resolution)
{
	struct compilation *cx = resolution->cx;
	const struct expr *named = find_component(resolution->point, "process")->argument;
	const struct run_options *run = &cx->options->run;
	AUTO_FREE char *path = NULL;

	if (named && cx->options->sysroot)
		return program_in_sysroot(resolution, named->text);
	if (!named && run->pid)
		return program_of_pid(resolution, run->pid);
	if (!named && !run->command) {
		resolution->problem.message = "this probe point names no program";
		resolution->problem.hint =
			"write process(\"PATH\"), or give a target with -c or -x";
		return NULL;
	}
	if (!named)
		path = command_program(run->command);
	else
		path = strchr(named->text, '/') ? xstrdup(named->text) : find_program(named->text);
	if (path || (named && file_exists(named->text)))
		return lrealpath(path ? path : named->text);
	resolution->problem.message = arena_printf(cx, "cannot find the program of '%s'",
						   named ? named->text : run->command);
	resolution->problem.hint = "give its path, as in process(\"./program\")";
	return NULL;
}

struct image *open_program(struct resolution *resolution)
{
	struct compilation *cx = resolution->cx;
	struct dictionary *images = &resolution->state->images;
	const char *path = arena_adopt(cx, program_path(resolution));
	struct image *image = path ? dictionary_get(images, path) : NULL;

	if (path && !image && (image = image_open(cx, path, &resolution->problem)))
		dictionary_put(cx, images, path, image);
	return image;
}

const char *program_name(const struct resolution *resolution, const struct image *image)
{
	bool is_named = find_component(resolution->point, "process")->argument;

	return image->path + (is_named ? strlen(sysroot_folder(resolution->cx)) : 0);
}

uint32_t program_number(struct resolution *resolution, const struct image *image)
{
	struct compilation *cx = resolution->cx;

	return (uint32_t)string_set_add(cx, &resolution->state->programs,
					arena_printf(cx, "%s %s", image->identity,
						     program_name(resolution, image)));
}
