// SPDX-License-Identifier: GPL-2.0-or-later
/* Starts the commands of system(), and reaps them. */
#include "stager/output/shell.h"

#include <paths.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

/* A probe can ask for commands far faster than they end. */
#define MOST_SHELLS 1024

void shells_reap(struct shells *shells)
{
	size_t kept = 0;

	for (size_t i = 0; i < shells->count; i++) {
		if (!waitpid(shells->running[i], NULL, WNOHANG))
			shells->running[kept++] = shells->running[i];
	}
	shells->count = kept;
}

void shells_start(struct shells *shells, const char *command)
{
	const char *words[] = { "sh", "-c", "--", command, NULL };
	posix_spawnattr_t attributes;
	sigset_t ignored_here;
	int err;

	if (shells->count == MOST_SHELLS)
		shells_reap(shells);
	if (shells->count == MOST_SHELLS) {
		report_warning("system() did not run '%s': %d of its commands are still running",
			       command, MOST_SHELLS);
		report_hint("call it less often, or end a long command with &");
		return;
	}
	if (!shells->running)
		shells->running = xcalloc(MOST_SHELLS, sizeof(*shells->running));
	sigemptyset(&ignored_here);
	sigaddset(&ignored_here, SIGPIPE);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigdefault(&attributes, &ignored_here);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
	err = posix_spawn(&shells->running[shells->count], _PATH_BSHELL, NULL, &attributes,
			  (char **)words, environ);
	posix_spawnattr_destroy(&attributes);
	if (err)
		report_warning("system() cannot run '%s': %s", command, strerror(err));
	else
		shells->count++;
}

void shells_deinit(struct shells *shells)
{
	free(shells->running);
}
