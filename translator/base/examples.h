/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The bundled scripts, in examples/SUBJECT/NAME.stp. Each starts with a comment that sums it up. */
#ifndef TAPLINE_BASE_EXAMPLES_H
#define TAPLINE_BASE_EXAMPLES_H

#include "translator/base/compilation.h"

void examples_list(void);

/* Reports and returns NULL if there is no such example. */
const char *example_path(struct compilation *cx, const char *name);

#endif
