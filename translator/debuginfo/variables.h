/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The variables that debuginfo describes at an address. */
#ifndef TAPLINE_DEBUGINFO_VARIABLES_H
#define TAPLINE_DEBUGINFO_VARIABLES_H

#include "translator/debuginfo/image.h"

/* " $name:type" for each that has a value at @address, in the function whose DIE is at @die. */
const char *describe_variables(struct compilation *cx, const struct image *image, Dwarf_Off die,
			       uint64_t address, bool at_return);

#endif
