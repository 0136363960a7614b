/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The session's uprobes. The kernel runs several at one place in no useful order, so each place has
 * one, which may serve sites and the ends of calls at once. A record is never taken away before the
 * control file is closed, so finding one takes no lock. planting.h says which processes get them.
 */
#ifndef TAPLINE_KERNEL_UPROBES_BREAKPOINTS_H
#define TAPLINE_KERNEL_UPROBES_BREAKPOINTS_H

#include "runtime/kernel/arch/uprobes.h"
#include "runtime/kernel/attach/places.h"
#include "runtime/kernel/compat/uprobes.h"
#include "runtime/kernel/user/upcalls.h"

struct tl_breakpoint {
	struct tl_uprobe uprobe;
	const struct tl_site *const *plain; /* if running these sites is all that it does */
	const struct tl_site *lone; /* their tl_lone_site() */
	const struct tl_place *place; /* NULL if it has no sites */
	struct tl_exit exit; /* TL_EXIT_NONE unless a call can end here */
	s8 entry_distance; /* as an entry's displacement */
	bool is_entry; /* of code whose calls are followed */
	bool is_unwinder; /* the entry of a function that abandons calls */
	bool is_shared; /* some process has come to it by a tail call */
	bool is_in_calibration_loop; /* see calibration_loop.h, which the next is for too */
	u8 instruction; /* enum tl_user_instruction */
	bool is_armed;
	u32 epoch; /* rises whenever it is disarmed */
	atomic_t waiters; /* its handlers that are in tl_breakpoint_await() */

	struct file *file;
	struct inode *inode;
	u64 offset, semaphore;
	const struct tl_own_semaphore *own_semaphore; /* may be NULL */
	const struct task_struct *armer; /* while it is being registered */
	u8 code[TL_LONGEST_INSTRUCTION]; /* as the file has it */
	bool has_code; /* from when it is first armed */
	bool is_call;
	struct hlist_node hash_link;
	struct list_head link;

	/* See follow.c. The record for a file's offset 0 holds the upcall about its unwinders. */
	struct tl_query query;
	u32 following;
};

/* What the provider that owns the sites decides about a breakpoint. */
struct tl_breakpoint_ops {
	/* Serves a hit that has more to do than to run the breakpoint's plain sites. */
	void (*hit)(struct tl_breakpoint *breakpoint, struct pt_regs *regs);
	/* Whether it is wanted in @mm for @task, or for any task if that is NULL. */
	bool (*is_wanted_in)(const struct tl_breakpoint *breakpoint, struct task_struct *task,
			     const struct mm_struct *mm);
	/* Whether the sites of its file have put it in every process that is traced. */
	bool (*is_everywhere)(const struct tl_breakpoint *breakpoint);
};

/* Set before the first breakpoint is armed. */
extern const struct tl_breakpoint_ops *tl_breakpoint_ops;
extern struct list_head tl_breakpoints;
/* Over arming, disarming and all our own changes to code. It is taken before any mmap_lock. */
extern struct mutex tl_arming_mutex;

#define tl_for_each_breakpoint(breakpoint) \
	list_for_each_entry_lockless(breakpoint, &tl_breakpoints, link)

static inline bool tl_breakpoint_has_code(const struct tl_breakpoint *breakpoint)
{
	/* Pairs with read_instruction(). */
	return smp_load_acquire(&breakpoint->has_code);
}

/* NULL if there is none. @inode is only compared. */
struct tl_breakpoint *tl_find_breakpoint(const struct inode *inode, u64 offset);
/* May sleep. Finds or makes the record, which starts disarmed. NULL if there is no memory. */
struct tl_breakpoint *tl_breakpoint_at(struct file *file, struct inode *inode, u64 offset);
/* The same in the current process. NULL too for code that no uprobe can go in: a JIT's, or the
 * vDSO. */
struct tl_breakpoint *tl_breakpoint_at_address(unsigned long address);
/* These two give it its part in following calls. */
void tl_breakpoint_take_exit(struct tl_breakpoint *breakpoint, const struct tl_exit *exit);
void tl_breakpoint_take_unwinding(struct tl_breakpoint *breakpoint);
/* tl_await_reply(), for its handler. */
bool tl_breakpoint_await(struct tl_breakpoint *breakpoint, bool (*is_answered)(void *argument),
			 void *argument);

/* In its handler: waits for the tables of all the files that the current process has mapped. */
void tl_breakpoint_await_tables(struct tl_breakpoint *breakpoint);

/* None of the rest is for a uprobe's handler, which the kernel may be waiting for. */

/* Does nothing to one that is armed. Fails once the session has stopped. */
int tl_breakpoint_arm(struct tl_breakpoint *breakpoint);
/*
 * Has the kernel ask again which processes should have it. If one of its handlers is waiting for an
 * answer, that is finished later.
 */
int tl_breakpoint_replant(struct tl_breakpoint *breakpoint);
void tl_breakpoints_replant_shared(void);
/* Arms those that are wanted, and disarms the others. */
void tl_breakpoints_refresh(bool (*is_wanted)(const struct tl_breakpoint *breakpoint));

/* Has a worker take them out of the processes that have only inherited them. */
void tl_breakpoints_sweep_soon(void);

/* After tl_upcalls_release_threads(): disarms all for good, and waits for their handlers. */
void tl_breakpoints_stop(void);
void tl_breakpoints_deinit(void);

#endif
