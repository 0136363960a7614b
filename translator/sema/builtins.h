/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The calls and @operators that are part of the language. */
#ifndef TAPLINE_SEMA_BUILTINS_H
#define TAPLINE_SEMA_BUILTINS_H

#include "translator/sema/program.h"

enum primitive_flag {
	PRIMITIVE_MAY_FAIL = 1 << 0,
	PRIMITIVE_USES_CONTEXT = 1 << 1,
	PRIMITIVE_PRINTS = 1 << 2,
	PRIMITIVE_IS_THREAD = 1 << 3, /* gives the current thread's id */
};

/* A tapset calls __NAME, which is tl_NAME in runtime/kernel/primitives.h. */
struct primitive {
	const char *name;
	const char *parameters; /* 'l' for each long, and 's' for each string */
	enum type result;
	unsigned int flags;
};

/* primitives.c. NULL unless @call is one, from a tapset, with the right number of arguments. */
const struct primitive *find_primitive(const struct expr *call);

/* print.c. False if @call is not of the print family; else it becomes an EXPR_PRINT. */
bool resolve_print(struct compilation *cx, struct expr *call);
void suggest_prints(struct suggestions *suggestions);

/* Gives the type that each value of a valid format must have, and their number. */
size_t format_types(const char *format, enum type types[TL_MAX_FORMAT_VALUES]);

bool format_reads_memory(const char *format);

/* Once its operands have types, gives an EXPR_PRINT its format. */
void finish_print(struct compilation *cx, struct expr *print);

/* statistics.c. These take an operator whose first operand has been resolved. */
bool is_statistic_operator(const char *name);
void resolve_statistic(struct compilation *cx, struct expr *expr);
void report_other_operator(struct compilation *cx, const struct expr *expr);

/* The enum tl_extractor of a name like "@sum", or -1. */
int find_extractor(const char *name);

#endif
