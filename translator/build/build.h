/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pass 4: from C to a module. */
#ifndef TAPLINE_BUILD_BUILD_H
#define TAPLINE_BUILD_BUILD_H

#include "translator/sema/program/program.h"

/*
 * The module's path: in the cache, or NAME.ko under -m. Under --disable-cache, -p4 leaves it in the
 * current folder, and a run in cx->scratch. Reports and returns NULL on failure.
 */
const char *build_module(struct compilation *cx, const struct program *program, const char *code);

/* Whether the cache has the module of @code. Reports nothing. */
bool is_built(struct compilation *cx, const char *code);

/* Whether there are the tools to build the runtime, and the cache has none. Reports nothing. */
bool lacks_prebuilt_runtime(struct compilation *cx);

/* A part of the runtime that is switched off on this kernel. */
struct disabled_part {
	const char *name, *reason;
};

typedef VECTOR(struct disabled_part) disabled_part_list;

/* Unless the cache has a sound one. @code is of any script without embedded C. Reports failure. */
bool prebuild_runtime(struct compilation *cx, const char *code, disabled_part_list *disabled);

/* Only compiles what emit_embedded_code() gave, and reports its errors. */
bool check_embedded_code(struct compilation *cx, const struct program *program, const char *code);

#endif
