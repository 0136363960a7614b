/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What generated C reads the traced code's variables with. */
#ifndef TAPLINE_KERNEL_ACCESS_VARIABLES_H
#define TAPLINE_KERNEL_ACCESS_VARIABLES_H

#include "runtime/kernel/arch/registers.h"
#include "runtime/kernel/core/context.h"
#include "runtime/kernel/core/text.h"
#include "runtime/shared/bytecode.h"

/* The kernel's data can point into the process, and the address tells which it does. */
tl_inline bool tl_is_user_address(s64 address)
{
	return address >= 0;
}

/* These load an unsigned number of 1, 2, 4 or 8 bytes. A bad address sets a fault, and gives 0. */
s64 tl_load(struct tl_context *c, s64 size, s64 address);
s64 tl_load_from_process(struct tl_context *c, s64 size, s64 address);

/* Returns the address of this CPU's copy of a per-CPU variable. */
s64 tl_this_cpu(s64 address);
/* Returns the address that is this far from the thread pointer of the current program. */
s64 tl_this_thread(s64 distance);

/*
 * Reads a vector register in a program's probe. @key is from tl_vector_key(). It may set a fault.
 */
s64 tl_vector_word(struct tl_context *c, s64 key);

/* Runs the program at the offset @bytecode in tl_bytecode, and returns its text. */
struct tl_string tl_describe(struct tl_context *c, char *buffer, u32 bytecode, const s64 *operands);

extern const u8 tl_bytecode[];

/*
 * This table keeps what registers held at the entries of the calls under way, by the call's frame.
 * There is no lock, and nothing is ever removed. The check tells whether a value is whole, and is
 * the one wanted.
 */
struct tl_entry_value {
	u64 value, check;
};

#define TL_ENTRY_VALUE_SLOTS 65536

extern struct tl_entry_value tl_entry_values[];

/* Sets a fault if the value was never noted, or another has taken its slot. */
s64 tl_entry_value(struct tl_context *c, s64 key, s64 frame);

/* These two keep a string in a block of @entry values (attach/saved.h). */
tl_inline void tl_save_string(s64 *slot, struct tl_string s)
{
	*slot = (s64)s.length;
	tl_copy_words((char *)(slot + 1), s);
}

tl_inline struct tl_string tl_saved_string(const s64 *slot)
{
	return (struct tl_string){ (const char *)(slot + 1), (size_t)*slot };
}

/* Clears a fault that try could catch. Returns whether there was none. */
tl_inline bool tl_defer_fault(struct tl_context *c)
{
	if (tl_likely(c->fault != TL_FAULT_ERROR))
		return true;
	c->fault = TL_FAULT_NONE;
	return false;
}

tl_inline bool tl_check_saved(struct tl_context *c, s64 was_had)
{
	if (tl_unlikely(!was_had))
		tl_fail(c, TL_CAUSE_ADDRESS, "read fault when the function was entered");
	return was_had;
}

#endif
