// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Walks over memory whose length the traced process chooses. As a tapset's loops, they would let it
 * end the session by spending MAXACTION.
 */
#include <linux/bitmap.h>

#include "runtime/kernel/access/memory.h"
#include "runtime/kernel/core/primitives.h"

#define SCAN_CHUNK_BYTES 128
#define LONGEST_SCAN_BYTES (256 << 10)

s64 tl_count_bits(struct tl_context *c, s64 address, s64 bytes)
{
	unsigned long chunk[SCAN_CHUNK_BYTES / sizeof(long)];
	s64 count = 0;
	size_t part;

	for (bytes = min_t(s64, bytes, LONGEST_SCAN_BYTES); bytes > 0; bytes -= part) {
		part = min_t(size_t, bytes, sizeof(chunk));
		if (!tl_read_or_fail(c, chunk, address, part, false))
			return 0;
		count += bitmap_weight(chunk, part * BITS_PER_BYTE);
		address += part;
	}
	return count;
}

s64 tl_find_string(struct tl_context *c, s64 start, s64 end, s64 skipped, struct tl_string prefix)
{
	char chunk[SCAN_CHUNK_BYTES];
	u64 string = start;
	size_t matched = 0;

	for (u64 at = start; at < (u64)end && at - start < LONGEST_SCAN_BYTES; at++) {
		/* An aligned chunk lies within one page. */
		size_t offset = at % sizeof(chunk);

		if (skipped <= 0 && matched == prefix.length)
			return string;
		if ((at == start || !offset) &&
		    !tl_read_for(c, chunk + offset, at, sizeof(chunk) - offset, true))
			break;
		if (!chunk[offset]) {
			string = at + 1;
			matched = 0;
			skipped -= skipped > 0;
		} else if (matched == at - string && chunk[offset] == prefix.text[matched]) {
			matched++;
		}
	}
	return 0;
}
