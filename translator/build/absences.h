/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Probe families that do not build on a kernel. When kbuild fails, each family that its errors
 * point to is switched off, and it tries again. The runtime then refuses that family's sites, and
 * says why.
 */
#ifndef TAPLINE_BUILD_ABSENCES_H
#define TAPLINE_BUILD_ABSENCES_H

#include "translator/build/build.h"
#include "translator/build/steps.h"

/* In the build folder, and in the kit: a definition of TL_WITHOUT_NAME on each line. */
#define ABSENCES_FILE "absences.h"

/* After a failure. False if the log points to no family that is still on. */
bool switch_off_broken_families(const struct builder *builder);

/* Of those in the build folder. */
absence_list read_absences(const struct builder *builder);
/* For each that the script uses. */
void warn_of_absences(const struct builder *builder);

#endif
