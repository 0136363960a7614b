/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files and the processes that a point's process and library components stand for. */
#ifndef TAPLINE_PROVIDERS_PROGRAMS_H
#define TAPLINE_PROVIDERS_PROGRAMS_H

#include "translator/programs/program_files.h"
#include "translator/providers/provider.h"

/* A file that a point names, with the processes in which its probes count. */
struct binary {
	struct image *image; /* the program or the library */
	struct image *program; /* that the process must be running; NULL for any */
	pid_t pid; /* that it must have, or 0 */
	const struct probe_point *point; /* with the files' full names */
};

/* The program of a point that can have only one. NULL, with the problem set, on failure. */
struct image *open_program(struct resolution *resolution);
/*
 * Calls @resolve for each binary, with the binary's point. It sets the problem if it adds no
 * sites, and need not make that worth reading unless it @is_alone.
 */
void resolve_binaries(struct resolution *resolution,
		      void (*resolve)(struct resolution *resolution, const struct binary *binary,
				      bool is_alone));

struct tl_process_filter process_filter_of(struct resolution *resolution,
					   const struct binary *binary);

#define PROCESS_FORMS(FORMS) FORMS("process"), FORMS("process(S)"), FORMS("process(N)")
#define PROGRAM_FORMS(FORMS)                                                               \
	PROCESS_FORMS(FORMS), FORMS("process.library(S)"), FORMS("process(S).library(S)"), \
		FORMS("process(N).library(S)")

#endif
