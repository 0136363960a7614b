// SPDX-License-Identifier: GPL-2.0-or-later
/* Decodes x86-64 instructions with Zydis, and reduces them to what Tapline needs to know. */
#include "common/arch/x86_64/x86_64.h"

#include <Zydis/Zydis.h>

#define VECTOR_BITS 128
#define ENDBR_BYTES 4

struct decoding {
	ZydisDecoder decoder;
	ZydisDecoderContext context;
	ZydisDecodedInstruction raw;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

static bool decode_bytes(const uint8_t *code, size_t size, struct decoding *decoding)
{
	ZydisDecoderInit(&decoding->decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	return ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoding->decoder, &decoding->context,
							  code, size, &decoding->raw));
}

static bool decode(const struct code_file *file, uint64_t address, struct decoding *decoding)
{
	size_t size;
	const uint8_t *code = code_at(file, address, &size);

	return code && decode_bytes(code, size, decoding);
}

static bool decode_operands(struct decoding *decoding)
{
	return ZYAN_SUCCESS(ZydisDecoderDecodeOperands(&decoding->decoder, &decoding->context,
						       &decoding->raw, decoding->operands,
						       decoding->raw.operand_count));
}

static uint8_t number_of(ZydisRegister name)
{
	/* In the processor's order: ax, cx, dx, bx, sp, bp, si, di. */
	static const uint8_t first_numbers[] = { 0, 2, 1, 3, 7, 6, 4, 5 };
	size_t place = (size_t)name - ZYDIS_REGISTER_RAX;

	if (name == ZYDIS_REGISTER_RIP)
		return TL_INSTRUCTION_POINTER;
	if (ZydisRegisterGetClass(name) != ZYDIS_REGCLASS_GPR64)
		return TL_NO_REGISTER;
	return place < ARRAY_SIZE(first_numbers) ? first_numbers[place] : (uint8_t)place;
}

bool x86_register_named(const char *name, uint8_t *number, unsigned int *shift)
{
	for (ZydisRegister each = ZYDIS_REGISTER_AL; each <= ZYDIS_REGISTER_R15; each++) {
		if (!streq(ZydisRegisterGetString(each), name))
			continue;
		*number = number_of(
			ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, each));
		*shift = each >= ZYDIS_REGISTER_AH && each <= ZYDIS_REGISTER_BH ? 8 : 0;
		return true;
	}
	return false;
}

/*
 * The kernel takes the opcode of a VEX or EVEX instruction for an ordinary one. Some it then
 * refuses, and others it emulates as jumps: a uprobe on the first instruction of glibc's AVX-512
 * memset() has it fill memory with rubbish.
 */
static bool is_vector_opcode_safe(uint8_t opcode)
{
	return (opcode < 0x40 && (opcode & 7) < 6) || (opcode >= 0x40 && opcode <= 0x5f) ||
	       (opcode >= 0x91 && opcode <= 0x99) || (opcode >= 0xa0 && opcode <= 0xbf) ||
	       opcode == 0xf0 || opcode == 0xf2 || opcode == 0xf3 ||
	       (opcode >= 0xf5 && opcode <= 0xf7);
}

/* The kernel gives its own verdict only when a process maps the file, and then to no one. */
static bool takes_uprobe(const ZydisDecodedInstruction *raw)
{
	static const uint8_t refused_prefixes[] = { 0x26, 0x2e, 0x36, 0x3e, 0xf0 };

	for (size_t i = 0; i < raw->raw.prefix_count; i++) {
		if (memchr(refused_prefixes, raw->raw.prefixes[i].value, sizeof(refused_prefixes)))
			return false;
	}
	if (raw->encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY)
		return raw->encoding != ZYDIS_INSTRUCTION_ENCODING_XOP &&
		       is_vector_opcode_safe(raw->opcode);
	return raw->meta.category != ZYDIS_CATEGORY_INTERRUPT &&
	       raw->meta.category != ZYDIS_CATEGORY_IO &&
	       raw->meta.category != ZYDIS_CATEGORY_IOSTRINGOP &&
	       raw->mnemonic != ZYDIS_MNEMONIC_HLT;
}

