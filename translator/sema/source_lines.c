// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Gives line tables to a script that turns addresses into lines: the kernel's, those of the modules
 * that it names, and if it is to run here, those of the modules that are loaded.
 */
#include "common/file.h"
#include "translator/base/kernel.h"
#include "translator/debuginfo/modules.h"
#include "translator/debuginfo/remedies.h"
#include "translator/debuginfo/vmlinux.h"
#include "translator/providers/kernel_address.h"
#include "translator/sema/passes.h"

static void add_lines(struct elaboration *elaboration, struct image *image, struct line_table table)
{
	struct compilation *cx = elaboration->cx;
	struct program *program = elaboration->program;
	struct source_lines lines = { table };
	struct kernel_address address;

	if (!lines.table.bytes)
		return;
	address = kernel_address_of(cx, &program->providers, image, table.start);
	lines.object = address.object;
	lines.start = address.offset;
	PUSH(cx, program->source_lines, lines);
}

static void add_module_lines(struct elaboration *elaboration, struct image *module)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(module->elf, section));) {
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR &&
		    header.sh_size && image_has_dwarf(module))
			add_lines(elaboration, module,
				  make_line_table(elaboration->cx, module, header.sh_addr,
						  header.sh_addr + header.sh_size));
	}
}

static void open_loaded_modules(struct compilation *cx)
{
	struct problem problem;

	for (char *rest = arena_adopt(cx, read_file("/proc/modules", NULL)); rest && *rest;) {
		char *line = strsep(&rest, "\n");

		modules_open(cx, strsep(&line, " "), &problem);
	}
}

static const struct routine *first_reader(const struct program *program)
{
	FOR_EACH(routine, program->routines) {
		if (!routine->function && routine->effects.reads_lines)
			return routine;
	}
	return NULL;
}

void add_source_lines(struct elaboration *elaboration)
{
	struct compilation *cx = elaboration->cx;
	const struct routine *reader = first_reader(elaboration->program);
	struct problem problem;
	struct image *kernel;

	if (!reader || is_survey(cx) || cx->error_count)
		return;
	kernel = vmlinux_open_for_code(cx, &problem);
	if (kernel && image_has_dwarf(kernel)) {
		add_lines(elaboration, kernel, kernel_line_table(cx, kernel));
	} else {
		if (kernel)
			problem = missing_debuginfo(cx, kernel, "source lines");
		cx->trail = reader->trail;
		diag_warning(cx, reader->span, "addresses will stand for the kernel's lines: %s",
			     problem.message);
		diag_hint(cx, "%s", problem.hint);
	}
	if (cx->kernel->must_be_running)
		open_loaded_modules(cx);
	FOR_EACH(name, cx->kernel->unopened_modules.strings)
		modules_open(cx, name, &problem);
	FOR_EACH(module, cx->kernel->open_modules)
		add_module_lines(elaboration, module);
}
