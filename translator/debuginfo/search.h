/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From a pattern to places in an image's code. */
#ifndef TAPLINE_DEBUGINFO_SEARCH_H
#define TAPLINE_DEBUGINFO_SEARCH_H

#include "translator/debuginfo/image.h"
#include "translator/debuginfo/pattern.h"

enum code_wanted {
	WANT_CALLED = 1 << 0, /* entries of functions that are really called */
	WANT_INLINED = 1 << 1,
	WANT_LINES = 1 << 2,
};

struct code_place {
	const char *function;
	const char *file; /* NULL without debuginfo */
	uint32_t line;
	uint64_t address;
	bool is_call_entry;
	Dwarf_Off die; /* of the copy of the function; 0 without debuginfo */
};

typedef VECTOR(struct code_place) place_list;

/* @wanted holds enum code_wanted. If nothing is found, @problem says why. */
place_list search_code(struct compilation *cx, struct image *image,
		       const struct code_pattern *pattern, unsigned int wanted,
		       struct problem *problem);

#endif
