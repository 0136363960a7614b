/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where Tapline's own files are, whether it is installed or in its build folder. Callers free
 * what is not const.
 */
#ifndef TAPLINE_BASE_PATHS_H
#define TAPLINE_BASE_PATHS_H

#include "common/base.h"

/* "tapsets", "examples" or "runtime". */
char *data_path(const char *name);

char *stager_path(void);
char *guest_init_path(void);

/* None of these need exist. A usual place is passed over if it is exposed: see exposure.h. */
const char *site_tapsets_folder(void);
char *user_tapsets_folder(void);
char *fetched_kernels_folder(void);
/* So is TAPLINE_CACHE, with a warning. */
char *choose_cache_folder(void);

/* Debuginfo says where probes go, so libdw's downloads are moved if their place is exposed. */
void protect_debuginfod_cache(void);

#endif
