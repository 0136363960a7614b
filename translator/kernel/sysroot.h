/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --sysroot: the target's files, in a folder of this machine. */
#ifndef TAPLINE_KERNEL_SYSROOT_H
#define TAPLINE_KERNEL_SYSROOT_H

#include "translator/base/compilation.h"

/* The folder's own path, without links or a last slash; "" if there is no --sysroot. */
const char *sysroot_folder(struct compilation *cx);

/* What the target calls @path once its links are followed there. NULL if it has no such file. */
const char *sysroot_resolve(struct compilation *cx, const char *path);

/* Like sysroot_resolve(), for a program, which the target's PATH finds unless @name has a slash. */
const char *sysroot_find_program(struct compilation *cx, const char *name);

#endif
