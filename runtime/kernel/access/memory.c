// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads and writes untrusted addresses. The primitives here turn a failure into a fault. */
#include <linux/mm.h>
#include <linux/uaccess.h>

#include "runtime/kernel/access/memory.h"
#include "runtime/kernel/arch/memory.h"
#include "runtime/kernel/core/output.h"
#include "runtime/kernel/core/primitives.h"

/* Reading a device's register can change it, or stall the machine. */
static noinline bool reaches_device(struct mm_struct *mm, u64 address, size_t size)
{
	bool is_device = false;
	unsigned long flags;

	/* Page tables are freed only after an interrupt to every CPU. */
	raw_local_irq_save(flags);
	for (size_t at = 0; !is_device && at < offset_in_page(address) + size; at += PAGE_SIZE)
		is_device = tl_arch_is_device(mm, (address & PAGE_MASK) + at);
	raw_local_irq_restore(flags);
	return is_device;
}

static __always_inline bool may_reach_device(u64 address)
{
	return tl_arch_may_be_device(address) &&
	       address - (unsigned long)current->stack >= THREAD_SIZE;
}

/* A driver in a process, as under VFIO or DPDK, maps its device's registers there. */
static bool read_from_user(void *to, u64 address, size_t size)
{
	struct mm_struct *mm = current->mm;

	return mm && !reaches_device(mm, address, size) && tl_arch_read_user(to, address, size);
}

bool tl_read_user_word(u64 *to, u64 address, u64 *last_page)
{
	if (address - *last_page <= PAGE_SIZE - sizeof(*to) && *last_page)
		return tl_arch_read_user(to, address, sizeof(*to));
	if (!read_from_user(to, address, sizeof(*to)))
		return false;
	*last_page = address & PAGE_MASK;
	return true;
}

bool tl_read_nofault(void *to, u64 address, size_t size, bool user)
{
	if (user)
		return read_from_user(to, address, size);
	if (unlikely(may_reach_device(address)) && reaches_device(NULL, address, size))
		return false;
	return !copy_from_kernel_nofault(to, (const void *)address, size);
}

#define LOAD_FROM_KERNEL(to, address, type, label)                           \
	do {                                                                 \
		type word;                                                   \
                                                                             \
		__get_kernel_nofault(&word, (void *)(address), type, label); \
		*(to) = word;                                                \
	} while (0)

__always_inline bool tl_read_word_nofault(u64 *to, u64 address, size_t size, bool user)
{
	if (unlikely(user || !tl_arch_is_kernel_address(address) || may_reach_device(address))) {
		*to = 0;
		return tl_read_nofault(to, address, size, user);
	}
	if (size == 8)
		LOAD_FROM_KERNEL(to, address, u64, fault);
	else if (size == 4)
		LOAD_FROM_KERNEL(to, address, u32, fault);
	else if (size == 2)
		LOAD_FROM_KERNEL(to, address, u16, fault);
	else
		LOAD_FROM_KERNEL(to, address, u8, fault);
	return true;
fault:
	return false;
}

/* The kernel does not export copy_to_kernel_nofault(). */
static bool store_in_kernel(u64 value, void *to, size_t size)
{
	if (size == 1)
		__put_kernel_nofault(to, &value, u8, fault);
	else if (size == 2)
		__put_kernel_nofault(to, &value, u16, fault);
	else if (size == 4)
		__put_kernel_nofault(to, &value, u32, fault);
	else
		__put_kernel_nofault(to, &value, u64, fault);
	return true;
fault:
	return false;
}

bool tl_write_nofault(u64 value, u64 address, size_t size, bool user)
{
	bool is_written;
	u64 old;

	/* Reading first turns away the addresses at which a write would do worse than fail. */
	if (!is_power_of_2(size) || size > sizeof(old) ||
	    !tl_read_nofault(&old, address, size, user))
		return false;
	pagefault_disable();
	is_written = user ? !raw_copy_to_user((void __user *)address, &value, size) :
			    store_in_kernel(value, (void *)address, size);
	pagefault_enable();
	return is_written;
}

s64 tl_read_unsigned(struct tl_context *c, s64 size, s64 address, s64 user)
{
	u64 value = 0;

	tl_read_or_fail(c, &value, address, clamp_t(s64, size, 1, sizeof(value)), user);
	return value;
}

s64 tl_read_integer(struct tl_context *c, s64 address, s64 size, s64 user)
{
	size = clamp_t(s64, size, 1, sizeof(u64));
	return sign_extend64(tl_read_unsigned(c, size, address, user), 8 * size - 1);
}

s64 tl_write_integer(struct tl_context *c, s64 size, s64 address, s64 user, s64 value)
{
	if (!tl_write_nofault(value, address, size, user) &&
	    !(user && tl_page_in(c, address, size, true) &&
	      tl_write_nofault(value, address, size, true)))
		tl_fail(c, TL_CAUSE_ADDRESS, TL_FAULT_FORMAT, "write", TL_SPACE_NAME(user),
			address);
	return value;
}

struct tl_string tl_read_prefix(struct tl_context *c, char *buffer, s64 address, s64 user, s64 most)
{
	size_t length = 0;

	most = clamp_t(s64, most, 0, tl_program.max_string);
	while (length < most) {
		/* The string may end just before a page that cannot be read. */
		size_t part =
			min_t(size_t, most - length, PAGE_SIZE - offset_in_page(address + length));
		size_t found;

		if (!tl_read_or_fail(c, buffer + length, address + length, part, user))
			return TL_EMPTY;
		found = strnlen(buffer + length, part);
		length += found;
		if (found < part)
			break;
	}
	return tl_terminate(buffer, length);
}

struct tl_string tl_read_string(struct tl_context *c, char *buffer, s64 address, s64 user)
{
	return tl_read_prefix(c, buffer, address, user, S64_MAX);
}

struct tl_string tl_read_bytes(struct tl_context *c, char *buffer, s64 address, s64 length,
			       s64 user)
{
	if (length > tl_program.max_string) {
		tl_fail(c, TL_CAUSE_RANGE, "cannot print %lld bytes of memory: MAXSTRINGLEN is %u",
			length, tl_program.max_string + 1);
		return TL_EMPTY;
	}
	if (length <= 0 || !tl_read_or_fail(c, buffer, address, length, user))
		return TL_EMPTY;
	return tl_terminate(buffer, length);
}
