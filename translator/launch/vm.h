/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a command in a throwaway virtual machine that boots cx->kernel and sees the host's files. */
#ifndef TAPLINE_LAUNCH_VM_H
#define TAPLINE_LAUNCH_VM_H

#include "common/output.h"
#include "translator/base/compilation.h"

/* Reports what is missing. */
bool vm_check(struct compilation *cx);

/*
 * What the command writes to descriptor GUEST_OUTPUT goes to @output. Returns its exit status, or
 * reports and returns -1 if the machine failed or its kernel complained.
 */
int vm_run(struct compilation *cx, char *const *command, struct output *output);

#endif
