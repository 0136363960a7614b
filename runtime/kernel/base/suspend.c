// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Pauses the session around a suspend. Both callbacks run on the only online CPU, with interrupts
 * off.
 */
#include "runtime/kernel/base/suspend.h"
#include "runtime/kernel/base/state.h"
#include "runtime/kernel/compat/syscore.h"

bool tl_is_asleep __read_mostly;
static bool watches_sleep;

static int fall_asleep(TL_SYSCORE_PARAMETERS)
{
	WRITE_ONCE(tl_is_asleep, cmpxchg(&tl_state, TL_RUNNING, TL_STARTING) == TL_RUNNING);
	return 0;
}

static void wake_from_sleep(TL_SYSCORE_PARAMETERS)
{
	if (tl_is_asleep)
		cmpxchg(&tl_state, TL_STARTING, TL_RUNNING);
	WRITE_ONCE(tl_is_asleep, false);
}

TL_DEFINE_SYSCORE(sleep_callbacks, .suspend = fall_asleep, .resume = wake_from_sleep);

int tl_suspend_init(void)
{
	tl_register_syscore(&sleep_callbacks);
	watches_sleep = true;
	return 0;
}

void tl_suspend_deinit(void)
{
	if (watches_sleep)
		tl_unregister_syscore(&sleep_callbacks);
	watches_sleep = false;
}
