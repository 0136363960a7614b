/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The C++ ABI gives a constructor or destructor several forms, and a virtual function thunks. One
 * call in the source may pass through several of them, and must count once.
 */
#ifndef TAPLINE_DEBUGINFO_INDEX_FORMS_H
#define TAPLINE_DEBUGINFO_INDEX_FORMS_H

#include "translator/debuginfo/elf/dies.h"
#include "translator/debuginfo/elf/symbols.h"

bool has_forms(const char *symbol);
bool is_thunk(const char *symbol);
/* A form only ever leads to one of a higher rank. 0 for a function that has just one form. */
int rank_of_form(const char *symbol);
/* A thunk has the signature of the function that it stands for. */
const char *demangled_signature(struct compilation *cx, const struct symbol *symbol);
/* The symbol of the function that it stands for. */
const char *thunk_target(struct compilation *cx, const char *thunk);
/* Whether its function, which starts at @entry, is inlined in it, so that it leads to no form. */
bool thunk_holds_function(struct compilation *cx, struct image *image, const struct symbol *thunk,
			  uint64_t entry);

/*
 * Whether the inlined @copy goes on with the call of @caller, which has the same name. @linkage is
 * the caller's, and @is_continued says that the caller itself goes on with another's.
 */
bool is_next_form(struct image *image, Dwarf_Die *copy, Dwarf_Die *caller, const char *linkage,
		  bool is_continued);
/*
 * Like is_next_form(), for a call that the inlined @copy makes of the function whose symbol is
 * @callee.
 */
bool calls_next_form(struct compilation *cx, Dwarf_Die *copy, const char *callee);

#endif
