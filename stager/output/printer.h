/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns records into the script's output, and into messages on stderr. */
#ifndef TAPLINE_STAGER_OUTPUT_PRINTER_H
#define TAPLINE_STAGER_OUTPUT_PRINTER_H

#include "common/run_options.h"
#include "runtime/shared/format.h"
#include "stager/module/info.h"
#include "stager/output/bulk.h"
#include "stager/output/shell.h"
#include "stager/report/report.h"

struct loss_watch;
struct losses;
struct parsed_format;

struct printer {
	struct tl_sink sink;
	char buffer[64 * 1024];
	struct output output;
	struct bulk bulk; /* takes the place of output, if it has files */
	struct report report;
	struct shells shells;
	struct loss_watch *news; /* whose news goes between lines of the output; or NULL */
	uint32_t cpu; /* that the buffer's text is from */
	const struct output *failed; /* the first that could not be written, or NULL */
	bool script_failed;

	const struct module_info *info;
	const struct run_options *options;
	struct parsed_format *formats;
	char *last_warning;
	bool has_timing_title;
};

/* Opens the output. Reports failure, after which deinitialising is safe. */
bool printer_init(struct printer *printer, const struct module_info *info,
		  const struct run_options *options);
void printer_deinit(struct printer *printer);

/* Makes writing wait as it would for a full pipe, until it is undone. Any thread may call it. */
void hold_printers(bool is_held);

/* Returns false if @record is malformed. */
bool printer_print(struct printer *printer, const struct tl_record *record, uint32_t stream);
/* The run of a handler that is stamped @watermark may still add to its table. */
void printer_flush(struct printer *printer, uint64_t watermark);
/* Goes on in the next file, if the output is in files. */
void printer_switch_files(struct printer *printer);
/* Call this after the last record. Only the formats that are made of tables show losses. */
void printer_print_losses(struct printer *printer, const struct losses *losses);
/* Ends the output, and reports any failure to write it. */
bool printer_finish(struct printer *printer);

#endif
