// SPDX-License-Identifier: GPL-2.0-or-later
/* Every read at an address that a script chose goes through guarded_copy(). */
#include <linux/mm.h>
#include <linux/uaccess.h>

#include "output.h"
#include "primitives.h"

static bool guarded_copy(struct tl_context *c, void *to, u64 address, size_t size, bool user)
{
	/* Unlike copy_from_user_nofault(), this takes no lock to check a vmalloc destination. */
	if (user ? !copy_from_user_nmi(to, (const void __user *)address, size) :
		   !copy_from_kernel_nofault(to, (const void *)address, size))
		return true;
	tl_fail(c, TL_CAUSE_ADDRESS, "cannot read %s memory at 0x%llx", user ? "user" : "kernel",
		address);
	return false;
}

s64 tl_read_integer(struct tl_context *c, s64 address, s64 size, s64 user)
{
	u64 value = 0;

	size = clamp_t(s64, size, 1, sizeof(value));
	guarded_copy(c, &value, address, size, user);
	return sign_extend64(value, 8 * size - 1);
}

struct tl_string tl_read_string(struct tl_context *c, char *buffer, s64 address, s64 user)
{
	size_t length = 0;

	while (length < tl_program.max_string) {
		/* The string may end just before a page that cannot be read. */
		size_t part = min_t(size_t, tl_program.max_string - length,
				    PAGE_SIZE - offset_in_page(address + length));
		size_t found;

		if (!guarded_copy(c, buffer + length, address + length, part, user))
			return TL_EMPTY;
		found = strnlen(buffer + length, part);
		length += found;
		if (found < part)
			break;
	}
	return tl_seal(buffer, length);
}

struct tl_string tl_read_bytes(struct tl_context *c, char *buffer, s64 address, s64 length,
			       bool user)
{
	if (length > tl_program.max_string) {
		tl_fail(c, TL_CAUSE_RANGE, "cannot print %lld bytes of memory: MAXSTRINGLEN is %u",
			length, tl_program.max_string + 1);
		return TL_EMPTY;
	}
	if (length <= 0 || !guarded_copy(c, buffer, address, length, user))
		return TL_EMPTY;
	return tl_seal(buffer, length);
}
