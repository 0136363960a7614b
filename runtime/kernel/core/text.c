// SPDX-License-Identifier: GPL-2.0-or-later
/* The string operations that are not worth inlining. */
#include <linux/bitmap.h>
#include <linux/hash.h>
#include <linux/kernel.h>
#include <linux/minmax.h>
#include <linux/swab.h>

#include "runtime/kernel/core/primitives.h"

int tl_compare(struct tl_string a, struct tl_string b)
{
	for (size_t i = 0; i <= a.length; i += 8) {
		u64 left = tl_word(a.text, i), right = tl_word(b.text, i);

		if (left != right)
			return swab64(left) < swab64(right) ? -1 : 1;
	}
	return 0;
}

struct tl_string tl_concatenate(char *buffer, struct tl_string a, struct tl_string b)
{
	b.length = min_t(size_t, b.length, tl_program.max_string - a.length);
	tl_copy_words(buffer, a);
	tl_copy_words(buffer + a.length, b);
	return tl_terminate(buffer, a.length + b.length);
}

struct tl_string tl_substr(struct tl_context *c, char *buffer, struct tl_string s, s64 start,
			   s64 length)
{
	if (start < 0 || length <= 0 || (size_t)start >= s.length)
		return TL_EMPTY;
	length = min3((size_t)length, s.length - (size_t)start, (size_t)tl_program.max_string);
	memcpy(buffer, s.text + start, length);
	return tl_terminate(buffer, length);
}

/* This is Rabin and Karp's search. The kernel's strstr() takes the product of the two lengths. */
s64 tl_find(struct tl_context *c, struct tl_string s, struct tl_string part)
{
	u64 wanted = 0, seen = 0, power = 1;

	if (part.length > s.length)
		return -1;
	for (size_t i = 0; i < part.length; i++) {
		wanted = wanted * GOLDEN_RATIO_64 + (u8)part.text[i];
		seen = seen * GOLDEN_RATIO_64 + (u8)s.text[i];
		power *= GOLDEN_RATIO_64;
	}
	for (size_t at = 0; at + part.length <= s.length; at++) {
		if (seen == wanted && !memcmp(s.text + at, part.text, part.length))
			return at;
		seen = seen * GOLDEN_RATIO_64 + (u8)s.text[at + part.length] -
		       power * (u8)s.text[at];
	}
	return -1;
}

/*
 * The kernel's strspn() and strcspn() take the product of the two lengths, so this uses a bitmap.
 */
s64 tl_scan(struct tl_context *c, struct tl_string s, s64 start, struct tl_string set,
	    s64 is_in_set)
{
	DECLARE_BITMAP(members, U8_MAX + 1) = {};

	for (const char *member = set.text; *member; member++)
		__set_bit((u8)*member, members);
	start = clamp_t(s64, start, 0, s.length);
	while (s.text[start] && test_bit((u8)s.text[start], members) == !is_in_set)
		start++;
	return start;
}

s64 tl_parse_integer(struct tl_context *c, struct tl_string s, s64 base)
{
	return base < 0 || base > 36 ? 0 : simple_strtoll(s.text, NULL, base);
}
