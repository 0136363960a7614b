/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns records into the script's output, and into messages on stderr. */
#ifndef TAPLINE_RUNTIME_STAGER_PRINTER_H
#define TAPLINE_RUNTIME_STAGER_PRINTER_H

#include "common/run_options.h"
#include "runtime/format/format.h"
#include "runtime/stager/info.h"

struct printer {
	struct tl_sink sink;
	char buffer[64 * 1024];
	int fd;
	int write_error; /* an errno; once it is set, output is discarded */
	bool script_failed;

	const struct module_info *info;
	const struct run_options *options;
	char **signatures; /* for each format: 'n' or 's' for each value that it takes */
	char *last_warning;
};

void printer_init(struct printer *printer, int fd, const struct module_info *info,
		  const struct run_options *options);
void printer_deinit(struct printer *printer);

/* False if @record is malformed. */
bool printer_print(struct printer *printer, const struct tl_record *record);
void printer_flush(struct printer *printer);

#endif
