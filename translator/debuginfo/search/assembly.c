// SPDX-License-Identifier: GPL-2.0-or-later
/* See assembly.h. */
#include "translator/debuginfo/search/assembly.h"

#include "translator/debuginfo/types/ctype.h"

#define CALL_OPCODE 0xe8
#define CALL_BYTES 5
#define ENDBR_BYTES 4

/* A running kernel has made the call a no-op. */
static bool is_ftrace_call(const struct image *image, uint64_t address, uint64_t fentry)
{
	uint8_t code[CALL_BYTES];
	int32_t distance;

	if (!image_read(image, address, code, sizeof(code)))
		return false;
	memcpy(&distance, code + 1, sizeof(distance));
	return !memcmp(code, "\x0f\x1f\x44\x00\x00", sizeof(code)) ||
	       (code[0] == CALL_OPCODE && address + CALL_BYTES + (uint64_t)distance == fentry);
}

bool starts_with_ftrace_call(const struct image *image, uint64_t function, uint64_t fentry)
{
	return is_ftrace_call(image, function, fentry) ||
	       is_ftrace_call(image, function + ENDBR_BYTES, fentry);
}

place_list known_functions(struct compilation *cx, struct image *image, place_list entries)
{
	uint64_t fentry = image_address_of(cx, image, "__fentry__");
	place_list kept = { 0 };

	RESERVE(cx, kept, entries.count);
	FOR_EACH(entry, entries) {
		if (starts_with_ftrace_call(image, entry.address, fentry) ||
		    btf_find_function(cx, image, entry.function))
			PUSH(cx, kept, entry);
	}
	return kept;
}