static enum instruction_kind kind_of(const ZydisDecodedInstruction *raw)
{
	switch (raw->meta.category) {
	case ZYDIS_CATEGORY_NOP:
	case ZYDIS_CATEGORY_WIDENOP:
	case ZYDIS_CATEGORY_CET:
		return INSTRUCTION_PADDING;
	case ZYDIS_CATEGORY_PUSH:
		return INSTRUCTION_PUSH;
	case ZYDIS_CATEGORY_POP:
		return INSTRUCTION_POP;
	case ZYDIS_CATEGORY_CALL:
		return INSTRUCTION_CALL;
	case ZYDIS_CATEGORY_RET:
		return INSTRUCTION_RETURN;
	case ZYDIS_CATEGORY_COND_BR:
	case ZYDIS_CATEGORY_UNCOND_BR:
		if (raw->meta.branch_type == ZYDIS_BRANCH_TYPE_NONE)
			return INSTRUCTION_OTHER;
		return raw->attributes & ZYDIS_ATTRIB_HAS_NOTRACK ? INSTRUCTION_SWITCH :
								    INSTRUCTION_JUMP;
	case ZYDIS_CATEGORY_INTERRUPT:
	case ZYDIS_CATEGORY_SYSCALL:
		return INSTRUCTION_TRAP;
	default:
		if (raw->mnemonic == ZYDIS_MNEMONIC_LFENCE)
			return INSTRUCTION_FENCE;
		return raw->mnemonic == ZYDIS_MNEMONIC_UD2 || raw->mnemonic == ZYDIS_MNEMONIC_UD1 ||
				       raw->mnemonic == ZYDIS_MNEMONIC_HLT ?
			       INSTRUCTION_TRAP :
			       INSTRUCTION_OTHER;
	}
}

static void describe_branch(const struct decoding *decoding, struct instruction *instruction)
{
	const ZydisDecodedInstruction *raw = &decoding->raw;
	const ZydisDecodedOperand *operand = decoding->operands;
	struct tl_exit *exit = &instruction->exit;
	bool is_conditional = raw->meta.category == ZYDIS_CATEGORY_COND_BR;

	*exit = (struct tl_exit){ .condition = is_conditional ? raw->opcode & 0xf : TL_ALWAYS,
				  .base = TL_INSTRUCTION_POINTER,
				  .index = TL_NO_REGISTER };
	if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
		exit->displacement = operand->imm.value.s;
	} else if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
		exit->base = number_of(operand->reg.value);
	} else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
		exit->base = number_of(operand->mem.base);
		exit->index = number_of(operand->mem.index);
		exit->scale = operand->mem.scale;
		exit->displacement = operand->mem.disp.value;
		exit->is_stored = true;
	}
	if (exit->base == TL_INSTRUCTION_POINTER) {
		exit->displacement += raw->length;
		*(exit->is_stored ? &instruction->slot : &instruction->target) =
			instruction->address + (uint64_t)exit->displacement;
	}
	/* jrcxz and loop have opcodes from 0xe0. */
	if (instruction->kind == INSTRUCTION_JUMP &&
	    ((is_conditional && raw->opcode >= 0xe0) || raw->address_width != 64 ||
	     raw->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR ||
	     raw->attributes & (ZYDIS_ATTRIB_HAS_SEGMENT_FS | ZYDIS_ATTRIB_HAS_SEGMENT_GS)))
		instruction->kind = INSTRUCTION_ODD_JUMP;
}

/* Position-independent code uses lea, and any other may move a constant. */
static void describe_address(const struct code_file *file, const ZydisDecodedInstruction *raw,
			     struct instruction *instruction)
{
	if (raw->mnemonic == ZYDIS_MNEMONIC_LEA && raw->attributes & ZYDIS_ATTRIB_IS_RELATIVE)
		instruction->target = instruction->end + (uint64_t)raw->raw.disp.value;
	else if (file->is_fixed && raw->mnemonic == ZYDIS_MNEMONIC_MOV &&
		 raw->raw.imm[0].size >= 32)
		instruction->target = raw->raw.imm[0].value.u;
	if (instruction->target)
		instruction->kind = INSTRUCTION_ADDRESS;
}

