/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The calls and @operators that are part of the language. */
#ifndef TAPLINE_SEMA_RESOLVE_BUILTINS_H
#define TAPLINE_SEMA_RESOLVE_BUILTINS_H

#include "translator/sema/program/program.h"
#include "translator/syntax/primitive.h"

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
bool is_path_operator(const char *name);
/* Reports an operator that needs -g, as check_guru() does. */
void check_operator_guru(struct compilation *cx, const struct expr *expr);

/* access_paths.c. A $variable's or a member's name, less the dollars that ask for text. */
const char *without_dollars(struct compilation *cx, const char *name);

#endif
