// SPDX-License-Identifier: GPL-2.0-or-later
/* The forms that linkers give to the stubs of the procedure linkage table on x86-64. */
#include "common/arch/x86_64/x86_64.h"

#define SHORT_STUB_BYTES 8
#define STUB_BYTES 16
#define LAZY_RETPOLINE_STUB_BYTES 32

/* lld's retpoline stubs load the slot and jump to a thunk. The lazy ones call into the thunk. */
static bool read_retpoline_stub(const struct code_file *file, const struct instruction *load,
				struct stub_code *stub)
{
	struct instruction branch;

	stub->slot = x86_slot_loaded(file, load->address);
	if (!stub->slot || !x86_decode(file, load->end, &branch))
		return false;
	stub->range.end =
		stub->range.start +
		(branch.kind == INSTRUCTION_CALL ? LAZY_RETPOLINE_STUB_BYTES : STUB_BYTES);
	return x86_see_through_thunk(file, &branch, NULL);
}

bool x86_read_stub(const struct code_file *file, const GElf_Shdr *section,
		   const struct instruction *instruction, struct stub_code *stub)
{
	uint64_t size = section->sh_entsize == SHORT_STUB_BYTES ? SHORT_STUB_BYTES : STUB_BYTES;
	uint64_t start = instruction->address - (instruction->address - section->sh_addr) % size;

	*stub = (struct stub_code){ .range = { start, start + size }, .slot = instruction->slot };
	if (instruction->kind == INSTRUCTION_JUMP)
		return stub->slot;
	return instruction->address == start && read_retpoline_stub(file, instruction, stub);
}
