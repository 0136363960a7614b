/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A kernel has up to a quarter of a million symbols, and most scripts need five. So they are left
 * in ELF's form, where they lie: in vmlinux, or in the cache for a kernel that has only kallsyms.
 */
#ifndef TAPLINE_DEBUGINFO_ELF_SYMBOL_TABLE_H
#define TAPLINE_DEBUGINFO_ELF_SYMBOL_TABLE_H

#include <gelf.h>

#include "common/file.h"
#include "translator/debuginfo/elf/symbols.h"

/* All zero is none. */
struct symbol_table {
	const Elf64_Sym *entries;
	size_t count;
	const char *names; /* ends with a NUL */
	size_t name_bytes;
	Elf *elf; /* whose sections the entries name; NULL if they name none */
};

/* Of a vmlinux. */
struct symbol_table symbol_table_in_file(Elf *elf);

/* Returns a block that the cache can keep. */
struct file_bytes pack_symbols(struct compilation *cx, symbol_list symbols);
/* The table points into a @block from pack_symbols(). */
struct symbol_table symbol_table_in_block(struct file_bytes block);

/* Those whose names start with the first @length bytes of @text, which may include its NUL. */
symbol_list select_symbols(struct compilation *cx, const struct symbol_table *table,
			   const char *text, size_t length);

#endif
