// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds references by trying every byte as an opcode. Decoding a whole kernel would take seconds,
 * and data among the code would put the decoder out of step.
 */
#include "common/arch/x86_64/x86_64.h"

#define CALL 0xe8
#define JUMP 0xe9
#define SHORT_JUMP 0xeb
#define LOAD_ADDRESS 0x8d
#define ESCAPE 0x0f
/* The low four bits of these opcodes are the condition. The longer form follows an ESCAPE. */
#define SHORT_CONDITIONAL_JUMP 0x70
#define CONDITIONAL_JUMP 0x80
/* In a ModRM byte, these bits choose an operand at a distance from rip. */
#define ADDRESSING_BITS 0xc7
#define FROM_RIP 0x05

static int64_t operand_at(const uint8_t *code)
{
	int32_t operand;

	memcpy(&operand, code, sizeof(operand));
	return operand;
}

static inline void report(const struct reference_scan *scan, enum reference_kind kind, size_t at,
			  size_t size, uint64_t target)
{
	uint64_t start = scan->address + at;

	if (range_holds(scan->targets, target))
		scan->visit(scan->data, &(struct code_reference){ .kind = kind,
								  .start = start,
								  .end = start + size,
								  .target = target });
}

/* The distance is the last operand of the instruction, and counts from its end. */
static inline void report_relative(const struct reference_scan *scan, enum reference_kind kind,
				   size_t at, size_t size)
{
	size_t end = at + size;
	int64_t distance;

	if (end > scan->size)
		return;
	distance = kind == REFERENCE_SHORT_JUMP ? (int8_t)scan->code[end - 1] :
						  operand_at(scan->code + end - sizeof(int32_t));
	report(scan, kind, at, size, scan->address + end + (uint64_t)distance);
}

/*
 * Any address in the kernel's code, or in a fixed program's, fits in a signed operand of 32 bits.
 */
void x86_scan_references(const struct reference_scan *scan)
{
	for (size_t at = 0; at + 1 < scan->size; at++) {
		uint8_t first = scan->code[at], second = scan->code[at + 1];

		if (first == CALL)
			report_relative(scan, REFERENCE_CALL, at, X86_BRANCH_BYTES);
		else if (first == JUMP)
			report_relative(scan, REFERENCE_JUMP, at, X86_BRANCH_BYTES);
		else if (first == ESCAPE && (second & 0xf0) == CONDITIONAL_JUMP)
			report_relative(scan, REFERENCE_JUMP, at, X86_BRANCH_BYTES + 1);
		else if (first == SHORT_JUMP || (first & 0xf0) == SHORT_CONDITIONAL_JUMP)
			report_relative(scan, REFERENCE_SHORT_JUMP, at, X86_SHORT_JUMP_BYTES);
		else if (first == LOAD_ADDRESS && (second & ADDRESSING_BITS) == FROM_RIP)
			report_relative(scan, REFERENCE_ADDRESS, at, X86_BRANCH_BYTES + 1);
		if (scan->has_absolute_addresses && at + sizeof(int32_t) <= scan->size)
			report(scan, REFERENCE_ADDRESS, at, sizeof(int32_t),
			       (uint64_t)operand_at(scan->code + at));
	}
}
