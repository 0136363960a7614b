/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fields of RFC 4180. */
#ifndef TAPLINE_COMMON_CSV_H
#define TAPLINE_COMMON_CSV_H

#include "common/base.h"

/* A spreadsheet would run a field that starts like a formula, so that gets an apostrophe. */
void csv_write_field(FILE *out, const char *separator, const char *text);

#endif
