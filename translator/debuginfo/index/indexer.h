/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steps that make an index, which indexer.c takes in turn. */
#ifndef TAPLINE_DEBUGINFO_INDEX_INDEXER_H
#define TAPLINE_DEBUGINFO_INDEX_INDEXER_H

#include <stddef.h>

#include <libiberty/hashtab.h>

#include "common/elf/line_rows.h"
#include "translator/debuginfo/index/declarations.h"
#include "translator/debuginfo/index/index.h"

#define LAMBDA "operator()"

struct found_function {
	const char *name, *linkage;
	size_t file; /* its number in the indexer's set */
	uint32_t line, last_line;
	bool was_inlined, has_hidden_copy;
	bool is_local; /* it is defined inside another function */
	bool is_placed_by_rows; /* see struct declared_place */
	const char *included; /* as in struct indexed_function; may be NULL */
	VECTOR(struct indexed_copy) copies;
	struct found_function *namesake;
};

/* The function of an abstract DIE, by its address; or that of an entry in the code. */
struct known {
	uintptr_t key;
	struct found_function *function;
	bool is_described; /* an entry has a DIE, if only one with no name */
};

struct walked_copy {
	struct found_function *function;
	Dwarf_Die die;
};

struct indexer {
	struct compilation *cx;
	struct compilation scratch; /* for all but the block: a kernel's takes 60 MB */
	struct image *image;
	Dwarf_Addr bias;
	address_list parts; /* sorted addresses of the pieces split off from functions */
	struct dictionary by_name;
	struct string_set files;
	VECTOR(struct found_function *) functions;
	size_t copy_count;
	htab_t origins, entries; /* each holds struct known */

	/* These are of the unit at hand. */
	Dwarf_Die unit;
	struct line_rows rows;
	bool is_scoped, is_rust;
	VECTOR(struct walked_copy) walked; /* in the function at hand, each after its caller */

	/* Successive functions mostly come from one file. */
	const char *last_spelling;
	size_t last_file;
};

/* indexer.c. Each finds a function, or adds it. @linkage may be "". */
struct found_function *function_declared(struct indexer *indexer, const char *name,
					 const char *linkage, struct declared_place *place);
/* The function of the result is NULL if it is new. */
struct known *known_in(struct indexer *indexer, htab_t table, uintptr_t key);
void add_found_copy(struct indexer *indexer, struct found_function *function,
		    struct indexed_copy copy);

/* index_extras.c: what no DIE tells. The first is for the walked copies from number @first on. */
void note_included_files(struct indexer *indexer, size_t first);
void add_undescribed_functions(struct indexer *indexer);
void add_thunks(struct indexer *indexer);

/* index_block.c. */
void *write_index_block(struct indexer *indexer, size_t *size);

#endif
