// SPDX-License-Identifier: GPL-2.0-or-later
/* Polls the module for its losses. The kernel only tallies some, so the module cannot wake us. */
#include "stager/losses/loss_watch.h"

#include <inttypes.h>
#include <sys/ioctl.h>
#include <syslog.h>

#include "common/file.h"
#include "stager/report/table.h"

/* A loss is told within ten seconds, with some to spare for a busy machine. */
#define LOOKING_SECONDS 2.0
#define QUIET_SECONDS 8.0

void loss_watch_init(struct loss_watch *watch, unsigned int abi_version)
{
	*watch = (struct loss_watch){
		.tally = loss_tally_create(),
		.is_live = abi_version > 1,
		.mutex = PTHREAD_MUTEX_INITIALIZER,
		.control = -1,
		.output_mutex = PTHREAD_MUTEX_INITIALIZER,
	};
	sem_init(&watch->stop, false, 0);
}

void loss_watch_deinit(struct loss_watch *watch)
{
	loss_tally_destroy(watch->tally);
}

struct losses loss_watch_totals(struct loss_watch *watch)
{
	struct tl_losses request = { .totals = (uintptr_t)watch->latest.counts,
				     .count = TL_LOSS_CAUSES };
	struct losses totals;

	pthread_mutex_lock(&watch->mutex);
	if (watch->is_live && watch->control >= 0)
		ioctl(watch->control, TL_IOCTL_LOSSES, &request);
	totals = watch->latest;
	pthread_mutex_unlock(&watch->mutex);
	for (size_t cause = 0; cause < LOSS_CAUSES; cause++)
		totals.counts[cause] += watch->tally->counts[cause];
	return totals;
}

/* Notes name files, whose names anyone may have chosen. */
static void write_new_notes(struct loss_watch *watch, FILE *out)
{
	while (watch->notes_told < watch->tally->note_count) {
		AUTO_FREE char *note = valid_text(watch->tally->notes[watch->notes_told++]);

		fprintf(out, "WARNING: %s\n", make_printable(note));
	}
}

/* Only a total starts with its number, so that programs can tell the two apart. */
static char *gather_news(struct loss_watch *watch)
{
	struct losses totals = loss_watch_totals(watch);
	size_t size;
	char *news;
	FILE *out = open_text(&news, &size);

	write_new_notes(watch, out);
	for (size_t cause = 0; cause < LOSS_CAUSES; cause++) {
		if (totals.counts[cause] == watch->told.counts[cause])
			continue;
		fprintf(out, "WARNING: so far, %" PRIu64 " %s\n", totals.counts[cause],
			loss_causes[cause].what);
		if (!watch->told.counts[cause])
			fprintf(out, "  hint: %s\n", loss_causes[cause].hint);
	}
	watch->told = totals;
	fclose(out);
	return news;
}

void loss_watch_hold_news(struct loss_watch *watch)
{
	if (watch->shares_output)
		pthread_mutex_lock(&watch->output_mutex);
}

void loss_watch_release_news(struct loss_watch *watch)
{
	if (watch->shares_output)
		pthread_mutex_unlock(&watch->output_mutex);
}

void loss_watch_write_news(struct loss_watch *watch)
{
	AUTO_FREE char *news = atomic_exchange(&watch->news, NULL);

	if (news)
		write_all(STDERR_FILENO, news, strlen(news));
}

static void log_news(const char *name, const char *news)
{
	AUTO_FREE char *lines = xstrdup(news);

	openlog("tapline-run", LOG_PID, LOG_DAEMON);
	for (char *rest = lines; rest && *rest;)
		syslog(LOG_WARNING, "%s: %s", name, strsep(&rest, "\n"));
}

/* Returns whether there was any news. */
static bool tell_news(struct loss_watch *watch)
{
	AUTO_FREE char *news = gather_news(watch);

	if (!*news)
		return false;
	if (watch->log_name)
		log_news(watch->log_name, news);
	watch->news = xstrdup(news);
	loss_watch_hold_news(watch);
	loss_watch_write_news(watch);
	loss_watch_release_news(watch);
	return true;
}

static void *watch_until_stopped(void *argument)
{
	struct loss_watch *watch = argument;
	bool has_told = false;

	while (!await_post(&watch->stop, has_told ? QUIET_SECONDS : LOOKING_SECONDS))
		has_told = tell_news(watch);
	return NULL;
}

bool loss_watch_start(struct loss_watch *watch, int control, int output, const char *log_name)
{
	watch->control = control;
	watch->log_name = log_name;
	watch->shares_output = have_same_file(output, STDERR_FILENO);
	if (start_thread(&watch->thread, watch_until_stopped, watch))
		return true;
	watch->control = -1;
	report_error("cannot start a thread: %m");
	return false;
}

void loss_watch_stop(struct loss_watch *watch, const struct tl_batch *last)
{
	if (watch->control < 0)
		return;
	sem_post(&watch->stop);
	pthread_join(watch->thread, NULL);
	loss_watch_totals(watch);
	pthread_mutex_lock(&watch->mutex);
	if (last && !last->header_size)
		losses_take_old(&watch->latest, (const struct tl_batch_v1 *)last);
	watch->control = -1;
	pthread_mutex_unlock(&watch->mutex);
}

void loss_watch_report_totals(struct loss_watch *watch)
{
	struct losses totals = loss_watch_totals(watch);

	write_new_notes(watch, stderr);
	for (size_t cause = 0; cause < LOSS_CAUSES; cause++) {
		if (!totals.counts[cause])
			continue;
		fprintf(stderr, "WARNING: %" PRIu64 " %s\n", totals.counts[cause],
			loss_causes[cause].what);
		report_hint("%s", loss_causes[cause].hint);
	}
}
