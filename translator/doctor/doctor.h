/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --doctor: what works on this machine, and how to mend what does not. It loads no module. */
#ifndef TAPLINE_DOCTOR_DOCTOR_H
#define TAPLINE_DOCTOR_DOCTOR_H

#include "translator/base/compilation.h"

/*
 * Whether scripts can run on cx->kernel; or, if that is neither the running one nor for --vm, be
 * built for it.
 */
bool examine_machine(struct compilation *cx);

#endif
