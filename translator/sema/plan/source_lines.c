// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Gives line tables to a script that turns addresses into lines, and tables of inlined calls to one
 * that reports the kernel's stacks. It gets the kernel's, those of the modules that it names, and
 * if it is to run here, those of the modules that are loaded.
 */
#include "common/file.h"
#include "translator/debuginfo/elf/modules.h"
#include "translator/debuginfo/elf/remedies.h"
#include "translator/debuginfo/elf/vmlinux.h"
#include "translator/kernel/kernel.h"
#include "translator/providers/kernel_address.h"
#include "translator/sema/plan/plan.h"
#include "translator/syntax/primitive.h"

static void add_lines(struct elaboration *elaboration, struct image *image, struct line_table table)
{
	struct compilation *cx = elaboration->cx;
	struct program *program = elaboration->program;
	struct source_lines lines = { .table = table };
	struct kernel_address address;

	if (!lines.table.bytes)
		return;
	address = kernel_address_of(cx, &program->providers, image, table.start);
	lines.object = address.object;
	lines.start = address.offset;
	PUSH(cx, program->source_lines, lines);
}

static void add_module_lines(struct elaboration *elaboration, struct image *module,
			     enum source_table kind)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(module->elf, section));) {
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR &&
		    header.sh_size)
			add_lines(elaboration, module,
				  make_line_table(elaboration->cx, module, kind, header.sh_addr,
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
		if (!routine->function && has_effect(routine, EFFECT_READS_LINES))
			return routine;
	}
	return NULL;
}

static void note_kernel_stack(struct expr *expr, void *is_taken)
{
	if (expr->kind == EXPR_PRIMITIVE && expr->primitive->needs & TL_NEED_INLINES &&
	    (operand(expr, 0)->kind != EXPR_NUMBER || operand(expr, 0)->number))
		*(bool *)is_taken = true;
}

static bool needs_inlines(const struct routine *handler)
{
	return handler && handler->effects.needs & TL_NEED_INLINES;
}

/* A probe in a program has no frames in the kernel. */
static bool interns_kernel_stacks(const struct program *program)
{
	bool is_in_kernel = false, is_taken = false;

	FOR_EACH(probe, program->probes)
		is_in_kernel |=
			probe.provider->in_programs != ALWAYS_IN_PROGRAMS &&
			(needs_inlines(probe.handler) || needs_inlines(probe.handler->at_entry));
	FOR_EACH(routine, program->routines) {
		if (is_in_kernel && routine->is_live)
			visit_exprs(routine->body, note_kernel_stack, &is_taken);
	}
	return is_taken;
}

static void add_tables_of_modules(struct elaboration *elaboration, enum source_table kind)
{
	struct compilation *cx = elaboration->cx;
	struct problem problem;

	if (cx->kernel->must_be_running)
		open_loaded_modules(cx);
	FOR_EACH(name, cx->kernel->unopened_modules.strings)
		modules_open(cx, name, &problem);
	FOR_EACH(module, cx->kernel->open_modules)
		add_module_lines(elaboration, module, kind);
}

static void add_line_tables(struct elaboration *elaboration, const struct routine *reader)
{
	struct compilation *cx = elaboration->cx;
	struct problem problem;
	struct image *kernel = vmlinux_open_for_code(cx, &problem);

	if (kernel && image_has_dwarf(kernel)) {
		add_lines(elaboration, kernel, kernel_line_table(cx, kernel));
	} else {
		if (kernel)
			problem = missing_debuginfo(cx, kernel, "source lines");
		cx->use_chain = reader->use_chain;
		diag_warning(cx, reader->span, "addresses will stand for the kernel's lines: %s",
			     problem.message);
		diag_hint(cx, "%s", problem.hint);
	}
	add_tables_of_modules(elaboration, TABLE_OF_LINES);
}

/* Stacks are of use without them, so nothing is downloaded, and nothing is said. */
static void add_inline_tables(struct elaboration *elaboration)
{
	struct problem problem;
	struct image *kernel = vmlinux_open(elaboration->cx, &problem);

	if (!kernel || !image_has_dwarf(kernel))
		return;
	add_lines(elaboration, kernel, kernel_inline_table(elaboration->cx, kernel));
	add_tables_of_modules(elaboration, TABLE_OF_INLINES);
}

void add_source_lines(struct elaboration *elaboration)
{
	const struct routine *reader = first_reader(elaboration->program);

	if (is_inspection(elaboration->cx) || elaboration->cx->error_count)
		return;
	if (reader)
		add_line_tables(elaboration, reader);
	if (interns_kernel_stacks(elaboration->program))
		add_inline_tables(elaboration);
}
