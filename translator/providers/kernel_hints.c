// SPDX-License-Identifier: GPL-2.0-or-later
/* Looks for a function in other parts of the kernel, for a hint. */
#include "translator/providers/kernel_hints.h"

#include <ctype.h>

#include "common/file.h"
#include "translator/debuginfo/elf/modules.h"
#include "translator/debuginfo/elf/pattern.h"
#include "translator/debuginfo/elf/vmlinux.h"
#include "translator/kernel/kernel_modules.h"
#include "translator/syscalls/syscalls.h"

/* Opening every module would make each misspelt name wait for many seconds. */
#define MOST_MODULES_OPENED 16

/* "open" for sys_open, and for the other names that kernels have given that function; or NULL. */
static const char *without_syscall_prefix(const char *function)
{
	static const char *const prefixes[] = { "sys_",	     "SyS_",	    "SYSC_",
						"sys32_",    "compat_sys_", "compat_SyS_",
						"__se_sys_", "__do_sys_" };

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (starts_with(function, prefixes[i]))
			return function + strlen(prefixes[i]);
	}
	return NULL;
}

/* A call's function need not have its name: that of stat is sys_newstat. */
static const char *syscall_alias_for(struct compilation *cx, const char *name)
{
	FOR_EACH(call, syscall_catalog(cx)->calls) {
		if (wildcard_matches(name, call->name))
			return has_wildcard(name) ? name : call->name;
	}
	FOR_EACH(call, syscall_catalog(cx)->calls) {
		FOR_EACH(entry, call->entries) {
			if (entry.function && streq(entry.function + strlen("sys_"), name))
				return call->name;
		}
	}
	return NULL;
}

static bool has_function(struct compilation *cx, struct image *image, const char *pattern)
{
	symbol_list symbols =
		symbols_starting_with(cx, image, arena_copy(cx, pattern, strcspn(pattern, "*?[")));

	FOR_EACH(symbol, symbols) {
		if (symbol.is_function &&
		    wildcard_matches(pattern, function_of_symbol(cx, symbol.name)))
			return true;
	}
	return false;
}

/* In the file at @path, the name that follows the first @key; or NULL. */
static const char *name_after(struct compilation *cx, const char *path, const char *key)
{
	AUTO_FREE char *text = read_file(path, NULL);
	const char *name = text ? strstr(text, key) : NULL;

	if (!name)
		return NULL;
	name += strlen(key);
	return module_name_of(cx, arena_copy(cx, name, strcspn(name, "]\t\n")));
}

static void offer_module(struct compilation *cx, struct string_set *modules, const char *name)
{
	if (name && modules->strings.count < MOST_MODULES_OPENED)
		string_set_add(cx, modules, name);
}

/*
 * The module that exports @function, a loaded one that has it, and those that the first word of
 * its name suggests: by their own name, then by the start of that, then by their folder.
 */
static string_list likely_modules(struct compilation *cx, const char *function)
{
	const char *word = function + strspn(function, "_");
	module_list all = find_modules(cx, "*");
	struct string_set modules = { 0 };

	offer_module(cx, &modules,
		     name_after(cx, arena_printf(cx, "%s/Module.symvers", cx->kernel->build_folder),
				arena_printf(cx, "\t%s\t", function)));
	if (kernel_is_running(cx->kernel))
		offer_module(cx, &modules,
			     name_after(cx, "/proc/kallsyms",
					arena_printf(cx, " %s\t[", function)));
	FOR_EACH(module, all) {
		if (starts_with(word, module.name) &&
		    !islower((unsigned char)word[strlen(module.name)]))
			offer_module(cx, &modules, module.name);
	}
	word = arena_copy(cx, word, strspn(word, "abcdefghijklmnopqrstuvwxyz"));
	FOR_EACH(module, all) {
		if (strlen(word) > 1 && starts_with(module.name, word))
			offer_module(cx, &modules, module.name);
	}
	word = arena_printf(cx, "/%s/", word);
	FOR_EACH(module, all) {
		if (strstr(module.path + strlen(cx->kernel->modules_folder), word))
			offer_module(cx, &modules, module.name);
	}
	return modules.strings;
}

static const char *module_with(struct compilation *cx, const char *function)
{
	string_list names = likely_modules(cx, function);
	struct problem ignored;

	FOR_EACH(name, names) {
		const char *path = installed_module_path(cx, name);
		struct image *module = path ? module_open(cx, path, &ignored) : NULL;

		if (module && has_function(cx, module, function))
			return module->module_name;
	}
	return NULL;
}

/* NULL if nothing is known of it. */
static const char *where_is(struct resolution *resolution, struct image *image,
			    const char *function)
{
	struct compilation *cx = resolution->cx;
	bool is_kprobe = find_component(resolution->point, "kprobe");
	const char *name = without_syscall_prefix(function);
	struct problem ignored;
	struct image *kernel = image->module_name ? vmlinux_open(cx, &ignored) : NULL;

	if (name && (name = syscall_alias_for(cx, name)))
		return arena_printf(cx,
				    "for the system call, probe syscall.%s%s; its arguments are "
				    "variables there",
				    name,
				    find_component(resolution->point, "return") ? ".return" : "");
	if (kernel && has_function(cx, kernel, function))
		return arena_printf(cx, "it is in the kernel itself: write %s.function(\"%s\")",
				    is_kprobe ? "kprobe" : "kernel", function);
	name = module_with(cx, function);
	if (!name)
		return NULL;
	return arena_printf(cx, "it is in a module: write %smodule(\"%s\").function(\"%s\")",
			    is_kprobe ? "kprobe." : "", name, function);
}

void point_elsewhere(struct resolution *resolution, struct image *image)
{
	struct compilation *cx = resolution->cx;
	const struct component *code = find_component(resolution->point, "function") ?:
					       find_component(resolution->point, "statement");
	struct problem *problem = &resolution->problem, ignored;
	struct code_pattern pattern;
	const char *hint;

	if (resolution->point->is_optional || !diag_shows_errors(cx) ||
	    code->argument->kind != EXPR_STRING ||
	    !pattern_parse(cx, code->argument->text, &pattern, &ignored) || !problem->message ||
	    !strstr(problem->message, " has no function "))
		return;
	hint = where_is(resolution, image, pattern.function);
	problem->hint = hint  ?:
				arena_printf(cx,
					     "%s\n  hint: to search every module, use "
					     "-l 'module(\"*\").function(\"%s\")'",
					     problem->hint, pattern.function);
}
