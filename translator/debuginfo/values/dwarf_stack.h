/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A DWARF expression's stack, which holds formulas, and the operations that need nothing else. */
#ifndef TAPLINE_DEBUGINFO_VALUES_DWARF_STACK_H
#define TAPLINE_DEBUGINFO_VALUES_DWARF_STACK_H

#include <elfutils/libdw.h>

#include "translator/debuginfo/values/formula.h"

#define DEEPEST_STACK 16

struct stack_entry {
	const struct formula *formula;
	uint8_t bytes; /* of its base type; 0 for DWARF's generic type */
	bool is_signed, is_float;
};

struct dwarf_stack {
	struct compilation *cx;
	struct stack_entry entries[DEEPEST_STACK];
	size_t depth;
	bool has_failed;
};

/* A NULL formula sets has_failed, as does an entry too many or too few. */
void stack_push_entry(struct dwarf_stack *stack, struct stack_entry entry);
void stack_push(struct dwarf_stack *stack, const struct formula *formula);
struct stack_entry stack_peek(struct dwarf_stack *stack, uint64_t index);
struct stack_entry stack_pop(struct dwarf_stack *stack);

/* Gives the top entry's number the type of @wanted. */
void stack_convert(struct dwarf_stack *stack, struct stack_entry wanted);

/* False if @op is of another kind. */
bool stack_operate(struct dwarf_stack *stack, const Dwarf_Op *op);

#endif
