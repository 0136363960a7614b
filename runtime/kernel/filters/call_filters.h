/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Sites in code that count only for some calls.
 *
 * A .callee site counts when the stack starts with the right return addresses.
 *
 * The compiler can split a function into its first tests and a .part, and inline the first into
 * some callers. So a call comes to the part either through the function's entry, where it has been
 * counted, or straight from a caller. It has come through the entry if it returns into the
 * function, or if the entry saw a call with the same frame and return address, which then jumped.
 */
#ifndef TAPLINE_KERNEL_FILTERS_CALL_FILTERS_H
#define TAPLINE_KERNEL_FILTERS_CALL_FILTERS_H

#include "runtime/kernel/base/program.h"

struct pt_regs;

/* Call this at the entry of a function whose return is probed. It says if the return is wanted. */
bool tl_filter_admits_call(const struct tl_site *const *returns, struct pt_regs *regs);
/* Call this in a uprobe, for any site that has a filter. A return is judged at its entry. */
bool tl_filter_admits_user(const struct tl_site *site, struct pt_regs *regs);

/* The handler of a site with TL_SITE_FILTERED. It runs the probe's handler if the call counts. */
void tl_run_filtered(struct tl_context *c);

#endif
