/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Handlers in the session thread. They may sleep, so they can allocate, wait for the reader and
 * run for seconds, except while they hold locks that probes need.
 */
#ifndef TAPLINE_KERNEL_CORE_THREAD_H
#define TAPLINE_KERNEL_CORE_THREAD_H

#include "runtime/kernel/core/context.h"

/* Reports should be on time even when the traced load fills every CPU. */
#define TL_THREAD_NICENESS MIN_NICE

struct task_struct;

void tl_thread_run(const struct tl_site *site);
/* Runs the handlers of a NULL-terminated list. In them, pid() and its like describe @task. */
void tl_thread_run_all(const struct tl_site *const *sites, struct task_struct *task);

/* Has @function called when the current handler ends. There is room for one such function. */
void tl_thread_defer(void (*function)(void));

bool tl_thread_holds_locks(void);
/* Whether the thread holds its locks and may be off its CPU, so that waiting for them is futile. */
bool tl_thread_holds_asleep(void);

/* Call before sleeping in a handler. If it holds locks, probes that need them are now skipped. */
void tl_thread_allow_sleep(void);
/* Calls @sleep with interrupts on, while the thread is taking its locks. */
void tl_thread_pause(void (*sleep)(void));

/* budget.c calls these. A run may go on beyond its actions for as long as it has grace. */
void tl_thread_start_run(void);
bool tl_thread_has_grace(void);

/* Lets others have the CPU, if the locks that the thread holds allow. It may set a fault. */
void tl_thread_yield(struct tl_context *c, bool has_run_long);

/* Makes room for @count entries in c->walk_entries. */
bool tl_thread_reserve_walk(struct tl_context *c, size_t count);

/* Makes room for what is printed while the thread cannot sleep. */
void tl_thread_prepare_output(void);

/* These are the session thread's side of tl_record_open() and tl_record_close(). */
void *tl_thread_reserve_output(struct tl_context *c, size_t size);
void tl_thread_commit_output(char *end);

/* Hands over all that the thread has printed, waiting for the reader if need be. */
void tl_thread_flush(void);

/* Returns the stamp of output that the thread has not finished, or U64_MAX. */
u64 tl_thread_open_stamp(void);

void tl_thread_deinit(void);

#endif
