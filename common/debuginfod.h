/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Downloads from the servers of DEBUGINFOD_URLS, without waiting minutes for one that is silent. */
#ifndef TAPLINE_COMMON_DEBUGINFOD_H
#define TAPLINE_COMMON_DEBUGINFOD_H

#include "common/base.h"

struct download {
	const void *build_id;
	size_t id_size;
	bool shows_progress;
	bool is_patient; /* goes on waiting after its warning, for as long as the client would */
};

/*
 * The path of the debug file in the client's cache, which the caller frees; or NULL. If no server
 * has begun to answer within a few seconds, or DEBUGINFOD_TIMEOUT, it warns. After that only a
 * patient download asks again.
 */
char *download_debuginfo(const struct download *download);

#endif
