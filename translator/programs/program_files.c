// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the files of programs, and opens each only once. */
#include "translator/programs/program_files.h"

#include <glob.h>
#include <sys/stat.h>

#include "common/file.h"
#include "common/mappings.h"
#include "translator/base/options.h"
#include "translator/kernel/sysroot.h"

struct file_view file_view_of(struct compilation *cx, struct dictionary *images, pid_t owner)
{
	struct file_view view = { .cx = cx,
				  .images = images,
				  .owner = owner ? owner : cx->options->run.pid };

	view.root = arena_printf(cx, "/proc/%d/root", live_thread_of(view.owner));
	if (!file_exists(view.root) || (!owner && cx->options->sysroot))
		view = (struct file_view){
			.cx = cx, .images = images, .owner = 0, .root = sysroot_folder(cx)
		};
	return view;
}

const char *full_name(const struct file_view *view, const char *name)
{
	struct compilation *cx = view->cx;
	const char *base = lbasename(name), *found;

	if (*view->root && (name[0] == '/' || !view->owner) &&
	    (found = arena_adopt(cx, resolve_in_root(view->root, name))))
		return found;
	if (*view->root && !view->owner)
		return name;
	if (file_exists(name))
		return arena_adopt(cx, lrealpath(name));
	found = arena_adopt(cx,
			    realpath(arena_printf(cx, "%.*s.", (int)(base - name), name), NULL));
	return found ? arena_printf(cx, "%s/%s", streq(found, "/") ? "" : found, base) : name;
}

/* The result is equal for all the hard links to a file. */
static const char *identity_of_file(const struct file_view *view, const char *name)
{
	struct stat status;

	if (stat(arena_printf(view->cx, "%s%s", view->root, name), &status))
		return name;
	return arena_printf(view->cx, "%ju:%ju", (uintmax_t)status.st_dev,
			    (uintmax_t)status.st_ino);
}

string_list matching_files(const struct file_view *view, const char *pattern)
{
	struct compilation *cx = view->cx;
	const char *root = pattern[0] == '/' ? view->root : "";
	struct string_set identities = { 0 };
	string_list names = { 0 };
	glob_t found;

	if (glob(arena_printf(cx, "%s%s", root, pattern), 0, NULL, &found))
		return names;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *name = full_name(view, found.gl_pathv[i] + strlen(root));

		if (string_set_add(cx, &identities, identity_of_file(view, name)) == names.count)
			PUSH(cx, names, name);
	}
	globfree(&found);
	return names;
}

struct image *open_program_file(const struct file_view *view, const char *name,
				struct problem *problem)
{
	struct compilation *cx = view->cx;
	const char *path = view->owner ? arena_adopt(cx, path_for_process(view->owner, name)) :
					 arena_printf(cx, "%s%s", view->root, name);
	struct image *image = dictionary_get(view->images, path ? path : name);

	if (image)
		return image;
	image = NEW(cx, struct image);
	*image = (struct image){ .path = path ? path : name, .name = name, .may_fetch = true };
	if (view->owner && !streq(image->path, name))
		image->owner = view->owner;
	if (!image_load(cx, image, ET_EXEC, problem))
		return NULL;
	dictionary_put(cx, view->images, image->path, image);
	return image;
}
