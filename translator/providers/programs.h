/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The program that a point's process component stands for. */
#ifndef TAPLINE_PROVIDERS_PROGRAMS_H
#define TAPLINE_PROVIDERS_PROGRAMS_H

#include "translator/providers/provider.h"

/* NULL, with the problem set, on failure. */
struct image *open_program(struct resolution *resolution);
/* What the target calls it. */
const char *program_name(const struct resolution *resolution, const struct image *image);
/* Among the files that the stager opens for the module. */
uint32_t program_number(struct resolution *resolution, const struct image *image);

#endif
