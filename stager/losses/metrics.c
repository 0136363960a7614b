// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Rewrites the metrics file at intervals. Reading the script's metrics runs handlers, which may
 * wait for their output to be read, so this has its own thread.
 */
#include "stager/losses/metrics.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <sys/stat.h>

#include "common/file.h"
#include "common/threads.h"
#include "stager/report/table.h"

#define USUAL_SECONDS 5.0
#define LOSSES_METRIC "tapline_losses_total"

bool metrics_check(const struct run_options *options)
{
	AUTO_FREE char *path = options->metrics ? xstrdup(options->metrics) : NULL;

	if (!path || !access(dirname(path), W_OK | X_OK))
		return true;
	report_error("cannot write to %s: %m", options->metrics);
	report_hint("name a file in the folder of node_exporter's --collector.textfile.directory");
	return false;
}

/* The collector merges its folder's files, and refuses a series that two of them have. */
static char *label_for(const char *path)
{
	AUTO_FREE char *name = make_printable(valid_text(lbasename(path)));
	char *label = xcalloc(2, strlen(name) + 1), *next = label;

	for (const char *at = name; *at; at++) {
		if (strchr("\"\\", *at))
			*next++ = '\\';
		*next++ = *at;
	}
	return label;
}

/* A counter starts at 0, so that its first rise shows. One that is unknown is left out. */
static void write_losses(const struct metrics *metrics, FILE *out)
{
	AUTO_FREE char *label = label_for(metrics->options->metrics);
	struct losses totals = loss_watch_totals(metrics->losses);

	fputs("# HELP " LOSSES_METRIC " What a Tapline script has had to leave out, by cause.\n"
	      "# TYPE " LOSSES_METRIC " counter\n",
	      out);
	for (size_t i = metrics->losses->is_live ? 0 : TL_LOSS_CAUSES; i < FIRST_OLD_LOSS; i++)
		fprintf(out, LOSSES_METRIC "{file=\"%s\",cause=\"%s\"} %" PRIu64 "\n", label,
			loss_causes[i].name, totals.counts[i]);
}

/* The collector runs as a user of its own, whatever our umask. */
static bool publish(const struct metrics *metrics, const char *given, size_t given_size)
{
	AUTO_FREE char *text = NULL;
	size_t size;
	FILE *out = open_text(&text, &size);

	write_losses(metrics, out);
	fwrite(given, 1, given_size, out);
	fclose(out);
	return replace_file_as(metrics->options->metrics, fill_with_bytes,
			       &(struct file_bytes){ .data = text, .size = size }, 0644);
}

/* The collector refuses the whole of a file whose last line is unfinished. */
static size_t finish_last_line(struct metrics *metrics, char *text, size_t size)
{
	const char *newline = memrchr(text, '\n', size);

	if (size < TL_METRICS_BYTES) {
		if (size && text[size - 1] != '\n')
			text[size++] = '\n';
		return size;
	}
	if (!metrics->has_warned_of_size) {
		report_warning("the metrics fill their %d bytes, and any more are left out",
			       TL_METRICS_BYTES);
		report_hint("give fewer rows, or shorter labels");
	}
	metrics->has_warned_of_size = true;
	return newline ? (size_t)(newline + 1 - text) : 0;
}

static void refresh(struct metrics *metrics)
{
	const char *path = metrics->options->metrics;
	size_t size;
	AUTO_FREE char *text = read_file(metrics->source, &size);
	bool was_failing = metrics->is_failing;

	/* The session is ending. */
	if (!text)
		return;
	metrics->is_failing = !publish(metrics, text, finish_last_line(metrics, text, size));
	if (metrics->is_failing && !was_failing) {
		report_warning("cannot replace %s: %m", path);
		report_hint("its figures are out of date until there is room; the script goes on");
	}
}

static void *refresh_until_stopped(void *argument)
{
	struct metrics *metrics = argument;
	const char *interval = metrics->options->metrics_interval;

	do
		refresh(metrics);
	while (!await_post(&metrics->stop, interval ? strtod(interval, NULL) : USUAL_SECONDS));
	return NULL;
}

bool metrics_start(struct metrics *metrics, const struct run_options *options, const char *module,
		   struct loss_watch *losses)
{
	if (!options->metrics)
		return true;
	metrics->options = options;
	metrics->losses = losses;
	metrics->source = text_printf("/proc/" TL_PROCFS_FOLDER "/%s/" TL_METRICS_FILE, module);
	sem_init(&metrics->stop, false, 0);
	if (!file_exists(metrics->source)) {
		report_error("the script gives no metrics for --prometheus");
		report_hint("add a probe prometheus that sets $value, as the example callrate has");
	} else if (!start_thread(&metrics->thread, refresh_until_stopped, metrics)) {
		report_error("cannot start a thread: %m");
	} else {
		return true;
	}
	free(metrics->source);
	metrics->source = NULL;
	return false;
}

void metrics_stop(struct metrics *metrics)
{
	if (!metrics->source)
		return;
	sem_post(&metrics->stop);
	pthread_join(metrics->thread, NULL);
	unlink(metrics->options->metrics);
	free(metrics->source);
}
