/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Every function of an image with every copy of its code. Inlined copies can only be found by
 * walking all the debuginfo, which takes seconds for a kernel, so the result is a flat block that
 * the cache keeps:
 *
 *   header | functions, sorted by name | copies, grouped by function | strings
 */
#ifndef TAPLINE_DEBUGINFO_INDEX_INDEX_H
#define TAPLINE_DEBUGINFO_INDEX_INDEX_H

#include "translator/debuginfo/elf/dies.h"

#define INDEX_MAGIC "tlindexA"

struct index_header {
	char magic[8];
	uint32_t function_count, copy_count, string_bytes, padding;
};

struct indexed_function {
	uint32_t name, file; /* offsets in the strings */
	uint32_t line; /* of the declaration */
	uint32_t last_line; /* before the next function of the file starts */
	uint32_t linkage; /* its mangled name, or else its scoped one; "" in C */
	uint32_t included; /* other files that it has lines from, each with a newline after it */
	uint32_t first_copy, copy_count : 30;
	uint32_t was_inlined : 1; /* somewhere, as DWARF says, though no copy may be left of that */
	uint32_t has_hidden_copy : 1; /* in a thunk, where DWARF gives it no lines */
};

enum copy_kind {
	COPY_CALLED,
	COPY_INLINED,
	COPY_PART, /* split off by the compiler, and reached only through another copy */
};

struct indexed_copy {
	uint64_t entry;
	uint64_t die : 61; /* see die_reference() and symbol_reference(); 0 for a thunk */
	uint64_t is_out_of_line : 1;
	uint64_t kind : 2; /* enum copy_kind */
};

_Static_assert(sizeof(struct indexed_function) % _Alignof(struct indexed_copy) == 0,
	       "in an index, the copies come straight after the functions");

struct function_index {
	const struct indexed_function *functions;
	size_t function_count;
	const struct indexed_copy *copies;
	const char *strings;
};

/* Whether the image has debuginfo. Of a program, this does not open that if the cache will do. */
bool can_be_indexed(struct compilation *cx, struct image *image);
/* It must be so. */
const struct function_index *index_whole(struct compilation *cx, struct image *image);

/* Holds at least the called copies of the function @name, and spares the walk if it can. */
const struct function_index *index_for_calls(struct compilation *cx, struct image *image,
					     const char *name);

/* In indexer.c: makes the block for these units. */
void *index_units(struct compilation *cx, struct image *image, die_list units, size_t *size);

#endif
