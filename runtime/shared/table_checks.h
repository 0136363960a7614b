/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The stager's replies are made from files that anyone may have written. The module follows no
 * length or index in one until it has passed here. A reply that is valid may still be untrue.
 */
#ifndef TAPLINE_SHARED_TABLE_CHECKS_H
#define TAPLINE_SHARED_TABLE_CHECKS_H

#include "runtime/abi/user_abi.h"

/* A probe goes through a file's segments one by one. */
#define TL_MOST_SEGMENTS 256
#define TL_MOST_EXITS 65536

bool tl_file_tables_are_valid(const void *data, size_t size);
bool tl_inline_table_is_valid(const void *data, size_t size);
bool tl_exits_are_valid(const void *data, size_t size);

#endif
