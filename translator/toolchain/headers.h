/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The types in C headers, for @cast: the compiler is asked to describe them. */
#ifndef TAPLINE_TOOLCHAIN_HEADERS_H
#define TAPLINE_TOOLCHAIN_HEADERS_H

#include "translator/debuginfo/elf/image.h"

/* @headers is like "<a.h><b.h>". NULL, with @problem set, on failure. */
struct image *open_headers(struct compilation *cx, const char *headers, bool is_kernel,
			   struct problem *problem);

#endif
