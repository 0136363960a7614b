// SPDX-License-Identifier: GPL-2.0-or-later
/* Starts threads with signals blocked, and sets up the main thread's handlers. */
#include "common/threads.h"

#include <errno.h>
#include <signal.h>
#include <time.h>

bool start_thread(pthread_t *thread, void *(*work)(void *argument), void *argument)
{
	pthread_attr_t attributes;
	sigset_t all;
	int error;

	sigfillset(&all);
	pthread_attr_init(&attributes);
	pthread_attr_setsigmask_np(&attributes, &all);
	error = pthread_create(thread, &attributes, work, argument);
	pthread_attr_destroy(&attributes);
	errno = error;
	return !error;
}

bool await_post(sem_t *semaphore, double seconds)
{
	double end = monotonic_seconds() + seconds;
	struct timespec deadline = { (time_t)end, (long)((end - (double)(time_t)end) * 1e9) };

	return !TEMP_FAILURE_RETRY(sem_clockwait(semaphore, CLOCK_MONOTONIC, &deadline));
}

void handle_signal(int signal, void (*handler)(int signal))
{
	const struct sigaction action = { .sa_handler = handler, .sa_flags = SA_RESTART };

	sigaction(signal, &action, NULL);
}

void handle_unless_ignored(int signal, void (*handler)(int signal))
{
	struct sigaction inherited;

	if (!sigaction(signal, NULL, &inherited) && inherited.sa_handler != SIG_IGN)
		handle_signal(signal, handler);
}

void relay_ending_signals(void (*handler)(int signal))
{
	handle_signal(SIGINT, handler);
	handle_signal(SIGTERM, handler);
	handle_unless_ignored(SIGHUP, handler);
	handle_signal(SIGPIPE, SIG_IGN);
}
