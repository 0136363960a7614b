/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the module needs in order to unwind through a file and to name its addresses. */
#ifndef TAPLINE_STAGER_SYMBOLS_FILE_TABLES_H
#define TAPLINE_STAGER_SYMBOLS_FILE_TABLES_H

#include "common/elf/code_file.h"
#include "common/elf/line_table.h"

/*
 * Returns a struct tl_file_tables and all that follows it, for the caller to free, or NULL on
 * failure. @source needs only its DWARF, which may be NULL, and its bias.
 */
char *make_file_tables(const struct code_file *file, struct line_source source, const char *path,
		       unsigned int needs, size_t *size);
/*
 * Returns the file's struct tl_inline_table, for the caller to free, or NULL. Its distances are the
 * addresses of the file's tables.
 */
char *make_inline_table(const struct code_file *file, struct line_source source, size_t *size);

#endif
