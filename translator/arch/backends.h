/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The architectures that scripts can be built for. */
#ifndef TAPLINE_ARCH_BACKENDS_H
#define TAPLINE_ARCH_BACKENDS_H

#include "translator/base/backend.h"

/* @name is as uname -m prints it. Returns NULL if there is no such backend. */
const struct backend *find_backend(const char *name);
/* Returns the backend for the machine that this program runs on. */
const struct backend *native_backend(void);

#endif
