/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the values that are always the current thread's id, by which arrays can be striped. */
#ifndef TAPLINE_SEMA_ANALYSE_THREADS_H
#define TAPLINE_SEMA_ANALYSE_THREADS_H

#include "translator/sema/program/program.h"

/* Sets holds_thread on the locals of @routine that qualify. */
void find_thread_locals(struct compilation *cx, struct routine *routine);

bool is_thread_id(const struct expr *expr);

#endif
