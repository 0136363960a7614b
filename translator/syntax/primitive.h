/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The runtime's functions that a node of the tree can call, as primitives.def declares them. */
#ifndef TAPLINE_SYNTAX_PRIMITIVE_H
#define TAPLINE_SYNTAX_PRIMITIVE_H

#include "translator/syntax/tree.h"

/* What a primitive, a context variable or a whole routine may do. */
enum effect {
	EFFECT_ACTS = 1 << 0, /* it has side effects, so it is kept even if its value is not used */
	EFFECT_MAY_FAIL = 1 << 1,
	EFFECT_PRINTS = 1 << 2,
	EFFECT_USES_CONTEXT = 1 << 3, /* it depends on the task or the CPU that was interrupted */
	EFFECT_USES_REGISTERS = 1 << 4, /* or the hit's arguments */
	EFFECT_USES_MEMORY = 1 << 5, /* it reads or writes memory that may be a process's */
	EFFECT_SPENDS = 1 << 6, /* it takes actions from the handler's budget */
	EFFECT_REPEATS = 1 << 7, /* it loops, or goes over many rows */
	EFFECT_LISTS_ROWS = 1 << 8, /* it has a foreach */
	EFFECT_WRITES_GLOBALS = 1 << 9,
	EFFECT_READS_MATCH = 1 << 10, /* of the last =~ */
	EFFECT_READS_ALIAS = 1 << 11, /* pn() */
	EFFECT_READS_SIGNATURE = 1 << 12, /* ppsignature() */
	EFFECT_READS_POSITION = 1 << 13, /* ppfile() and ppline() */
	EFFECT_READS_LINES = 1 << 14, /* symfileline() */
	EFFECT_NAMES_HIT =
		1 << 15, /* probefunc(), which needs symbols if the hit is in a program */
	EFFECT_FINDS_FILE = 1 << 16, /* it needs to know where a program's file is mapped */
};

struct primitive {
	const char *name;
	const char *parameters; /* 'l' for each long, and 's' for each string */
	enum type result;
	unsigned int effects; /* enum effect */
	unsigned int needs; /* enum tl_need */
	bool needs_guru; /* and so does a function that calls it directly */
	bool is_internal; /* only the translator can call it */
	bool is_slow; /* it may take a millisecond, however short strings are */
	bool is_thread_id; /* it gives the current thread's id */
};

enum primitive_number {
#define PRIMITIVE(result, name, ...) PRIMITIVE_##name,
#define INLINE_PRIMITIVE PRIMITIVE
#include "runtime/abi/primitives.def"
#undef INLINE_PRIMITIVE
#undef PRIMITIVE
	PRIMITIVE_COUNT
};

extern const struct primitive primitives[PRIMITIVE_COUNT];

#define PRIMITIVE_NAMED(name) (&primitives[PRIMITIVE_##name])

/* Whatever uses a hit's registers or a process's memory depends on the context too. */
static inline unsigned int effects_of_primitive(const struct primitive *primitive)
{
	bool uses_hit = primitive->effects & (EFFECT_USES_REGISTERS | EFFECT_USES_MEMORY);

	return primitive->effects | (uses_hit ? EFFECT_USES_CONTEXT : 0);
}

static inline void become_primitive(struct expr *expr, const struct primitive *primitive)
{
	expr->kind = EXPR_PRIMITIVE;
	expr->primitive = primitive;
}

#endif
