/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Rust has its own calling convention, which DWARF does not describe. It passes a value that is one
 * scalar or two as those, another that fits in a word as a word, and a large one by address.
 */
#ifndef TAPLINE_DEBUGINFO_VALUES_RUST_LAYOUT_H
#define TAPLINE_DEBUGINFO_VALUES_RUST_LAYOUT_H

#include "translator/debuginfo/types/ctype.h"

struct rust_scalar {
	uint64_t offset;
	bool is_float;
};

struct rust_layout {
	enum {
		RUST_IN_SCALARS,
		RUST_BY_ADDRESS,
		RUST_UNKNOWN, /* it depends on rustc's version, or on how an enum is encoded */
	} kind;
	size_t count;
	struct rust_scalar scalars[2]; /* lowest first */
};

/* Whether the function of this DIE has that convention. An exported extern "C" one does not. */
bool has_rust_convention(Dwarf_Die *function);
struct rust_layout rust_layout_of(struct compilation *cx, struct ctype *type);

#endif
