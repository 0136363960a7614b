// SPDX-License-Identifier: GPL-2.0-or-later
/* Decodes each type of record, and formats it or passes it on. */
#include "stager/output/printer.h"

#include <inttypes.h>

#include "stager/losses/loss_watch.h"
#include "stager/output/advice.h"

struct parsed_format {
	struct tl_piece *pieces;
	size_t count;
	char *signature; /* 'n' or 's' for each value that it takes */
};

static struct {
	pthread_mutex_t mutex;
	pthread_cond_t released;
	atomic_bool is_held;
} hold = { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER };

void hold_printers(bool is_held)
{
	pthread_mutex_lock(&hold.mutex);
	hold.is_held = is_held;
	pthread_cond_broadcast(&hold.released);
	pthread_mutex_unlock(&hold.mutex);
}

static void await_release(void)
{
	pthread_mutex_lock(&hold.mutex);
	while (hold.is_held)
		pthread_cond_wait(&hold.released, &hold.mutex);
	pthread_mutex_unlock(&hold.mutex);
}

/* A slow reader can take far longer over one batch than news of a loss may wait. */
static void write_with_news(struct printer *printer, const char *text, size_t size)
{
	const char *newline = printer->news && printer->news->news ? memchr(text, '\n', size) :
								     NULL;
	size_t head = newline ? (size_t)(newline + 1 - text) : 0;

	if (head) {
		output_write_text(&printer->output, text, head);
		loss_watch_write_news(printer->news);
	}
	output_write_text(&printer->output, text + head, size - head);
}

static ssize_t write_out(void *argument, const char *text, size_t size)
{
	struct printer *printer = argument;
	const struct output *output = &printer->output;

	if (hold.is_held && !printer->options->is_detached)
		await_release();
	if (printer->bulk.file_count)
		output = bulk_write(&printer->bulk, printer->cpu, text, size);
	else
		write_with_news(printer, text, size);
	if (output->error && !printer->failed)
		printer->failed = output;
	return (ssize_t)size;
}

static void write_buffer(struct printer *printer)
{
	size_t size = (size_t)(printer->sink.next - printer->buffer);

	printer->sink.next = printer->buffer;
	if (size && !report_add_text(&printer->report, printer->buffer, size))
		write_out(printer, printer->buffer, size);
}

void printer_flush(struct printer *printer, uint64_t watermark)
{
	write_buffer(printer);
	report_flush(&printer->report, watermark);
	if (printer->output.error && !printer->failed)
		printer->failed = &printer->output;
}

static void drain(struct tl_sink *sink)
{
	write_buffer((struct printer *)((char *)sink - offsetof(struct printer, sink)));
}

static char *format_signature(const char *format)
{
	char *signature = xcalloc(strlen(format) + 1, 1), *next = signature;
	struct tl_directive directive;

	while ((format = tl_next_conversion(format, &directive))) {
		if (directive.flags & TL_FLAG_WIDTH_VALUE)
			*next++ = 'n';
		if (directive.flags & TL_FLAG_PRECISION_VALUE)
			*next++ = 'n';
		*next++ = tl_conversion_takes_text(directive.conversion) ? 's' : 'n';
	}
	return signature;
}

static struct parsed_format parse_format(const char *format)
{
	struct parsed_format parsed = { .signature = format_signature(format) };

	while (format) {
		parsed.pieces =
			xrealloc(parsed.pieces, (parsed.count + 1) * sizeof(*parsed.pieces));
		format = tl_parse_piece(format, &parsed.pieces[parsed.count++]);
	}
	return parsed;
}

bool printer_init(struct printer *printer, const struct module_info *info,
		  const struct run_options *options)
{
	*printer = (struct printer){
		.sink = { printer->buffer, printer->buffer + sizeof(printer->buffer), drain },
		.output.fd = -1,
		.info = info,
		.options = options,
		.formats = xcalloc(info->formats.count, sizeof(*printer->formats)),
	};
	for (size_t i = 0; i < info->formats.count; i++)
		printer->formats[i] = parse_format(info->formats.items[i]);
	if (options->is_bulk ? !bulk_init(&printer->bulk, options) :
			       !run_options_open_output(options, &printer->output))
		return false;
	report_init(&printer->report, options->format, write_out, printer);
	return true;
}

