// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds what a starting CPU runs, by following every path from where it enters C to a lidt. */
#include <Zydis/Zydis.h>

#include "translator/arch/x86_64/x86_64.h"
#include "translator/debuginfo/code/references.h"

#define DEEPEST_CALL 8
/* Traceable code has paths to all of the kernel, which a CPU that starts does not take. */
#define DEEPEST_CALL_FROM_TRACEABLE 1

static const char *const roots[] = { "start_secondary", "restore_processor_state" };

/* These are called only when something has gone wrong, and lead to most of the kernel. */
static const char *const reporters[] = { "_printk", "printk", "__warn_printk", "panic",
					 "__stack_chk_fail" };

enum outcome {
	RETURNS, /* or has yet to be followed to its end */
	LOADS_TRAPS, /* on some path, which is taken to be the usual one */
};

struct walk {
	struct compilation *cx;
	struct image *image;
	function_list functions;
	ZydisDecoder decoder;
	struct dictionary labels; /* by the address of a no-op, where it can be patched to jump */
	struct dictionary outcomes; /* by the address of a callee */
};

static bool is_reporter(const struct judged_function *function)
{
	for (size_t i = 0; function && i < ARRAY_SIZE(reporters); i++) {
		if (streq(function->name, reporters[i]))
			return true;
	}
	return false;
}

/* A paravirtual call goes through a pointer, which starts out as the native function's. */
static uint64_t target_of(const struct walk *walk, const ZydisDecodedInstruction *instruction,
			  const ZydisDecodedOperand *operand, uint64_t address)
{
	ZyanU64 target;

	if (!ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(instruction, operand, address, &target)))
		return 0;
	return operand->type == ZYDIS_OPERAND_TYPE_MEMORY ?
		       image_read_pointer(walk->image, target) :
		       target;
}

/* @room is how many calls deeper it may go. */
static enum outcome follow_call(struct walk *walk, uint64_t callee, int room);

/* Adds what can come after the instruction at @address. Returns whether it loads the traps. */
static bool follow_instruction(struct walk *walk, uint64_t address, int room, address_list *pending)
{
	const uint64_t *label_target = dictionary_get_number(&walk->labels, address);
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	uint8_t code[ZYDIS_MAX_INSTRUCTION_LENGTH];
	ZydisDecodedInstruction instruction;
	ZydisInstructionCategory category;
	uint64_t next;

	if (!image_read(walk->image, address, code, sizeof(code)) ||
	    !ZYAN_SUCCESS(ZydisDecoderDecodeFull(&walk->decoder, code, sizeof(code), &instruction,
						 operands)))
		return false;
	category = instruction.meta.category;
	next = address + instruction.length;
	if (instruction.mnemonic == ZYDIS_MNEMONIC_LIDT ||
	    (category == ZYDIS_CATEGORY_CALL &&
	     follow_call(walk, target_of(walk, &instruction, operands, address), room - 1) ==
		     LOADS_TRAPS))
		return true;
	if (category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_UNCOND_BR)
		PUSH(walk->cx, *pending, target_of(walk, &instruction, operands, address));
	/* A call at the end of a function never returns. */
	if (category != ZYDIS_CATEGORY_UNCOND_BR && category != ZYDIS_CATEGORY_RET &&
	    category != ZYDIS_CATEGORY_INTERRUPT && instruction.mnemonic != ZYDIS_MNEMONIC_UD2 &&
	    function_holding(walk->functions, next) == function_holding(walk->functions, address))
		PUSH(walk->cx, *pending, next);
	if (label_target)
		PUSH(walk->cx, *pending, *label_target);
	return false;
}

static enum outcome follow_call(struct walk *walk, uint64_t callee, int room)
{
	enum outcome *outcome = dictionary_get_number(&walk->outcomes, callee);
	struct dictionary seen = { 0 };
	address_list pending = { 0 };

	if (outcome || !callee || room < 0)
		return outcome ? *outcome : RETURNS;
	outcome = NEW(walk->cx, enum outcome);
	*outcome = RETURNS;
	dictionary_put_number(walk->cx, &walk->outcomes, callee, outcome);
	PUSH(walk->cx, pending, callee);
	FOR_EACH(address, pending) {
		struct judged_function *function = function_holding(walk->functions, address);

		if (!address || is_reporter(function) || dictionary_get_number(&seen, address))
			continue;
		dictionary_put_number(walk->cx, &seen, address, walk);
		if (function)
			function->verdict.hazard = HAZARD_STARTUP;
		if (follow_instruction(walk, address,
				       function && function->verdict.is_traceable ?
					       MIN(room, DEEPEST_CALL_FROM_TRACEABLE) :
					       room,
				       &pending))
			*outcome = LOADS_TRAPS;
	}
	return *outcome;
}

void x86_mark_startup_code(struct compilation *cx, struct image *image, function_list functions)
{
	struct walk walk = { .cx = cx, .image = image, .functions = functions };
	reference_list labels = list_jump_labels(cx, image);

	ZydisDecoderInit(&walk.decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	for (size_t i = 0; i < labels.count; i++)
		dictionary_put_number(cx, &walk.labels, labels.items[i].from, &labels.items[i].to);
	for (size_t i = 0; i < ARRAY_SIZE(roots); i++)
		follow_call(&walk, image_address_of(cx, image, roots[i]), DEEPEST_CALL);
}
