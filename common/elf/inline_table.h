/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes a struct tl_inline_table: see runtime/abi/report_abi.h. */
#ifndef TAPLINE_COMMON_ELF_INLINE_TABLE_H
#define TAPLINE_COMMON_ELF_INLINE_TABLE_H

#include "common/elf/line_table.h"

/* @source needs no name_file(). The caller frees the result, which may list no calls. */
char *tabulate_inlines(const struct line_source *source, size_t *size);

#endif