void printer_print_losses(struct printer *printer, const struct losses *losses)
{
	for (size_t i = 0; i < LOSS_CAUSES; i++) {
		if (losses->counts[i])
			report_add_loss(&printer->report, loss_causes[i].name, losses->counts[i],
					loss_causes[i].what, loss_causes[i].hint);
	}
	report_write_losses(&printer->report);
}

bool printer_finish(struct printer *printer)
{
	report_deinit(&printer->report);
	return !printer->failed || output_check(printer->failed);
}

void printer_deinit(struct printer *printer)
{
	report_deinit(&printer->report);
	output_deinit(&printer->output);
	bulk_deinit(&printer->bulk);
	shells_deinit(&printer->shells);
	for (size_t i = 0; i < printer->info->formats.count; i++) {
		free(printer->formats[i].pieces);
		free(printer->formats[i].signature);
	}
	free(printer->formats);
	free(printer->last_warning);
}

/* The strings end in NUL, and point into @record. */
static bool decode(const struct tl_record *record, const char *signature,
		   struct tl_value values[TL_MAX_FORMAT_VALUES])
{
	const char *next = (const char *)(record + 1), *end = (const char *)record + record->size;

	for (size_t i = 0; signature[i]; i++) {
		if (next == end || i == TL_MAX_FORMAT_VALUES)
			return false;
		values[i].number = *(const s64 *)next;
		next += sizeof(s64);
		if (signature[i] != 's')
			continue;
		if (values[i].length >= (size_t)(end - next) || next[values[i].length])
			return false;
		values[i].text = next;
		next += tl_padded_length(values[i].length);
	}
	return next == end;
}

static bool print_formatted(struct printer *printer, const struct tl_record *record,
			    const struct parsed_format *format)
{
	struct tl_value values[TL_MAX_FORMAT_VALUES];

	if (!decode(record, format->signature, values))
		return false;
	tl_format_pieces(&printer->sink, format->pieces, format->count, values);
	return true;
}

static bool print_text(struct printer *printer, const struct tl_record *record)
{
	struct tl_value values[TL_MAX_FORMAT_VALUES];

	if (!decode(record, "s", values))
		return false;
	tl_sink_write(&printer->sink, values[0].text, values[0].length);
	return true;
}

static bool print_histogram(struct printer *printer, const struct tl_record *record)
{
	const struct tl_histogram *shape = (const struct tl_histogram *)(record + 1);
	size_t size = record->size - sizeof(*record);

	if (size < sizeof(*shape) || shape->buckets < 3 || !shape->width ||
	    (!shape->step && shape->buckets != TL_LOG_BUCKETS) ||
	    size - sizeof(*shape) != shape->buckets * sizeof(s64))
		return false;
	tl_format_histogram(&printer->sink, shape, (const s64 *)(shape + 1));
	return true;
}

static int length_without_newline(const struct tl_value *message)
{
	return (int)message->length -
	       (message->length && message->text[message->length - 1] == '\n');
}

static bool print_warning(struct printer *printer, const struct tl_record *record)
{
	struct tl_value values[TL_MAX_FORMAT_VALUES];

	if (!decode(record, "s", values))
		return false;
	if (printer->options->no_warnings ||
	    (printer->last_warning && streq(printer->last_warning, values[0].text)))
		return true;
	fprintf(stderr, "WARNING: %.*s\n", length_without_newline(&values[0]), values[0].text);
	free(printer->last_warning);
	printer->last_warning = xstrdup(values[0].text);
	return true;
}

static bool print_error(struct printer *printer, const struct tl_record *record)
{
	struct tl_value values[TL_MAX_FORMAT_VALUES];
	const struct info_list *locations = &printer->info->locations;
	const char *location, *excerpt;

	if (!decode(record, "nnss", values) || (uint64_t)values[1].number > locations->count)
		return false;
	printer->script_failed = true;
	fprintf(stderr, "ERROR: %.*s\n", length_without_newline(&values[2]), values[2].text);
	if (values[1].number) {
		location = locations->items[values[1].number - 1];
		excerpt = strchrnul(location, '\n');
		fprintf(stderr, "  at %.*s, in probe %s%s", (int)(excerpt - location), location,
			values[3].text, excerpt);
	} else if (values[3].length) {
		fprintf(stderr, "  in probe %s\n", values[3].text);
	}
	advise_on_fault(values[0].number);
	return true;
}

