// SPDX-License-Identifier: GPL-2.0-or-later
/* A symbol is taken for a function if it has ftrace's hook, or BTF describes it. */
#include "translator/debuginfo/search/assembly.h"

#include "translator/debuginfo/types/ctype.h"

bool starts_with_ftrace_call(struct compilation *cx, const struct image *image, uint64_t function,
			     uint64_t fentry)
{
	struct entry_hook hook = image_entry_hook(cx, image, function);

	/* A running kernel has made the call a no-op. */
	return hook.end > hook.start && (!hook.callee || hook.callee == fentry);
}

place_list true_functions(struct compilation *cx, struct image *image, place_list entries)
{
	uint64_t fentry = image_address_of(cx, image, "__fentry__");
	place_list kept = { 0 };

	RESERVE(cx, kept, entries.count);
	FOR_EACH(entry, entries) {
		if (starts_with_ftrace_call(cx, image, entry.address, fentry) ||
		    btf_find_function(cx, image, entry.function))
			PUSH(cx, kept, entry);
	}
	return kept;
}
