/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A function of the runtime's that a node of the tree can call. */
#ifndef TAPLINE_SYNTAX_PRIMITIVE_H
#define TAPLINE_SYNTAX_PRIMITIVE_H

#include "translator/syntax/tree.h"

enum primitive_flag {
	PRIMITIVE_MAY_FAIL = 1 << 0,
	PRIMITIVE_USES_CONTEXT = 1 << 1,
	PRIMITIVE_PRINTS = 1 << 2,
	PRIMITIVE_IS_THREAD = 1 << 3, /* gives the current thread's id */
	PRIMITIVE_ACTS = 1 << 4, /* has side effects */
	PRIMITIVE_USES_REGISTERS = 1 << 5, /* or arguments */
	PRIMITIVE_READS_MATCH = 1 << 6,
	PRIMITIVE_READS_ALIAS = 1 << 7,
	PRIMITIVE_READS_LINES = 1 << 8,
	PRIMITIVE_READS_MEMORY = 1 << 9, /* or writes it, where it may be a process's */
	PRIMITIVE_NAMES_PLACE = 1 << 10, /* needs symbols if the hit is in a program */
	PRIMITIVE_FINDS_FILE = 1 << 11, /* needs TL_NEED_MAPPINGS */
	PRIMITIVE_READS_SIGNATURE = 1 << 12,
	PRIMITIVE_NEEDS_GURU = 1 << 13, /* and so does a function that calls it directly */
	PRIMITIVE_IS_SLOW = 1 << 14, /* may take a millisecond, however short strings are */
};

/* A tapset calls __NAME, which is tl_NAME in runtime/kernel/core/primitives.h. */
struct primitive {
	const char *name;
	const char *parameters; /* 'l' for each long, and 's' for each string */
	enum type result;
	unsigned int flags;
	unsigned int needs; /* enum tl_need */
	/* If set, it makes the call a literal, and the runtime has no such function. */
	void (*fold)(struct compilation *cx, struct expr *call);
};

#endif
