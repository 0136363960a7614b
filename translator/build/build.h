/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pass 4: from C to a module. */
#ifndef TAPLINE_BUILD_BUILD_H
#define TAPLINE_BUILD_BUILD_H

#include "translator/compilation.h"

/* The module's path: in the cache, or NAME.ko under -m. Reports and returns NULL on failure. */
const char *build_module(struct compilation *cx, const char *code);

#endif
