/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The locks on globals. They are our own because a handler may interrupt any code, the kernel's
 * locking included, and must be able to give up. A handler takes all its locks at its start, in
 * one order, with interrupts off.
 */
#ifndef TAPLINE_LOCK_H
#define TAPLINE_LOCK_H

#include "context.h"

enum tl_lock_state {
	TL_UNLOCKED,
	TL_LOCKED_BY_PROBE,
	TL_LOCKED_BY_THREAD,
};

struct tl_lock {
	u16 state;
	u16 waiters; /* a newcomer waits too, or one busy CPU could keep the lock from all others */
};

tl_inline bool tl_trylock(const struct tl_context *c, struct tl_lock *lock)
{
	u16 expected = TL_UNLOCKED;

	return __atomic_compare_exchange_n(&lock->state, &expected, c->lock_mark, false,
					   __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

bool tl_lock_contended(struct tl_context *c, struct tl_lock *lock);

/* False means that the handler must not run. The loss has been counted. */
tl_inline bool tl_lock(struct tl_context *c, struct tl_lock *lock)
{
	return tl_likely(!__atomic_load_n(&lock->waiters, __ATOMIC_RELAXED) &&
			 tl_trylock(c, lock)) ||
	       tl_lock_contended(c, lock);
}

tl_inline void tl_unlock(struct tl_lock *lock)
{
	__atomic_store_n(&lock->state, TL_UNLOCKED, __ATOMIC_RELEASE);
}

/* The session thread brackets its locking with these. */
void tl_thread_hold(struct tl_context *c);
void tl_thread_release(struct tl_context *c);

#endif
