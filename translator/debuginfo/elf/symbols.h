/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An image's symbols: from its ELF symbol table, or else from the kernel's kallsyms. */
#ifndef TAPLINE_DEBUGINFO_ELF_SYMBOLS_H
#define TAPLINE_DEBUGINFO_ELF_SYMBOLS_H

#include <elf.h>

#include "translator/base/compilation.h"

struct image;

struct symbol {
	const char *name;
	uint64_t address, size;
	bool is_function, is_global;
	bool is_indirect; /* its address is that of a resolver, and it is no function */
};

typedef VECTOR(struct symbol) symbol_list;

/* For a sorted vector of anything that starts with an address. */
#define FIND_ADDRESS(vector, address)                                                     \
	((vector).count ? bsearch(&(uint64_t){ address }, (vector).items, (vector).count, \
				  sizeof(*(vector).items), compare_addresses) :           \
			  NULL)

static inline struct symbol symbol_of_entry(const Elf64_Sym *entry, const char *name,
					    uint64_t address)
{
	return (struct symbol){ .name = name,
				.address = address,
				.size = entry->st_size,
				.is_function = ELF64_ST_TYPE(entry->st_info) == STT_FUNC,
				.is_global = ELF64_ST_BIND(entry->st_info) != STB_LOCAL,
				.is_indirect = ELF64_ST_TYPE(entry->st_info) == STT_GNU_IFUNC };
}

/* Most names differ at once, and a call of strncmp() for each would treble the cost of a search. */
static inline bool name_starts_with(const char *name, const char *text, size_t length)
{
	return !length || (name[0] == text[0] && (length == 1 || name[1] == text[1]) &&
			   !strncmp(name, text, length));
}

/* For a kernel, these are far cheaper than the whole list. All keep the order of the image. */
symbol_list symbols_named(struct compilation *cx, struct image *image, const char *name);
symbol_list symbols_starting_with(struct compilation *cx, struct image *image, const char *prefix);
symbol_list image_symbols(struct compilation *cx, struct image *image);

/* These give NULL if there is none. */
const struct symbol *find_symbol(struct compilation *cx, struct image *image, const char *name);
const struct symbol *function_symbol_at(struct compilation *cx, struct image *image,
					uint64_t address);
/* 0 if there is no such symbol. */
uint64_t image_address_of(struct compilation *cx, struct image *image, const char *name);
/* For many lookups: the symbols whose names start with @prefix, by the rest of the name. */
struct dictionary symbols_with_prefix(struct compilation *cx, struct image *image,
				      const char *prefix);

/* What the compiler made of a function, as the suffixes of its symbol tell. */
enum symbol_role {
	SYMBOL_PLAIN,
	SYMBOL_CLONE, /* .isra, .constprop and the like: all of it, with other parameters */
	SYMBOL_PART, /* .part: what follows its first tests, which callers may have inlined */
	SYMBOL_OUTLINED, /* an OpenMP region or a coroutine's body: its lines, but no call of it */
	SYMBOL_FRAGMENT, /* .cold, or code that is no function: never an entry */
};

enum symbol_role role_of_symbol(const char *name);
/* Whether a jump to this function stands for a return, in code that is hardened. */
bool is_return_thunk(const char *name);
/* The name in the source. */
const char *function_of_symbol(struct compilation *cx, const char *name);

#endif
