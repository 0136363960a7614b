// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Ties formulas to the running kernel or program. An address becomes a distance from something that
 * the runtime can find. A register's value at a function's entry, which DWARF falls back on once
 * the register has been reused, gets a probe there to note it.
 */
#include <inttypes.h>

#include "common/code/listing.h"
#include "translator/providers/kernel_address.h"
#include "translator/providers/user_sites.h"
#include "translator/sema/program/access_path.h"
#include "translator/sema/program/elaboration.h"
#include "translator/sema/program/primitives.h"

/* There may be none, and then the value is missed when it is wanted. */
static site_list entry_sites(struct elaboration *elaboration, struct image *image, uint64_t entry)
{
	struct compilation *cx = elaboration->cx;
	struct resolution resolution = { .cx = cx, .state = &elaboration->program->providers };
	const char *function = dwfl_module_addrname(image->module, entry);
	struct site site = {
		.name = arena_printf(cx, "the entry of %s", function ? function : "a function"),
		.detail = "",
		.flags = TL_SITE_ENTRY,
	};

	provider_of_code(image)->add_entry(&resolution, image, entry, site);
	return resolution.sites;
}

static struct routine *noting_handler(struct elaboration *elaboration, struct image *image,
				      uint64_t entry)
{
	struct compilation *cx = elaboration->cx;
	struct program *program = elaboration->program;
	word_key key = KEY((uintptr_t)image, entry);
	struct probe probe = { .provider = provider_of_code(image),
			       .handler = dictionary_get_key(&elaboration->entries, key),
			       .point = program->points.count,
			       .condition = "" };
	struct span span = program->points.items->span;

	if (probe.handler)
		return probe.handler;
	probe.handler = add_routine(elaboration, "note_entry", span);
	probe.handler->body = stmt_create(cx, STMT_BLOCK, span);
	probe.handler->result = TYPE_VOID;
	probe.handler->is_entry = true;
	probe.sites = entry_sites(elaboration, image, entry);
	if (probe.sites.count) {
		PUSH(cx, program->points,
		     ((struct written_point){ probe.sites.items->name, span, true }));
		PUSH(cx, program->probes, probe);
	}
	dictionary_put_key(cx, &elaboration->entries, key, probe.handler);
	program->notes_entry_values = true;
	return probe.handler;
}

static void note_entry_value(struct elaboration *elaboration, struct image *image, int64_t key)
{
	struct compilation *cx = elaboration->cx;
	struct routine *handler = noting_handler(elaboration, image, entry_of_key(key));
	struct stmt *stmt = stmt_create(cx, STMT_EXPR, handler->span);

	FOR_EACH(earlier, handler->body->children) {
		if (operand(earlier->expr, 0)->number == key)
			return;
	}
	stmt->expr = expr_create(cx, EXPR_PRIMITIVE, handler->span);
	become_primitive(stmt->expr, PRIMITIVE_NAMED(note_entry_value));
	PUSH(cx, stmt->expr->operands, number_create(cx, key, handler->span));
	stmt->expr->type = TYPE_VOID;
	operand(stmt->expr, 0)->type = TYPE_LONG;
	PUSH(cx, handler->body->children, stmt);
}

static unsigned int flags_of_step(enum tl_step step)
{
	switch (step) {
	case TL_STEP_REGISTER:
	case TL_STEP_ARGUMENT:
		return EFFECT_USES_REGISTERS | EFFECT_USES_CONTEXT;
	case TL_STEP_VECTOR:
		return EFFECT_USES_REGISTERS | EFFECT_USES_CONTEXT | EFFECT_MAY_FAIL;
	case TL_STEP_THIS_CPU:
	case TL_STEP_THIS_THREAD:
		return EFFECT_USES_CONTEXT;
	case TL_STEP_STATIC:
	case TL_STEP_ENTRY_VALUE:
		return EFFECT_MAY_FAIL;
	case TL_STEP_LOAD:
		return EFFECT_MAY_FAIL | EFFECT_USES_MEMORY;
	default:
		return 0;
	}
}

/* How much the addresses of a program's code exceed their offsets in its file. */
static int64_t code_shift(const struct image *image)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
			return (int64_t)(segment.p_vaddr - segment.p_offset);
	}
	return 0;
}

unsigned int bind_formula(struct elaboration *elaboration, const struct formula **formula)
{
	struct compilation *cx = elaboration->cx;
	struct formula bound = **formula;
	unsigned int flags = flags_of_step(bound.step);

	for (size_t i = 0; i < ARRAY_SIZE(bound.operands) && bound.operands[i]; i++)
		flags |= bind_formula(elaboration, &bound.operands[i]);
	if (bound.step == TL_STEP_ENTRY_VALUE)
		note_entry_value(elaboration, bound.image, bound.number);
	if (bound.step == TL_STEP_STATIC && !bound.image->is_kernel) {
		bound.step = TL_STEP_MAPPED;
		bound.operands[0] = formula_number(cx, bound.number - code_shift(bound.image));
		bound.number = program_number(cx, &elaboration->program->providers, bound.image);
		flags |= EFFECT_FINDS_FILE | EFFECT_USES_CONTEXT;
	} else if (bound.step == TL_STEP_STATIC) {
		struct kernel_address address = kernel_address_of(
			cx, &elaboration->program->providers, bound.image, (uint64_t)bound.number);

		bound.number = address.object;
		bound.operands[0] = formula_number(cx, address.offset);
	}
	if (flags & EFFECT_MAY_FAIL)
		*formula = formula_of(cx, bound);
	return flags;
}

/* What cannot be read shows in the text, and is no fault. */
unsigned int bind_description(struct elaboration *elaboration, struct description *description)
{
	unsigned int flags = description->is_in_process ? EFFECT_USES_MEMORY : 0;

	for (size_t i = 0; i < description->phrases.count; i++) {
		if (description->phrases.items[i].value)
			flags |= bind_formula(elaboration, &description->phrases.items[i].value);
	}
	return flags & ~(unsigned int)EFFECT_MAY_FAIL;
}
