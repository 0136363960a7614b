/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How a parser gets at a program's DWARF. It can open no file and make none, so it asks the symbol
 * server for each, and decompresses it in memory. The process ends with its one program, so little
 * is freed.
 */
#ifndef TAPLINE_STAGER_SYMBOLS_PARSER_DWARF_H
#define TAPLINE_STAGER_SYMBOLS_PARSER_DWARF_H

#include "common/elf/code_file.h"
#include "common/elf/line_table.h"

extern const Dwfl_Callbacks parser_callbacks;

/*
 * Call this once, for a module with those callbacks. The result's dwarf is NULL if there is none.
 */
struct line_source open_parser_dwarf(Dwfl_Module *module);

#endif
