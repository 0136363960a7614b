// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists a kernel's modules. The folder is walked, since depmod may never have been run on it. */
#include "translator/kernel/kernel_modules.h"

#include <fnmatch.h>
#include <fts.h>

#include "common/file.h"

struct module_catalog {
	module_list modules;
};

/* After ".ko" comes nothing, or the ending of a compressed file. */
static const char *module_ending(const char *file)
{
	static const char *const endings[] = { ".ko", ".ko.xz", ".ko.zst", ".ko.gz" };

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
		if (ends_with(file, endings[i]))
			return file + strlen(file) - strlen(endings[i]);
	}
	return NULL;
}

const char *module_name_of(struct compilation *cx, const char *text)
{
	const char *file = lbasename(text), *ending = module_ending(file);
	char *name = arena_copy(cx, file, ending ? (size_t)(ending - file) : strlen(file));
	bool is_in_brackets = false;

	for (char *next = name; *next; next++) {
		is_in_brackets = *next == '[' || (is_in_brackets && *next != ']');
		if (*next == '-' && !is_in_brackets)
			*next = '_';
	}
	return name;
}

/* As depmod ranks them. */
static int precedence(const struct installed_module *module)
{
	if (strstr(module->path, "/updates/"))
		return 0;
	return strstr(module->path, "/extra/") ? 1 : 2;
}

static int compare_modules(const void *left, const void *right)
{
	const struct installed_module *a = left, *b = right;
	int order = strcmp(a->name, b->name);

	if (!order)
		order = precedence(a) - precedence(b);
	return order ? order : strcmp(a->path, b->path);
}

static module_list all_modules(struct compilation *cx)
{
	char *roots[] = { arena_printf(cx, "%s", cx->kernel->modules_folder), NULL };
	FTS *walk = fts_open(roots, FTS_LOGICAL, NULL);
	module_list modules = { 0 };

	for (FTSENT *entry; walk && (entry = fts_read(walk));) {
		if (entry->fts_level == 1 &&
		    (streq(entry->fts_name, "build") || streq(entry->fts_name, "source")))
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F && module_ending(entry->fts_name))
			PUSH(cx, modules,
			     ((struct installed_module){
				     module_name_of(cx, entry->fts_name),
				     arena_printf(cx, "%s", entry->fts_path) }));
	}
	if (walk)
		fts_close(walk);
	SORT(modules, compare_modules);
	return modules;
}

static module_list catalog(struct compilation *cx)
{
	struct kernel *kernel = cx->kernel;

	if (!kernel->modules) {
		kernel->modules = NEW(cx, struct module_catalog);
		kernel->modules->modules = all_modules(cx);
	}
	return kernel->modules->modules;
}

const char *installed_module_path(struct compilation *cx, const char *name)
{
	module_list modules = catalog(cx);

	FOR_EACH(module, modules) {
		if (streq(module.name, name))
			return module.path;
	}
	return NULL;
}

module_list find_modules(struct compilation *cx, const char *pattern)
{
	module_list modules = catalog(cx), found = { 0 };

	pattern = module_name_of(cx, pattern);
	FOR_EACH(module, modules) {
		if (!fnmatch(pattern, module.name, 0) &&
		    !(found.count && streq(found.items[found.count - 1].name, module.name)))
			PUSH(cx, found, module);
	}
	return found;
}

bool module_is_built_in(struct compilation *cx, const char *name)
{
	const char *path = arena_printf(cx, "%s/modules.builtin", cx->kernel->modules_folder);

	name = module_name_of(cx, name);
	for (char *rest = arena_adopt(cx, read_file(path, NULL)); rest;) {
		if (streq(module_name_of(cx, strsep(&rest, "\n")), name))
			return true;
	}
	return false;
}
