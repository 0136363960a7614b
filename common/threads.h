/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Threads that work beside the main one, which alone takes signals. */
#ifndef TAPLINE_COMMON_THREADS_H
#define TAPLINE_COMMON_THREADS_H

#include <pthread.h>
#include <semaphore.h>

#include "common/base.h"

/* False, with errno set, on failure. */
bool start_thread(pthread_t *thread, void *(*work)(void *argument), void *argument);

/* False if the time passes first. */
bool await_post(sem_t *semaphore, double seconds);

/* Calls that the signal interrupts are made again. */
void handle_signal(int signal, void (*handler)(int signal));
/* Like handle_signal(), unless the signal is being ignored, as SIGHUP is under nohup. */
void handle_unless_ignored(int signal, void (*handler)(int signal));
/* For a process that relays a run: the signals that end one go to @handler, and SIGPIPE nowhere. */
void relay_ending_signals(void (*handler)(int signal));

#endif
