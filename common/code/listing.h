/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The instructions of a function, and where among them a uprobe can go. */
#ifndef TAPLINE_COMMON_CODE_LISTING_H
#define TAPLINE_COMMON_CODE_LISTING_H

#include "common/arch/arch.h"

struct listing {
	struct code_range range;
	struct instruction *instructions;
	size_t count;
};

/*
 * Of the range that holds @address. A breakpoint in data would corrupt it, so this fails unless the
 * range is instructions from end to end, and its own jumps and @address all lead to their starts.
 * Returns NULL, or else the reason, as in "its end is not known". Either way, deinitialise it.
 */
const char *listing_init(struct listing *listing, const struct code_file *file, uint64_t address);
void listing_deinit(struct listing *listing);

#define for_each_instruction(item, listing)                              \
	for (const struct instruction *(item) = (listing)->instructions; \
	     (item) < (listing)->instructions + (listing)->count; (item)++)

/* Whether the function at @entry reads the first value of a register before its first branch. */
bool is_read_at_once(const struct code_file *file, uint64_t entry, uint8_t number);

/*
 * These decode the bytes before @end as a direct call or jump, and as a short jump. The start of
 * the instruction is not known, so the same bytes can pass for both.
 */
bool branch_ending_at(const struct code_file *file, uint64_t end, struct instruction *branch);
bool short_jump_ending_at(const struct code_file *file, uint64_t end, struct instruction *jump);

/*
 * Where a uprobe sees what it would at @address: there, or else just after the vector instructions
 * and padding that cannot take one. 0 if there is no such place.
 */
uint64_t uprobe_address(const struct code_file *file, uint64_t address);

#endif
