/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the uses, types and effects of resolved code, and removes what is not needed. */
#ifndef TAPLINE_SEMA_ANALYSE_ANALYSE_H
#define TAPLINE_SEMA_ANALYSE_ANALYSE_H

#include "translator/sema/program/elaboration.h"

void find_usage(struct compilation *cx, struct program *program);
bool has_side_effects(const struct expr *expr);
bool never_ends(const struct stmt *loop);
bool is_displayed(const struct compilation *cx, const struct variable *global);
void warn_of_unset_variables(struct elaboration *elaboration);

/* Replaces each if and ?: whose condition is constant with the arm that it takes. */
void fold_conditions(struct compilation *cx, struct program *program);

/* Removes the statements and handlers that have no effect. */
void prune(struct elaboration *elaboration);
void drop_unused(struct program *program);

void infer_types(struct elaboration *elaboration);

/* Types a routine that was generated after infer_types() had run. */
void infer_routine_types(struct compilation *cx, struct routine *routine);

/* Finds which routines are recursive. Outside a cycle, callees come before callers. */
routine_list order_by_calls(struct compilation *cx, const struct program *program);

void find_effects(struct compilation *cx, struct program *program);

/* find_effects() must have run, and @stmt must hold no foreach. */
struct effects effects_of(struct compilation *cx, struct stmt *stmt);

#endif