bool x86_decode(const struct code_file *file, uint64_t address, struct instruction *instruction)
{
	struct decoding decoding;

	if (!decode(file, address, &decoding))
		return false;
	*instruction = (struct instruction){ .address = address,
					     .end = address + decoding.raw.length,
					     .kind = kind_of(&decoding.raw),
					     .takes_uprobe = takes_uprobe(&decoding.raw) };
	if (instruction->kind != INSTRUCTION_JUMP && instruction->kind != INSTRUCTION_CALL)
		describe_address(file, &decoding.raw, instruction);
	else if (decode_operands(&decoding))
		describe_branch(&decoding, instruction);
	else
		return false;
	return true;
}

static bool is_vector_register(const ZydisDecodedOperand *operand)
{
	ZydisRegisterClass class = operand->type == ZYDIS_OPERAND_TYPE_REGISTER ?
					   ZydisRegisterGetClass(operand->reg.value) :
					   ZYDIS_REGCLASS_INVALID;

	return class == ZYDIS_REGCLASS_XMM || class == ZYDIS_REGCLASS_YMM ||
	       class == ZYDIS_REGCLASS_ZMM || class == ZYDIS_REGCLASS_MASK;
}

bool x86_changes_only_vectors(const struct code_file *file, uint64_t address)
{
	struct decoding decoding;

	if (!decode(file, address, &decoding) || !decode_operands(&decoding))
		return false;
	for (size_t i = 0; i < decoding.raw.operand_count; i++) {
		if (decoding.operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE &&
		    !is_vector_register(&decoding.operands[i]))
			return false;
	}
	return decoding.raw.encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY ||
	       kind_of(&decoding.raw) == INSTRUCTION_PADDING;
}

/* Scalar code copies, clears and negates whole vector registers too. */
static bool is_packed(const struct decoding *decoding)
{
	const ZydisDecodedOperand *operands = decoding->operands;

	if (decoding->raw.operand_count_visible < 2 || operands[0].size < VECTOR_BITS ||
	    operands[1].size < VECTOR_BITS)
		return decoding->raw.attributes & ZYDIS_ATTRIB_HAS_REP;
	if (decoding->raw.meta.category == ZYDIS_CATEGORY_DATAXFER)
		return operands->type == ZYDIS_OPERAND_TYPE_MEMORY &&
		       operands->mem.base != ZYDIS_REGISTER_RSP;
	return decoding->raw.meta.category != ZYDIS_CATEGORY_LOGICAL_FP &&
	       decoding->raw.mnemonic != ZYDIS_MNEMONIC_PXOR;
}

struct instruction_effects x86_effects(const struct code_file *file, uint64_t address)
{
	struct instruction_effects effects = { 0 };
	struct decoding decoding;

	if (!decode(file, address, &decoding) || !decode_operands(&decoding))
		return effects;
	effects.mnemonic = decoding.raw.mnemonic;
	effects.is_packed = is_packed(&decoding);
	for (size_t i = 0; i < decoding.raw.operand_count; i++) {
		const ZydisDecodedOperand *operand = &decoding.operands[i];

		effects.writes_memory |= operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
					 operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE &&
					 operand->mem.base != ZYDIS_REGISTER_RSP;
	}
	return effects;
}

uint8_t x86_register_loaded(const struct code_file *file, uint64_t address)
{
	struct decoding decoding;

	return decode(file, address, &decoding) && decode_operands(&decoding) &&
			       decoding.operands->type == ZYDIS_OPERAND_TYPE_REGISTER ?
		       number_of(decoding.operands->reg.value) :
		       TL_NO_REGISTER;
}

