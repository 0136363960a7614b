/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the module needs in order to unwind through a file and to name its addresses. */
#ifndef TAPLINE_STAGER_SYMBOLS_FILE_TABLES_H
#define TAPLINE_STAGER_SYMBOLS_FILE_TABLES_H

#include "common/code/code_file.h"
#include "common/code/line_table.h"

/*
 * A struct tl_file_tables and all that follows it, for the caller to free. NULL on failure.
 * @source needs only its DWARF, which may be NULL, and its bias.
 */
char *make_file_tables(const struct code_file *file, struct line_source source, const char *path,
		       unsigned int needs, size_t *size);
/* The same for its struct tl_inline_table, whose distances are the addresses of those tables. */
char *make_inline_table(const struct code_file *file, struct line_source source, size_t *size);

#endif
