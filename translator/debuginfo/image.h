/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An ELF file with its symbols and, if they can be found, its debuginfo. */
#ifndef TAPLINE_DEBUGINFO_IMAGE_H
#define TAPLINE_DEBUGINFO_IMAGE_H

#include <elfutils/libdwfl.h>

#include "translator/diagnostic.h"

struct symbol {
	const char *name;
	uint64_t address;
	bool is_function;
};

typedef VECTOR(struct symbol) symbol_list;

/* Addresses are those that the file was linked at. */
struct image {
	const char *path;
	const char *identity; /* see elf_identity() */
	bool is_kernel; /* vmlinux or a module */
	Dwfl_Module *module;
	Elf *elf;

	/* Each is filled in on first need. */
	symbol_list symbols;
	struct function_index *index;
	const char *source_prefix;
	struct image_types *types;
	struct btf *btf;
	bool has_sought_btf;
};

/* Lasts as long as the compilation. NULL, with @problem set, on failure. */
struct image *image_open(struct compilation *cx, const char *path, struct problem *problem);

/* NULL if there is no debuginfo. Add @bias to the addresses found in it. */
Dwarf *image_dwarf(const struct image *image, Dwarf_Addr *bias);

symbol_list image_symbols(struct compilation *cx, struct image *image);

/* 0 if there is no such symbol. */
uint64_t image_address_of(struct compilation *cx, struct image *image, const char *name);

/* False unless the file holds the byte at @address, and it is code if @is_code is set. */
bool image_file_offset(const struct image *image, uint64_t address, bool is_code, uint64_t *offset);

/* As users write it: within the source tree for the kernel, and otherwise in full. */
const char *image_source_name(struct compilation *cx, struct image *image, Dwarf_Die *unit,
			      const char *name);

/* Copies data or code as the file has it. False unless it holds all those bytes. */
bool image_read(struct compilation *cx, struct image *image, uint64_t address, void *to,
		size_t size);

/* NULL if the image has none. */
struct btf *image_btf(struct compilation *cx, struct image *image);

/* For an image without DWARF: says that @what, a plural, need it, and how to get it. */
struct problem missing_debuginfo(struct compilation *cx, struct image *image, const char *what);

#endif
