/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Disarms probes whose conditions are false.
 *
 * A handler still tests its condition at each hit, so a gate only saves time. A gate is closed
 * while its condition is false. Once that has lasted for 100 ms, the gate is shut, and its probes
 * are disarmed. The delay is there because arming is slow and hits go unseen meanwhile, so a
 * condition that flickers should leave its probe armed. A condition that another probe's hit can
 * make true has no gate at all.
 */
#ifndef TAPLINE_KERNEL_ATTACH_GATES_H
#define TAPLINE_KERNEL_ATTACH_GATES_H

#include "runtime/kernel/core/context.h"

/* A handler that may change a condition calls this before it unlocks. */
void tl_gates_touch(void);

#ifndef TL_HEADERLESS
int tl_gates_init(void);

/* Waits for the worker, so that the providers can be disarmed. */
void tl_gates_stop(void);
void tl_gates_deinit(void);

/* Session thread. Returns the jiffies after which it must be called again, unless woken sooner. */
long tl_gates_serve(void);
/* Session thread, after a handler that someone waits for: arms what that has opened, and waits. */
void tl_gates_settle(void);

/*
 * Each takes a NULL-terminated list of sites. tl_gates_are_closed() says whether all their gates
 * are closed, and tl_gates_admit() whether any is not shut.
 */
bool tl_gates_are_closed(const struct tl_site *const *sites);
bool tl_gates_admit(const struct tl_site *const *sites);
#endif

#endif