static bool is_on_stack(const ZydisDecodedOperand *operand, int64_t offset)
{
	return operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
	       operand->mem.base == ZYDIS_REGISTER_RSP && !operand->mem.index &&
	       operand->mem.disp.value == offset;
}

uint8_t x86_register_put_on_top(const struct code_file *file, uint64_t address)
{
	struct decoding decoding;
	const ZydisDecodedOperand *to = decoding.operands, *from = to + 1;

	return decode(file, address, &decoding) && decoding.raw.mnemonic == ZYDIS_MNEMONIC_MOV &&
			       decode_operands(&decoding) && is_on_stack(to, 0) &&
			       from->type == ZYDIS_OPERAND_TYPE_REGISTER ?
		       number_of(from->reg.value) :
		       TL_NO_REGISTER;
}

bool x86_drops_top_word(const struct code_file *file, uint64_t address)
{
	struct decoding decoding;
	const ZydisDecodedOperand *amount = &decoding.operands[1];

	if (x86_register_loaded(file, address) != X86_RSP || !decode(file, address, &decoding) ||
	    !decode_operands(&decoding))
		return false;
	if (decoding.raw.mnemonic == ZYDIS_MNEMONIC_LEA)
		return is_on_stack(amount, sizeof(uint64_t));
	return decoding.raw.mnemonic == ZYDIS_MNEMONIC_ADD &&
	       amount->type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
	       amount->imm.value.u == sizeof(uint64_t);
}

uint64_t x86_slot_loaded(const struct code_file *file, uint64_t address)
{
	struct decoding decoding;
	const ZydisDecodedOperand *from = &decoding.operands[1];

	return decode(file, address, &decoding) && decoding.raw.mnemonic == ZYDIS_MNEMONIC_MOV &&
			       decode_operands(&decoding) &&
			       from->type == ZYDIS_OPERAND_TYPE_MEMORY &&
			       from->mem.base == ZYDIS_REGISTER_RIP ?
		       address + decoding.raw.length + (uint64_t)from->mem.disp.value :
		       0;
}

bool x86_reads_table(const struct code_file *file, uint64_t address, struct table_operand *table)
{
	struct decoding decoding;

	if (!decode(file, address, &decoding) || !decode_operands(&decoding))
		return false;
	for (size_t i = 0; i < decoding.raw.operand_count_visible; i++) {
		const ZydisDecodedOperandMem *memory = &decoding.operands[i].mem;

		if (decoding.operands[i].type != ZYDIS_OPERAND_TYPE_MEMORY || !memory->index)
			continue;
		*table = (struct table_operand){ .base = number_of(memory->base),
						 .address = (uint64_t)memory->disp.value,
						 .item_size = memory->scale };
		if (memory->base ? decoding.raw.mnemonic == ZYDIS_MNEMONIC_MOVSXD &&
					   memory->scale == sizeof(int32_t) :
				   memory->scale == sizeof(uint64_t))
			return true;
	}
	return false;
}

/* An endbr64 may come first. A running kernel may have made either of the two a no-op. */
struct entry_hook x86_entry_hook(const uint8_t *code, uint64_t function)
{
	struct entry_hook hook = { .start = function, .end = function };
	struct decoding decoding;
	const ZydisDecodedInstruction *raw = &decoding.raw;

	if (!decode_bytes(code, ENTRY_HOOK_BYTES, &decoding))
		return hook;
	if (kind_of(raw) == INSTRUCTION_PADDING && raw->length == ENDBR_BYTES) {
		hook.start = hook.end = function + ENDBR_BYTES;
		if (!decode_bytes(code + ENDBR_BYTES, X86_BRANCH_BYTES, &decoding))
			return hook;
	}
	if (raw->length != X86_BRANCH_BYTES)
		return hook;
	if (kind_of(raw) == INSTRUCTION_CALL && raw->raw.imm[0].is_relative)
		hook.callee = hook.start + raw->length + (uint64_t)raw->raw.imm[0].value.s;
	else if (kind_of(raw) != INSTRUCTION_PADDING)
		return hook;
	hook.end += raw->length;
	return hook;
}
