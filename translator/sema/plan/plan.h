/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decides how a typed program will run: its gates, its locks and what it saves. */
#ifndef TAPLINE_SEMA_PLAN_PLAN_H
#define TAPLINE_SEMA_PLAN_PLAN_H

#include "translator/sema/program/elaboration.h"

void save_entry_values(struct compilation *cx, struct program *program);

/* Adds an end probe that prints each global that the script writes and never reads. */
void display_unread_globals(struct elaboration *elaboration);

/* A gate lets the runtime disarm a probe while its condition is false. */
void add_gates(struct elaboration *elaboration);

/* Keeps a probe armed if another's hit can make its condition true. Effects must be known. */
void remove_lossy_gates(struct program *program);

/* Estimates how long each routine can run, so that long ones are charged for their actions. */
void weigh_routines(struct compilation *cx, struct program *program);

void add_source_lines(struct elaboration *elaboration);

/* Chooses for each global whether it is per CPU, striped or locked. */
void plan_sharing(struct compilation *cx, struct program *program);

/* Finds the tests at the start of a handler that can run before its locks are taken. */
void hoist_filters(struct compilation *cx, struct program *program);

#endif
