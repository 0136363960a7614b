/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The module's constant pools, tl_literals and tl_site_data. Each holds an item only once. */
#ifndef TAPLINE_PROVIDERS_POOLS_H
#define TAPLINE_PROVIDERS_POOLS_H

#include "runtime/abi/site_data.h"
#include "translator/base/compilation.h"

struct pool {
	struct string_set items; /* texts, or the words of data as C writes them */
	VECTOR(uint32_t) offsets;
	uint32_t size;
};

struct pools {
	struct pool literals, data;
};

/* The empty string is at offset 0, so a literal that is left as zero is valid. */
struct tl_literal pool_literal(struct compilation *cx, struct pools *pools, const char *text);

/* Returns the offset of a copy of @bytes, which is aligned for any type and is never 0. */
uint32_t pool_data(struct compilation *cx, struct pools *pools, const void *bytes, size_t size);

#endif
