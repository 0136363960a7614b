/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Parts of the runtime that do not build on a kernel: see runtime/kernel/optional.c. When kbuild
 * fails, each part is built alone, those that fail are switched off, and kbuild tries again.
 */
#ifndef TAPLINE_BUILD_OPTIONAL_PARTS_H
#define TAPLINE_BUILD_OPTIONAL_PARTS_H

#include "translator/build/build.h"
#include "translator/build/steps.h"

/* This file is in the build folder and in the cache. Each line defines a TL_WITHOUT_NAME. */
#define DISABLED_PARTS_FILE "disabled.h"

/* After a failure: switches off each part that does not build. */
void disable_broken_parts(const struct builder *builder);
disabled_part_list read_disabled_parts(const struct builder *builder);

/* Reports an error if the script cannot do without a disabled part, and then returns false. */
bool check_needed_parts(const struct builder *builder);
/* Warns of each disabled family that the script has probes of. */
void warn_of_disabled_families(const struct builder *builder);

#endif
