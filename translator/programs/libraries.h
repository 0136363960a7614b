/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The libraries that a program has, or may load. */
#ifndef TAPLINE_PROGRAMS_LIBRARIES_H
#define TAPLINE_PROGRAMS_LIBRARIES_H

#include "translator/programs/program_files.h"

/*
 * Those that match @pattern, of the ones that @program is linked with or, if it is running, has
 * loaded. Failing that, those that dlopen() would find. If there are none, @problem says so.
 */
image_list find_libraries(const struct file_view *view, struct image *program, const char *pattern,
			  struct problem *problem);

#endif
