/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Functions of vmlinux that are dangerous for what they do, which nothing in their code shows. Most
 * are traceable. Those that are not are here so that a wildcard leaves them out even with -g.
 */
#ifndef TAPLINE_HAZARDS_NAMED_H
#define TAPLINE_HAZARDS_NAMED_H

#include "translator/hazards/functions.h"

void mark_named_hazards(struct compilation *cx, function_list functions);

/* Changes whenever the names do. */
const char *named_hazards_digest(struct compilation *cx);

#endif
