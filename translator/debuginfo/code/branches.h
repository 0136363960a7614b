/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where control goes, in the cases where an instruction alone does not show it. */
#ifndef TAPLINE_DEBUGINFO_CODE_BRANCHES_H
#define TAPLINE_DEBUGINFO_CODE_BRANCHES_H

#include "translator/debuginfo/code/flow_graph.h"

/*
 * Gives a module's branch its target, and makes a jump label a conditional jump that takes no
 * probe. A call that never returns becomes a trap.
 */
void correct_branch(struct compilation *cx, struct image *image, struct instruction *instruction);

/* Of the function or the stub that @call leads to; "" if that is not known. */
const char *callee_name(struct compilation *cx, struct image *image,
			const struct instruction *call);

/* The cases of the switch that the indirect @jump among @graph's instructions makes, if any. */
address_list find_cases(struct compilation *cx, struct image *image, const struct flow_graph *graph,
			const struct instruction *jump);

#endif
