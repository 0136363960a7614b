// SPDX-License-Identifier: GPL-2.0-or-later
/* The modules that @cast and @var can name: the kernel, a module, a program, or C headers. */
#include "common/file.h"
#include "translator/debuginfo/elf/modules.h"
#include "translator/debuginfo/elf/vmlinux.h"
#include "translator/programs/program_files.h"
#include "translator/sema/program/access_path.h"
#include "translator/sema/program/elaboration.h"
#include "translator/toolchain/headers.h"

struct type_source {
	struct image *image;
	struct problem problem; /* if there is none */
};

string_list split_type_sources(struct compilation *cx, const char *modules)
{
	string_list sources = { 0 };

	for (const char *start = modules, *end = start;; end++) {
		if (*end == '<' && strchr(end, '>'))
			end = strchr(end, '>');
		if (*end && *end != ':')
			continue;
		/* The kernel's BTF has most of its headers' types, and takes no compiling. */
		if (starts_with(start, "kernel<") || end == start)
			PUSH(cx, sources, "kernel");
		if (end > start)
			PUSH(cx, sources, arena_copy(cx, start, (size_t)(end - start)));
		if (!*end)
			return sources;
		start = end + 1;
	}
}

static struct image *open_source(struct elaboration *elaboration, const char *name,
				 struct problem *problem)
{
	struct compilation *cx = elaboration->cx;
	struct file_view view = file_view_of(cx, &elaboration->program->providers.images, 0);
	image_list modules;

	if (streq(name, "kernel"))
		return vmlinux_open(cx, problem);
	if (name[0] == '<' || starts_with(name, "kernel<"))
		return open_headers(cx, strchr(name, '<'), name[0] != '<', problem);
	if (strchr(name, '/') && !strstr(lbasename(name), ".ko"))
		return open_program_file(&view, full_name(&view, name), problem);
	modules = modules_open(cx, name, problem);
	return modules.count ? modules.items[0] : NULL;
}

struct image *open_type_source(struct elaboration *elaboration, const char *name,
			       struct problem *problem)
{
	struct compilation *cx = elaboration->cx;
	struct type_source *source = dictionary_get(&elaboration->type_sources, name);

	if (!source) {
		source = NEW(cx, struct type_source);
		source->image = open_source(elaboration, name, &source->problem);
		dictionary_put(cx, &elaboration->type_sources, name, source);
	}
	if (!source->image)
		*problem = source->problem;
	return source->image;
}
