/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a program's symbols add to a search of its DWARF. */
#ifndef TAPLINE_DEBUGINFO_SEARCH_PROGRAM_SYMBOLS_H
#define TAPLINE_DEBUGINFO_SEARCH_PROGRAM_SYMBOLS_H

#include "translator/debuginfo/index/index.h"
#include "translator/debuginfo/index/naming.h"
#include "translator/debuginfo/search/search.h"

struct symbol_search {
	struct compilation *cx;
	struct image *image;
	const struct function_index *index; /* may be NULL */
	const struct name_pattern *pattern;
	bool wants_parts;
	const char *in_vdso; /* out: a function that matched, and that has no code in the file */
};

/* Adds aliases, indirect functions and all that DWARF lacks, where @places has no entry yet. */
void add_program_symbols(struct symbol_search *search, place_list *places);
/* For NAME@VERSION and NAME@@VERSION. @version follows the first @. False if none has it. */
bool add_versioned_symbols(struct symbol_search *search, const char *version, place_list *places);

#endif
