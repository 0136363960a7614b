// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The families that a kernel can break and Tapline can do without. For one that does not build, the
 * translator defines TL_WITHOUT_NAME as the reason, which each of its sites is then refused with.
 * user_code.c is always there, since stacks use its breakpoints, and sees to this itself.
 */
#include "../clocks/calibration.h"
#include "../session.h"

#define TL_DEFINE_ABSENT_PROVIDER(name) TL_DEFINE_PROVIDER(name) = { .absence = TL_WITHOUT_##name }

#ifdef TL_WITHOUT_kernel_code
TL_DEFINE_ABSENT_PROVIDER(kernel_code);

void tl_calibrate_kernel_code(void)
{
}

void tl_calibration_serve(void)
{
}

void tl_calibration_deinit(void)
{
}
#else
#include "ftrace.c"
#include "kernel_calibration.c"
#include "kernel_code.c"
#include "kprobe_hooks.c"
#include "live_patches.c"
#include "optimiser.c"
#include "returns.c"
#include "x86_nesting.c"
#endif

#ifdef TL_WITHOUT_netfilter
TL_DEFINE_ABSENT_PROVIDER(netfilter);
#else
#include "netfilter.c"
#endif

#ifdef TL_WITHOUT_perf
TL_DEFINE_ABSENT_PROVIDER(perf);
#else
#include "perf.c"
#endif

#ifdef TL_WITHOUT_process
TL_DEFINE_ABSENT_PROVIDER(process);
#else
#include "process.c"
#endif

#ifdef TL_WITHOUT_syscall
TL_DEFINE_ABSENT_PROVIDER(syscall);
#else
#include "syscall.c"
#endif

#ifdef TL_WITHOUT_tracepoint
TL_DEFINE_ABSENT_PROVIDER(tracepoint);
#else
#include "tracepoint.c"
#endif
