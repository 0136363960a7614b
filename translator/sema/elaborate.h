/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The first two passes, which turn a script and the tapsets into a program. */
#ifndef TAPLINE_SEMA_ELABORATE_H
#define TAPLINE_SEMA_ELABORATE_H

#include "translator/sema/program/program.h"

/* Pass 1. Reports errors in the script, and warns of broken tapsets. */
void parse_script(struct compilation *cx, struct library *library);

/* Pass 2. Reports errors. */
void elaborate(struct compilation *cx, struct library *library, struct program *program);

#endif
