/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the tapsets and the providers offer: --doc, and the --dump options. */
#ifndef TAPLINE_CATALOG_CATALOG_H
#define TAPLINE_CATALOG_CATALOG_H

#include "translator/sema/program/program.h"

/* Reports a name that nothing has. */
bool show_doc(struct compilation *cx, struct library *library, const char *name);

void dump_functions(struct compilation *cx, struct library *library);
void dump_aliases(struct compilation *cx, struct library *library);
void dump_probe_types(struct compilation *cx);

#endif
