// SPDX-License-Identifier: GPL-2.0-or-later
/* Queues output for a thread to write. */
#include "common/spool.h"

#include <sys/stat.h>

#include "common/file.h"

#define HOLDING_BYTES ((size_t)256 << 10)
/* Each ssh connection can have 2 MB on its way. */
#define MOST_BYTES ((size_t)64 << 20)

static void enter_state(struct spool *spool, enum spool_state state)
{
	if (spool->state == state || spool->state == SPOOL_FAILED)
		return;
	spool->state = state;
	spool->listener(spool->source, state);
}

static void write_gathered(struct spool *spool)
{
	AUTO_FREE char *text = spool->text;
	size_t size = spool->size;

	spool->text = NULL;
	spool->size = 0;
	enter_state(spool, SPOOL_FLOWING);
	pthread_cond_broadcast(&spool->changed);
	pthread_mutex_unlock(&spool->mutex);
	output_write_text(spool->output, text, size);
	pthread_mutex_lock(&spool->mutex);
	if (spool->output->error)
		enter_state(spool, SPOOL_FAILED);
}

static void *write_until_finished(void *argument)
{
	struct spool *spool = argument;

	pthread_mutex_lock(&spool->mutex);
	while (spool->size || !spool->is_finishing) {
		if (spool->size)
			write_gathered(spool);
		else
			pthread_cond_wait(&spool->changed, &spool->mutex);
	}
	pthread_mutex_unlock(&spool->mutex);
	return NULL;
}

/* A file has no reader to wait for. If messages go the same way, they must keep their place. */
void spool_start(struct spool *spool, struct output *output, spool_listener *listener, void *source)
{
	struct stat status;

	*spool = (struct spool){ .output = output,
				 .listener = listener,
				 .source = source,
				 .mutex = PTHREAD_MUTEX_INITIALIZER,
				 .changed = PTHREAD_COND_INITIALIZER };
	spool->has_thread = !fstat(output->fd, &status) && !S_ISREG(status.st_mode) &&
			    !have_same_file(output->fd, STDERR_FILENO) &&
			    start_thread(&spool->thread, write_until_finished, spool);
}

void spool_write(struct spool *spool, const char *text, size_t size)
{
	if (!size)
		return;
	if (!spool->has_thread) {
		output_write_text(spool->output, text, size);
		if (spool->output->error)
			enter_state(spool, SPOOL_FAILED);
		return;
	}
	pthread_mutex_lock(&spool->mutex);
	while (spool->size >= MOST_BYTES)
		pthread_cond_wait(&spool->changed, &spool->mutex);
	spool->text = xrealloc(spool->text, spool->size + size);
	memcpy(spool->text + spool->size, text, size);
	spool->size += size;
	if (spool->size >= HOLDING_BYTES)
		enter_state(spool, SPOOL_HELD);
	pthread_cond_broadcast(&spool->changed);
	pthread_mutex_unlock(&spool->mutex);
}

void spool_finish(struct spool *spool)
{
	if (!spool->has_thread)
		return;
	pthread_mutex_lock(&spool->mutex);
	spool->is_finishing = true;
	pthread_cond_broadcast(&spool->changed);
	pthread_mutex_unlock(&spool->mutex);
	pthread_join(spool->thread, NULL);
}
