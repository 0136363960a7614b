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

/* A tapset calls __NAME, which is tl_NAME in runtime/kernel/primitives.h. */
struct primitive {
	const char *name;
	const char *parameters; /* 'l' for each long, and 's' for each string */
	enum type result;
	unsigned int flags;
	unsigned int needs; /* enum tl_need */
	/* If set, it makes the call a literal, and the runtime has no such function. */
	void (*fold)(struct compilation *cx, struct expr *call);
};

/* primitives.c. NULL unless @call is one, from a tapset, with the right number of arguments. */
const struct primitive *find_primitive(const struct expr *call);

void become_primitive(struct expr *expr, const char *name);

/* print.c. Reports what is wrong with any call of the print family, but for its values. */
void check_print_form(struct compilation *cx, const struct expr *call);

/* False if @call is not of the print family; else it becomes an EXPR_PRINT. */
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
void suggest_statistic_operators(struct suggestions *suggestions);

/* The enum tl_extractor of a name like "@sum", or -1. */
int find_extractor(const char *name);

/* operators.c. Reports, and returns false, if there is no such operator. */
bool check_operator_name(struct compilation *cx, const struct expr *expr);
bool is_operator(const char *name);
bool operator_needs_guru(const char *name);
bool is_target_operator(const char *name);

/* paths.c. A $variable's or a member's name, less the dollars that ask for text. */
const char *without_dollars(struct compilation *cx, const char *name);

/* variable_lists.c. Whether @name is $$vars or one of its like. */
bool is_variable_list(const char *name);

#endif
