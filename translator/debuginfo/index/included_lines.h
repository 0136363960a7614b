/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Lines that a function has from another file, as a parser has its grammar's actions. An optimiser
 * also leaves rows of an inlined function outside its ranges, and those must not be taken for such.
 * So a file counts only if it declares no function that is inlined there, or is a generator's
 * input.
 */
#ifndef TAPLINE_DEBUGINFO_INDEX_INCLUDED_LINES_H
#define TAPLINE_DEBUGINFO_INDEX_INCLUDED_LINES_H

#include "translator/debuginfo/elf/dies.h"

/* Under LTO, the declaration and the code are in different units, which may spell a path apart. */
bool is_same_file(const char *a, const char *b);
/* Not in Rust, where they would be the lines of the macros that a function uses. */
bool can_include_lines(Dwarf_Die *unit);
/* Whether @file, by its name, is neither a header nor in the language of the file @host. */
bool is_generator_input(const char *file, const char *host);

#endif
