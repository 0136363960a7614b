// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A kit is one file in the cache, so that it is whole or absent:
 *
 *   for each part: its name, NUL, its size in decimal, NUL, its bytes
 *
 * The parts are the objects that do not depend on the script, the families that are switched off,
 * the module's list of imports, and the recipe: kbuild's commands, with FOLDER_MARK for the build
 * folder.
 */
#include <gelf.h>

#include "common/file.h"
#include "common/module.h"
#include "translator/build/optional_parts.h"
#include "translator/cache/cache.h"

#define FOLDER_MARK "@FOLDER@"

static char *replace_all(struct compilation *cx, const char *text, const char *old, const char *new)
{
	size_t size;
	char *result;
	FILE *out = open_text(&result, &size);

	for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
		fprintf(out, "%.*s%s", (int)(found - text), text, new);
	fputs(text, out);
	fclose(out);
	return arena_adopt(cx, result);
}

/* The first line of a .cmd file is "savedcmd_TARGET := COMMAND". */
static const char *recorded_command(const struct builder *builder, const char *target)
{
	struct compilation *cx = builder->cx;
	AUTO_FREE char *record =
		read_file(in_folder(builder, arena_printf(cx, ".%s.cmd", target)), NULL);
	const char *command = record ? strstr(record, " := ") : NULL;

	if (!command)
		return "false";
	command += strlen(" := ");
	command = arena_copy(cx, command, strcspn(command, "\n"));
	return replace_all(cx, replace_all(cx, command, "$(pound)", "#"), "$$", "$");
}

/* Before Linux 6.13, commands run in the kernel's folder and name ours in full; later, in ours. */
static const char *make_recipe(const struct builder *builder)
{
	struct compilation *cx = builder->cx;
	const char *link = recorded_command(builder, TEMPLATE_NAME ".o");
	const char *recipe = arena_printf(cx, "set -e\nexport SRCARCH=%s\ncd %s\n%s\n%s\n%s\n",
					  cx->backend->kernel_folder,
					  strstr(link, builder->folder) ? "." : builder->folder,
					  recorded_command(builder, "script.o"), link,
					  recorded_command(builder, TEMPLATE_NAME ".ko"));

	return replace_all(cx, recipe, builder->folder, FOLDER_MARK);
}

/* "\nNAME\n" for each symbol that the module needs from the kernel. NULL if it cannot be read. */
static const char *list_imports(const struct builder *builder)
{
	struct module_file module;
	size_t size = 0, names_size = 0;
	const char *symbols, *names, *list = NULL;

	if (!module_file_init(&module, in_folder(builder, TEMPLATE_NAME ".ko")))
		return NULL;
	symbols = module_section(&module, ".symtab", &size);
	names = module_section(&module, ".strtab", &names_size);
	for (size_t at = sizeof(Elf64_Sym); symbols && names && at + sizeof(Elf64_Sym) <= size;
	     at += sizeof(Elf64_Sym)) {
		Elf64_Sym symbol;

		memcpy(&symbol, symbols + at, sizeof(symbol));
		if (symbol.st_shndx == SHN_UNDEF && symbol.st_name < names_size)
			list = arena_printf(builder->cx, "%s%s\n", list ? list : "\n",
					    names + symbol.st_name);
	}
	module_file_deinit(&module);
	return list;
}

static void add_part(FILE *kit, const char *name, const char *data, size_t size)
{
	fprintf(kit, "%s%c%zu%c", name, '\0', size, '\0');
	fwrite(data, size, 1, kit);
}

static void add_text(FILE *kit, const char *name, const char *text)
{
	add_part(kit, name, text ? text : "", text ? strlen(text) : 0);
}

const char *kit_entry(const struct builder *builder)
{
	return arena_printf(builder->cx, "%s/kit", builder->kit);
}

static void add_object(const struct builder *builder, FILE *kit, const char *name)
{
	size_t length;
	AUTO_FREE char *object = read_file(in_folder(builder, name), &length);

	if (object)
		add_part(kit, name, object, length);
}

static void add_recipe(const struct builder *builder, FILE *kit)
{
	AUTO_FREE char *members = read_file(in_folder(builder, TEMPLATE_NAME ".mod"), NULL);

	add_object(builder, kit, TEMPLATE_NAME ".mod.o");
	add_object(builder, kit, ".module-common.o");
	add_text(kit, TEMPLATE_NAME ".mod",
		 replace_all(builder->cx, members ? members : "", builder->folder, FOLDER_MARK));
	add_text(kit, "recipe", make_recipe(builder));
	add_text(kit, "imports", list_imports(builder));
}

bool kit_has_recipe(const struct builder *builder)
{
	return builder->has_kit && file_exists(in_folder(builder, "recipe"));
}

bool kit_save(const struct builder *builder)
{
	AUTO_FREE char *data = NULL;
	size_t size;
	FILE *kit = open_text(&data, &size);

	add_object(builder, kit, "kernel.o");
	add_object(builder, kit, DISABLED_PARTS_FILE);
	if (!builder->embedded.count)
		add_recipe(builder, kit);
	fclose(kit);
	return cache_store(builder->cx, kit_entry(builder), data, size);
}

static bool unpack_part(const struct builder *builder, const char *name, const char *data,
			size_t size)
{
	if (!ends_with(name, ".o")) {
		data = replace_all(builder->cx, arena_copy(builder->cx, data, size), FOLDER_MARK,
				   builder->folder);
		size = strlen(data);
	}
	return replace_file(in_folder(builder, name), data, size);
}

bool kit_unpack(const struct builder *builder)
{
	struct file_bytes kit = cache_map(builder->cx, kit_entry(builder));
	const char *parts = kit.data;

	for (size_t at = 0; at < kit.size;) {
		const char *name = parts + at, *digits = memchr(name, '\0', kit.size - at);
		const char *end =
			digits ? memchr(digits + 1, '\0', kit.size - (size_t)(digits + 1 - parts)) :
				 NULL;
		int64_t length;

		if (!end || strchr(name, '/'))
			return false;
		at = (size_t)(end + 1 - parts);
		if (!parse_integer(digits + 1, 0, (int64_t)(kit.size - at), &length) ||
		    !unpack_part(builder, name, parts + at, (size_t)length))
			return false;
		at += (size_t)length;
	}
	return parts;
}

/* The kit's metadata has a version for each of its imports, and the kernel refuses any other. */
static bool imports_are_known(const struct builder *builder)
{
	AUTO_FREE char *known = read_file(in_folder(builder, "imports"), NULL);
	const char *imports = list_imports(builder), *end;

	if (!known || !imports)
		return false;
	for (; (end = strchr(imports + 1, '\n')); imports = end) {
		if (!memmem(known, strlen(known), imports, (size_t)(end - imports) + 1))
			return false;
	}
	return true;
}

bool kit_replay(const struct builder *builder)
{
	AUTO_WORDS char **words = NULL;

	add_word(&words, "/bin/sh");
	add_word(&words, "%s", in_folder(builder, "recipe"));
	return run_in_kernel_folder(builder, words) && imports_are_known(builder);
}
