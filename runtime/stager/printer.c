// SPDX-License-Identifier: GPL-2.0-or-later
/* See printer.h. */
#include "runtime/stager/printer.h"

#include <errno.h>

#include "common/file.h"
#include "runtime/stager/advice.h"

void printer_flush(struct printer *printer)
{
	size_t size = (size_t)(printer->sink.next - printer->buffer);

	if (!printer->write_error && !write_all(printer->fd, printer->buffer, size))
		printer->write_error = errno;
	printer->sink.next = printer->buffer;
}

static void drain(struct tl_sink *sink)
{
	printer_flush((struct printer *)((char *)sink - offsetof(struct printer, sink)));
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

void printer_init(struct printer *printer, int fd, const struct module_info *info,
		  const struct run_options *options)
{
	*printer = (struct printer){
		.sink = { printer->buffer, printer->buffer + sizeof(printer->buffer), drain },
		.fd = fd,
		.info = info,
		.options = options,
		.signatures = xcalloc(info->formats.count + 1, sizeof(*printer->signatures)),
	};
	for (size_t i = 0; i < info->formats.count; i++)
		printer->signatures[i] = format_signature(info->formats.items[i]);
}

void printer_deinit(struct printer *printer)
{
	freeargv(printer->signatures);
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
	const struct info_list *places = &printer->info->places;
	const char *place, *excerpt;

	if (!decode(record, "nnss", values) || (uint64_t)values[1].number > places->count)
		return false;
	printer->script_failed = true;
	fprintf(stderr, "ERROR: %.*s\n", length_without_newline(&values[2]), values[2].text);
	if (values[1].number) {
		place = places->items[values[1].number - 1];
		excerpt = strchrnul(place, '\n');
		fprintf(stderr, "  at %.*s, in probe %s%s", (int)(excerpt - place), place,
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

	if (!decode(record, "nns", values))
		return false;
	if (values[1].number) {
		printer->script_failed = true;
		report_error("the kernel refuses a probe at %s: %s", values[2].text,
			     refusal_reason((int)values[0].number));
		report_hint("probe a caller or another line, or add ? to make the point optional");
	} else if (printer->options->verbosity) {
		report_progress("not probing %s: %s", values[2].text,
				refusal_reason((int)values[0].number));
	}
	return true;
}

bool printer_print(struct printer *printer, const struct tl_record *record)
{
	if (record->type >= TL_RECORD_FORMAT) {
		struct tl_value values[TL_MAX_FORMAT_VALUES];
		size_t number = record->type - TL_RECORD_FORMAT;

		if (number >= printer->info->formats.count ||
		    !decode(record, printer->signatures[number], values))
			return false;
		tl_format(&printer->sink, printer->info->formats.items[number], values);
		return true;
	}
	if (record->type == TL_RECORD_HISTOGRAM)
		return print_histogram(printer, record);
	/* Messages keep their place among the output when both go to one terminal. */
	printer_flush(printer);
	switch (record->type) {
	case TL_RECORD_WARNING:
		return print_warning(printer, record);
	case TL_RECORD_ERROR:
		return print_error(printer, record);
	case TL_RECORD_REFUSAL:
		return print_refusal(printer, record);
	default:
		return false;
	}
}
