/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Strings. A string is a view of bytes that are followed by NULs up to the next multiple of
 * eight, at least one. So copying, hashing and comparing go a word at a time, and stop at the
 * length. A buffer has TL_STRING_BYTES(tl_program.max_string) bytes.
 */
#ifndef TAPLINE_KERNEL_CORE_TEXT_H
#define TAPLINE_KERNEL_CORE_TEXT_H

#include "runtime/kernel/core/context.h"

#define TL_STRING_BYTES(max_string) ((((max_string) | 7) + 1) + 8)

struct tl_string {
	const char *text;
	size_t length;
};

#define TL_LITERAL_INITIALIZER(offset, length)   \
	{                                        \
		tl_literals + (offset), (length) \
	}
#define TL_LITERAL(offset, length) ((struct tl_string)TL_LITERAL_INITIALIZER(offset, length))
#define TL_EMPTY TL_LITERAL(0, 0)

tl_inline struct tl_string tl_literal(struct tl_literal literal)
{
	return TL_LITERAL(literal.offset, literal.length);
}

tl_inline bool tl_is_literal(struct tl_string s)
{
	return (unsigned long)s.text - (unsigned long)tl_literals < tl_program.literals_size;
}

tl_inline u64 tl_word(const char *text, size_t offset)
{
	return *(const u64 *)(text + offset);
}

/* Pads the @length bytes in @buffer, which makes them a string. */
tl_inline struct tl_string tl_terminate(char *buffer, size_t length)
{
	*(u64 *)(buffer + length) = 0;
	return (struct tl_string){ buffer, length };
}

/* Copies @s with its padding, and returns the end of the copy. */
tl_inline char *tl_copy_words(char *to, struct tl_string s)
{
	size_t i = 0;

	do {
		*(u64 *)(to + i) = tl_word(s.text, i);
		i += 8;
	} while (i <= s.length);
	return to + i;
}

/* Returns a string equal to @s that no longer depends on where @s is stored. */
tl_inline struct tl_string tl_keep(char *buffer, struct tl_string s)
{
	if (tl_is_literal(s))
		return s;
	tl_copy_words(buffer, s);
	return (struct tl_string){ buffer, s.length };
}

/* The padding differs wherever the lengths do, so this never reads past either string. */
tl_inline bool tl_text_equals(const char *text, struct tl_string s)
{
	size_t i = 0;

	do {
		if (tl_word(text, i) != tl_word(s.text, i))
			return false;
		i += 8;
	} while (i <= s.length);
	return true;
}

/* Orders as strcmp() does. */
int tl_compare(struct tl_string a, struct tl_string b);

/* Results are cut at the longest string. @buffer must not hold an operand. */
struct tl_string tl_concatenate(char *buffer, struct tl_string a, struct tl_string b);

/* Clears the fault, and returns its message. */
struct tl_string tl_catch(struct tl_context *c, char *buffer);

#endif
