/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How a parser gets at a program's DWARF. It can open no file and make none, so it asks the helper
 * for each, and decompresses it in memory. The process ends with its one program, so little is
 * freed.
 */
#ifndef TAPLINE_STAGER_SYMBOLS_PARSER_DWARF_H
#define TAPLINE_STAGER_SYMBOLS_PARSER_DWARF_H

#include "common/code/code_file.h"
#include "common/code/line_table.h"

extern const Dwfl_Callbacks parser_callbacks;

/* For a module that has those callbacks, once. Its dwarf is NULL if the program has none. */
struct line_source open_parser_dwarf(Dwfl_Module *module);

#endif
