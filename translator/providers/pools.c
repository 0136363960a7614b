// SPDX-License-Identifier: GPL-2.0-or-later
/* Adds literals and site data to the module's pools. */
#include "translator/providers/pools.h"

#include <inttypes.h>

#include "runtime/kernel/core/text.h"

static uint32_t add_item(struct compilation *cx, struct pool *pool, const char *item, size_t size)
{
	size_t number = string_set_add(cx, &pool->items, item);

	if (number == pool->offsets.count) {
		PUSH(cx, pool->offsets, pool->size);
		pool->size += (uint32_t)size;
	}
	return pool->offsets.items[number];
}

struct tl_literal pool_literal(struct compilation *cx, struct pools *pools, const char *text)
{
	size_t length = strlen(text);

	if (!pools->literals.size)
		add_item(cx, &pools->literals, "", tl_padded_length(0));
	return (struct tl_literal){
		.offset = add_item(cx, &pools->literals, text, tl_padded_length(length)),
		.length = (uint32_t)length,
	};
}

uint32_t pool_data(struct compilation *cx, struct pools *pools, const void *bytes, size_t size)
{
	size_t count = howmany(size, sizeof(uint64_t));
	AUTO_FREE char *text = xmalloc(count * sizeof("0xffffffffffffffff, ") + 1);
	char *end = stpcpy(text, "");

	if (!pools->data.size)
		add_item(cx, &pools->data, "0, /* no data */", sizeof(uint64_t));
	for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
		uint64_t word = 0;

		memcpy(&word, (const char *)bytes + at, MIN(size - at, sizeof(word)));
		end += sprintf(end, "%#" PRIx64 ", ", word);
	}
	return add_item(cx, &pools->data, text, count * sizeof(uint64_t));
}
