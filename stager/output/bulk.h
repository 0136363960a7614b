/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Output in a file for each CPU, as SystemTap 5's stap-merge reads it. A file is a run of packets:
 * four bytes of magic, a 32-bit sequence number that counts across the files from 1, a 32-bit
 * length, and that much text.
 */
#ifndef TAPLINE_STAGER_OUTPUT_BULK_H
#define TAPLINE_STAGER_OUTPUT_BULK_H

#include "common/run_options.h"

struct bulk {
	struct output *files;
	uint32_t file_count;
	uint32_t sequence;
};

/* Reports failure, after which deinitialising is safe. */
bool bulk_init(struct bulk *bulk, const struct run_options *options);
void bulk_deinit(struct bulk *bulk);

/* Returns the file that it wrote to. */
const struct output *bulk_write(struct bulk *bulk, uint32_t cpu, const char *text, size_t size);

#endif
