// SPDX-License-Identifier: GPL-2.0-or-later
/* The string operations that are not worth inlining. */
#include <linux/minmax.h>
#include <linux/swab.h>

#include "primitives.h"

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
	return tl_seal(buffer, a.length + b.length);
}

struct tl_string tl_substr(const struct tl_context *c, char *buffer, struct tl_string s, s64 start,
			   s64 length)
{
	if (start < 0 || length <= 0 || (size_t)start >= s.length)
		return TL_EMPTY;
	length = min3((size_t)length, s.length - (size_t)start, (size_t)tl_program.max_string);
	memcpy(buffer, s.text + start, length);
	return tl_seal(buffer, length);
}

s64 tl_find(const struct tl_context *c, struct tl_string s, struct tl_string part)
{
	const char *found = strnstr(s.text, part.text, s.length);

	return found ? found - s.text : -1;
}

s64 tl_scan(const struct tl_context *c, struct tl_string s, s64 start, struct tl_string set,
	    s64 is_in_set)
{
	start = clamp_t(s64, start, 0, s.length);
	return start + (is_in_set ? strcspn : strspn)(s.text + start, set.text);
}

s64 tl_parse_integer(const struct tl_context *c, struct tl_string s, s64 base)
{
	return base < 0 || base > 36 ? 0 : simple_strtoll(s.text, NULL, base);
}
