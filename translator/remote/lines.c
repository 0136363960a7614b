// SPDX-License-Identifier: GPL-2.0-or-later
/* Labels each line of output with its host. */
#include "translator/remote/lines.h"

#include <jansson.h>

#include "common/csv.h"
#include "common/file.h"

/* A script that never prints a newline must not fill our memory. */
#define LONGEST_HELD_LINE ((size_t)1 << 20)

typedef void line_writer(FILE *out, const struct host *host, const char *line, size_t size);

static void write_plainly(FILE *out, const struct host *host, const char *line, size_t size)
{
	fwrite(line, size, 1, out);
}

static void write_named(FILE *out, const struct host *host, const char *line, size_t size)
{
	fprintf(out, "%s: ", host->name);
	fwrite(line, size, 1, out);
}

static void write_numbered(FILE *out, const struct host *host, const char *line, size_t size)
{
	fprintf(out, "%zu: ", host->number);
	fwrite(line, size, 1, out);
}

/* The command of -c prints to the same place, and what it prints is left as it is. */
static void write_json(FILE *out, const struct host *host, const char *line, size_t size)
{
	json_t *row = json_loadb(line, size, 0, NULL), *name = json_string(host->name);
	AUTO_FREE char *quoted = json_dumps(name, JSON_ENCODE_ANY);

	if (json_object_size(row) && *line == '{' && quoted) {
		fprintf(out, "{\"%s\":%s,", json_object_get(row, "host") ? "remote_host" : "host",
			quoted);
		line++;
		size--;
	}
	fwrite(line, size, 1, out);
	json_decref(row);
	json_decref(name);
}

static void write_csv(FILE *out, const struct host *host, const char *line, size_t size)
{
	static const char heading[] = "table,";
	bool is_heading = size > strlen(heading) && !memcmp(line, heading, strlen(heading));

	csv_write_field(out, "", is_heading ? "host" : host->name);
	fputc(',', out);
	fwrite(line, size, 1, out);
}

/* The host becomes the root of its stacks. */
static void write_folded(FILE *out, const struct host *host, const char *line, size_t size)
{
	fprintf(out, "%s;", host->name);
	fwrite(line, size, 1, out);
}

/* The size of the first line, or 0 if more of it is to come. In CSV, quotes hide newlines. */
static size_t line_size(const char *text, size_t size, bool is_csv, bool is_last)
{
	bool is_quoted = false;

	for (size_t i = 0; i < size; i++) {
		is_quoted ^= is_csv && text[i] == '"';
		if (text[i] == '\n' && !is_quoted)
			return i + 1;
	}
	return is_last || size > LONGEST_HELD_LINE ? size : 0;
}

/* With no spool, it goes to stderr. */
static void pass_on(const struct host *host, struct incoming *from, struct spool *to,
		    line_writer *write_line, bool is_csv)
{
	AUTO_FREE char *text = NULL;
	size_t size, done = 0, length;
	FILE *out = open_text(&text, &size);

	while ((length = line_size(from->text + done, from->size - done, is_csv, from->fd < 0))) {
		write_line(out, host, from->text + done, length);
		done += length;
		if (from->text[done - 1] != '\n')
			fputc('\n', out);
	}
	fclose(out);
	incoming_consume(from, done);
	if (to)
		spool_write(to, text, size);
	else
		write_all(STDERR_FILENO, text, size);
}

static line_writer *writer_for(const struct options *options)
{
	if (options->remote.label == LABEL_NONE)
		return write_plainly;
	switch (options->run.is_detached ? FORMAT_TEXT : options->run.format) {
	case FORMAT_JSON:
		return write_json;
	case FORMAT_CSV:
		return write_csv;
	case FORMAT_FOLDED:
		return write_folded;
	default:
		return options->remote.label == LABEL_NAME ? write_named : write_numbered;
	}
}

void pass_on_output(struct host *host, struct spool *output)
{
	const struct options *options = host->options;

	if (options->remote.hosts[1] || options->remote.label != LABEL_NONE) {
		pass_on(host, &host->output, output, writer_for(options),
			options->run.format == FORMAT_CSV);
		return;
	}
	spool_write(output, host->output.text, host->output.size);
	incoming_consume(&host->output, host->output.size);
}

void pass_on_messages(struct host *host)
{
	pass_on(host, &host->messages, NULL, write_named, false);
}
