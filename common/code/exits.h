/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The instructions at which a call of a function can end. They include those of the pieces that the
 * compiler has moved out of it, and of the nearest functions that it leaves by jumping to.
 * runtime/kernel/uprobes/calls.h says what becomes of them.
 */
#ifndef TAPLINE_COMMON_CODE_EXITS_H
#define TAPLINE_COMMON_CODE_EXITS_H

#include "common/elf/code_file.h"

/* All zero is an empty list. The caller frees the items. */
struct exit_list {
	struct tl_exit *items;
	size_t count;
};

/*
 * Adds those that can be reached from @address, which may be in a stub or the middle of a function.
 * Returns NULL, or else the reason why they cannot all be found, as in "its end is not known".
 */
const char *find_exits(const struct code_file *file, uint64_t address, struct exit_list *exits);
/* Like find_exits(), for a function whose other pieces start at those @count addresses. */
const char *find_exits_with_pieces(const struct code_file *file, uint64_t address,
				   const uint64_t *pieces, size_t count, struct exit_list *exits);
/* If the function at @address loops back to its first instruction: that, and each such jump. */
void find_loops(const struct code_file *file, uint64_t address, struct exit_list *exits);

#endif