static bool print_refusal(struct printer *printer, const struct tl_record *record)
{
	struct tl_value values[TL_MAX_FORMAT_VALUES];
	const char *reason;
	bool is_explained;

	if (!decode(record, "nnsss", values))
		return false;
	is_explained = values[3].length;
	reason = is_explained ? values[3].text : refusal_reason((int)values[0].number);
	if (values[1].number == TL_REFUSAL_LATE) {
		report_warning("the kernel refuses a probe at %s: %s", values[2].text, reason);
		if (is_explained)
			report_hint("%s", values[4].text);
	} else if (values[1].number) {
		printer->script_failed = true;
		report_error("the kernel refuses a probe at %s: %s", values[2].text, reason);
		report_hint("%s, or add ? to make the point optional",
			    is_explained ? values[4].text : refusal_remedy((int)values[0].number));
	} else if (printer->options->verbosity) {
		report_progress("not probing %s: %s", values[2].text, reason);
	}
	return true;
}

static bool print_timing(struct printer *printer, const struct tl_record *record)
{
	struct tl_value values[TL_MAX_FORMAT_VALUES];
	AUTO_FREE char *text = NULL;
	const char *location, *point;

	if (!decode(record, "nsnnnnn", values) ||
	    (uint64_t)values[0].number >= printer->info->points.count)
		return false;
	location = printer->info->points.items[values[0].number];
	point = strchrnul(location, '\n');
	text = text_printf("%s%s, (%.*s), hits: %" PRId64 ", cycles: %" PRId64 "min/%" PRId64
			   "avg/%" PRId64 "max, variance: %" PRId64 ", from: %s, index: %" PRId64
			   "\n",
			   printer->has_timing_title ? "" : "----- probe hit report: \n",
			   values[1].text, (int)(point - location), location, values[2].number,
			   values[3].number, values[4].number, values[5].number, values[6].number,
			   point + (*point != '\0'), values[0].number);
	tl_sink_write(&printer->sink, text, strlen(text));
	printer->has_timing_title = true;
	return true;
}

static bool print_cell(struct printer *printer, const struct tl_record *record)
{
	struct tl_value values[TL_MAX_FORMAT_VALUES];

	write_buffer(printer);
	return decode(record, "nnnss", values) &&
	       report_add_cell(&printer->report, record->stamp, values);
}

static bool run_command(struct printer *printer, const struct tl_record *record)
{
	struct tl_value values[TL_MAX_FORMAT_VALUES];

	if (!decode(record, "s", values))
		return false;
	shells_start(&printer->shells, values[0].text);
	return true;
}

/* An HTML page cannot be cut into pieces. */
void printer_switch_files(struct printer *printer)
{
	if (printer->options->format != FORMAT_HTML)
		output_switch(&printer->output);
	for (uint32_t i = 0; i < printer->bulk.file_count; i++)
		output_switch(&printer->bulk.files[i]);
}

bool printer_print(struct printer *printer, const struct tl_record *record, uint32_t stream)
{
	uint32_t cpu = stream == TL_THREAD_STREAM ? 0 : stream - 1;

	if (printer->bulk.file_count && cpu != printer->cpu)
		printer_flush(printer, UINT64_MAX);
	printer->cpu = cpu;
	if (record->type >= TL_RECORD_FORMAT) {
		size_t number = record->type - TL_RECORD_FORMAT;

		return number < printer->info->formats.count &&
		       print_formatted(printer, record, &printer->formats[number]);
	}
	if (record->type == TL_RECORD_HISTOGRAM)
		return print_histogram(printer, record);
	if (record->type == TL_RECORD_TEXT)
		return print_text(printer, record);
	if (record->type == TL_RECORD_CELL)
		return print_cell(printer, record);
	if (record->type == TL_RECORD_TIMING)
		return print_timing(printer, record);
	/* Messages keep their place among the output when both go to one terminal. */
	printer_flush(printer, UINT64_MAX);
	switch (record->type) {
	case TL_RECORD_WARNING:
		return print_warning(printer, record);
	case TL_RECORD_ERROR:
		return print_error(printer, record);
	case TL_RECORD_REFUSAL:
		return print_refusal(printer, record);
	case TL_RECORD_COMMAND:
		return run_command(printer, record);
	case TL_RECORD_SWITCH:
		printer_switch_files(printer);
		return true;
	default:
		return false;
	}
}
