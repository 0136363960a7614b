/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The functions of a kernel or a module while they are being judged. */
#ifndef TAPLINE_HAZARDS_FUNCTIONS_H
#define TAPLINE_HAZARDS_FUNCTIONS_H

#include "translator/hazards/hazards.h"

struct judged_function {
	const char *name;
	uint64_t start, end;
	struct verdict verdict;
	bool is_global;
	bool is_fragment; /* see SYMBOL_FRAGMENT */
};

/* In order of address, and none overlaps the next. */
typedef VECTOR(struct judged_function) function_list;

/* Each that ftrace can trace has HAZARD_NONE, and the rest HAZARD_UNPROVEN. */
function_list list_functions(struct compilation *cx, struct image *image);

/* NULL if none holds @address. */
struct judged_function *function_holding(function_list functions, uint64_t address);

/* Gives each .cold fragment the verdict of its function. */
void judge_fragments(struct compilation *cx, function_list functions);

#endif
