// SPDX-License-Identifier: GPL-2.0-or-later
/* See sleep.h. Both callbacks run on the only CPU that is online, with interrupts off. */
#include "sleep.h"
#include "compat/syscore.h"
#include "session.h"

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

void tl_sleep_init(void)
{
	tl_register_syscore(&sleep_callbacks);
	watches_sleep = true;
}

void tl_sleep_deinit(void)
{
	if (watches_sleep)
		tl_unregister_syscore(&sleep_callbacks);
	watches_sleep = false;
}
