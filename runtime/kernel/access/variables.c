// SPDX-License-Identifier: GPL-2.0-or-later
/* Loads the traced code's variables, and keeps the values that registers had at entries. */
#include <linux/hash.h>
#include <linux/percpu.h>

#include "runtime/kernel/access/memory.h"
#include "runtime/kernel/access/variables.h"
#include "runtime/kernel/arch/cpu.h"
#include "runtime/kernel/core/cpu_state.h"
#include "runtime/kernel/core/primitives.h"

s64 tl_load(struct tl_context *c, s64 size, s64 address)
{
	u64 value;

	if (likely(tl_read_word_nofault(&value, address, size, tl_is_user_address(address))))
		return value;
	tl_fail(c, TL_CAUSE_ADDRESS, TL_FAULT_FORMAT, "read", TL_SPACE_NAME(false), address);
	return 0;
}

s64 tl_load_from_process(struct tl_context *c, s64 size, s64 address)
{
	return tl_read_unsigned(c, size, address, true);
}

s64 tl_this_thread(s64 distance)
{
	return distance + tl_arch_thread_pointer();
}

s64 tl_vector_word(struct tl_context *c, s64 key)
{
	u64 value = 0;

	BUILD_BUG_ON(TL_LINE_BYTES < TL_ARCH_VECTOR_SCRATCH_BYTES);
	if (!tl_arch_read_vector((u8)key, key >> 8, tl_cpu_state_of(c)->line, &value))
		tl_fail(c, TL_CAUSE_NO_REGISTERS,
			"this variable is in a vector register, which cannot be read "
			"without " TL_ARCH_VECTOR_FEATURE);
	return value;
}

s64 tl_this_cpu(s64 address)
{
	return address + per_cpu_offset(raw_smp_processor_id());
}

/* A process and its forks have their stacks in the same place. */
static u64 entry_value_tag(s64 key, s64 frame)
{
	if (tl_is_user_address(frame))
		key ^= (u64)current->tgid << 40;
	return ((u64)key * GOLDEN_RATIO_64 ^ frame) * GOLDEN_RATIO_64;
}

static struct tl_entry_value *entry_value_slot(u64 tag)
{
	return &tl_entry_values[tag >> (64 - ilog2(TL_ENTRY_VALUE_SLOTS))];
}

void tl_note_entry_value(struct tl_context *c, s64 key)
{
	u64 tag = entry_value_tag(key,
				  *tl_register_slot(c->regs, TL_STACK_POINTER) + TL_FRAME_AT_ENTRY);
	u8 number = key;
	u64 value = number < TL_REGISTER_COUNT ? *tl_register_slot(c->regs, number) :
						 tl_vector_word(c, tl_vector_key(number, 0));

	if (!tl_defer_fault(c))
		return;
	WRITE_ONCE(entry_value_slot(tag)->value, value);
	WRITE_ONCE(entry_value_slot(tag)->check, value ^ tag);
}

s64 tl_entry_value(struct tl_context *c, s64 key, s64 frame)
{
	u64 tag = entry_value_tag(key, frame), value = READ_ONCE(entry_value_slot(tag)->value);

	if (likely(READ_ONCE(entry_value_slot(tag)->check) == (value ^ tag)))
		return value;
	tl_fail(c, TL_CAUSE_RANGE,
		"this variable is known only from its function's entry, which was not seen");
	return 0;
}

s64 tl_fp_add(struct tl_context *c, s64 a, s64 b)
{
	return tl_add_doubles(a, b);
}

s64 tl_fp_multiply(struct tl_context *c, s64 a, s64 b)
{
	return tl_multiply_doubles(a, b);
}

s64 tl_fp_divide(struct tl_context *c, s64 a, s64 b)
{
	return tl_divide_doubles(a, b);
}

s64 tl_fp_widen(struct tl_context *c, s64 bits)
{
	return tl_widen_float(bits);
}

s64 tl_fp_pack(struct tl_context *c, s64 sign, s64 significand, s64 exponent)
{
	return tl_pack(sign, significand, exponent, sizeof(s64));
}
