// SPDX-License-Identifier: GPL-2.0-or-later
/* Works out what one x86-64 instruction does with one register. */
#include "common/arch/x86_64/x86_64.h"

#include <Zydis/Zydis.h>

#include "runtime/kernel/arch/x86/registers.h"

static ZydisRegister widest_form(ZydisRegister name)
{
	return ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
}

static ZydisRegister register_numbered(uint8_t number)
{
	static const ZydisRegister first[] = { ZYDIS_REGISTER_RAX, ZYDIS_REGISTER_RDX,
					       ZYDIS_REGISTER_RCX, ZYDIS_REGISTER_RBX,
					       ZYDIS_REGISTER_RSI, ZYDIS_REGISTER_RDI,
					       ZYDIS_REGISTER_RBP, ZYDIS_REGISTER_RSP };

	if (number >= TL_XMM16)
		return ZYDIS_REGISTER_ZMM16 + number - TL_XMM16;
	if (number >= TL_XMM0)
		return ZYDIS_REGISTER_ZMM0 + number - TL_XMM0;
	return number < ARRAY_SIZE(first) ? first[number] :
					    (ZydisRegister)(ZYDIS_REGISTER_RAX + number);
}

static bool is_register(const ZydisDecodedOperand *operand, ZydisRegister wanted)
{
	return operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
	       widest_form(operand->reg.value) == wanted;
}

/* Compilers set a register by operations on itself whose results do not depend on it. */
static bool ignores_operands(const ZydisDecodedInstruction *raw,
			     const ZydisDecodedOperand *operands)
{
	const ZydisDecodedOperand *last = operands + MAX(raw->operand_count_visible, 1) - 1;

	switch (raw->mnemonic) {
	case ZYDIS_MNEMONIC_NOP:
		return true;
	case ZYDIS_MNEMONIC_OR:
		return operands->type == ZYDIS_OPERAND_TYPE_REGISTER &&
		       last->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && last->imm.value.s == -1;
	case ZYDIS_MNEMONIC_PXOR:
	case ZYDIS_MNEMONIC_SBB:
	case ZYDIS_MNEMONIC_SUB:
	case ZYDIS_MNEMONIC_VPXOR:
	case ZYDIS_MNEMONIC_VXORPD:
	case ZYDIS_MNEMONIC_VXORPS:
	case ZYDIS_MNEMONIC_XOR:
	case ZYDIS_MNEMONIC_XORPD:
	case ZYDIS_MNEMONIC_XORPS:
		return last->type == ZYDIS_OPERAND_TYPE_REGISTER &&
		       last[-1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
		       last->reg.value == last[-1].reg.value;
	default:
		return false;
	}
}

/* These fill the rest of their target from the operands before the source, which no code uses. */
static bool only_pads_target(const ZydisDecodedInstruction *raw, size_t number)
{
	static const ZydisMnemonic scalar_operations[] = {
		ZYDIS_MNEMONIC_CVTSD2SS,  ZYDIS_MNEMONIC_CVTSI2SD,  ZYDIS_MNEMONIC_CVTSI2SS,
		ZYDIS_MNEMONIC_CVTSS2SD,  ZYDIS_MNEMONIC_RCPSS,	    ZYDIS_MNEMONIC_ROUNDSD,
		ZYDIS_MNEMONIC_ROUNDSS,	  ZYDIS_MNEMONIC_RSQRTSS,   ZYDIS_MNEMONIC_SQRTSD,
		ZYDIS_MNEMONIC_SQRTSS,	  ZYDIS_MNEMONIC_VCVTSD2SS, ZYDIS_MNEMONIC_VCVTSI2SD,
		ZYDIS_MNEMONIC_VCVTSI2SS, ZYDIS_MNEMONIC_VCVTSS2SD, ZYDIS_MNEMONIC_VRCPSS,
		ZYDIS_MNEMONIC_VROUNDSD,  ZYDIS_MNEMONIC_VROUNDSS,  ZYDIS_MNEMONIC_VRSQRTSS,
		ZYDIS_MNEMONIC_VSQRTSD,	  ZYDIS_MNEMONIC_VSQRTSS
	};
	size_t immediates = raw->raw.imm[0].size != 0;

	for (size_t i = 0; i < ARRAY_SIZE(scalar_operations); i++) {
		if (raw->mnemonic == scalar_operations[i])
			return number + 1 + immediates < raw->operand_count_visible;
	}
	return false;
}

/* A load may be of something volatile, and a pop may only move the stack. */
static bool may_have_other_purpose(const ZydisDecodedInstruction *raw,
				   const ZydisDecodedOperand *operand)
{
	if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
		return operand->mem.type == ZYDIS_MEMOP_TYPE_MEM &&
		       (raw->mnemonic == ZYDIS_MNEMONIC_MOV ||
			raw->mnemonic == ZYDIS_MNEMONIC_MOVZX ||
			operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE);
	return operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE &&
	       ZydisRegisterGetClass(operand->reg.value) != ZYDIS_REGCLASS_FLAGS &&
	       operand->reg.value != ZYDIS_REGISTER_MXCSR;
}

struct register_use x86_register_use(const struct code_file *file, uint64_t address, uint8_t number)
{
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	ZydisRegister wanted = register_numbered(number);
	struct register_use use = { 0 };
	ZydisDecodedInstruction raw;
	ZydisDecoder decoder;
	size_t size;
	const uint8_t *code = code_at(file, address, &size);
	bool is_alone = true;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	if (!code || !ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code, size, &raw, operands)))
		return (struct register_use){ .changes = true };
	for (const ZydisDecodedOperand *each = operands; each < operands + raw.operand_count;
	     each++) {
		if (is_register(each, wanted)) {
			use.reads |= each->actions & ZYDIS_OPERAND_ACTION_MASK_READ &&
				     !only_pads_target(&raw, (size_t)(each - operands));
			use.changes |= each->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
			/* A conditional move may leave the value to be read later. */
			use.reads |= raw.meta.category == ZYDIS_CATEGORY_CMOV;
			continue;
		}
		use.reads |= each->type == ZYDIS_OPERAND_TYPE_MEMORY &&
			     (widest_form(each->mem.base) == wanted ||
			      widest_form(each->mem.index) == wanted);
		is_alone &= !may_have_other_purpose(&raw, each);
	}
	use.reads &= !ignores_operands(&raw, operands);
	use.computes = use.changes && is_alone;
	return use;
}
