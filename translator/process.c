// SPDX-License-Identifier: GPL-2.0-or-later
/* See process.h. */
#include "translator/process.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

static const int ending_signals[ENDING_SIGNAL_COUNT] = { SIGINT, SIGTERM, SIGHUP };
static struct ending_actions former_actions;
static volatile sig_atomic_t postponed_signal, running_group;

static sigset_t ending_set(void)
{
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < ENDING_SIGNAL_COUNT; i++)
		sigaddset(&set, ending_signals[i]);
	return set;
}

void catch_ending_signals(void (*handler)(int signal), struct ending_actions *former)
{
	const struct sigaction action = { .sa_handler = handler,
					  .sa_mask = ending_set(),
					  .sa_flags = SA_RESTART };

	for (size_t i = 0; i < ENDING_SIGNAL_COUNT; i++) {
		sigaction(ending_signals[i], NULL, &former->of[i]);
		if (former->of[i].sa_handler != SIG_IGN)
			sigaction(ending_signals[i], &action, NULL);
	}
}

void restore_ending_signals(const struct ending_actions *former)
{
	for (size_t i = 0; i < ENDING_SIGNAL_COUNT; i++)
		sigaction(ending_signals[i], &former->of[i], NULL);
}

sigset_t block_ending_signals(void)
{
	sigset_t set = ending_set(), former;

	sigprocmask(SIG_BLOCK, &set, &former);
	return former;
}

static void postpone(int signal)
{
	postponed_signal = signal;
	if (running_group)
		kill(-running_group, SIGKILL);
}

void postpone_signals(void)
{
	catch_ending_signals(postpone, &former_actions);
}

void resume_signals(void)
{
	restore_ending_signals(&former_actions);
	if (postponed_signal)
		raise(postponed_signal);
}

bool was_interrupted(void)
{
	return postponed_signal;
}

void show_command(const struct compilation *cx, char *const *words)
{
	if (cx->verbosity < 2)
		return;
	fputs("+", stderr);
	for (; *words; words++)
		fprintf(stderr, " %s", *words);
	fputc('\n', stderr);
}

bool run_logged(struct compilation *cx, char *const *words, const char *folder, const char *log)
{
	posix_spawn_file_actions_t files;
	posix_spawnattr_t attributes;
	int status = -1, error;
	pid_t pid;

	show_command(cx, words);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
					 0600);
	posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
	posix_spawn_file_actions_addchdir_np(&files, folder);
	error = postponed_signal ?
			EINTR :
			posix_spawnp(&pid, words[0], &files, &attributes, words, environ);
	posix_spawn_file_actions_destroy(&files);
	posix_spawnattr_destroy(&attributes);
	if (error)
		return false;
	running_group = pid;
	if (postponed_signal)
		kill(-pid, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
	running_group = 0;
	return status == 0;
}

static bool is_plain_path(const char *path)
{
	if (!path || path[0] != '/')
		return false;
	while (isalnum((unsigned char)*path) || (*path && strchr("/._-", *path)))
		path++;
	return !*path;
}

const char *make_scratch_folder(struct compilation *cx)
{
	const char *wanted = getenv("TMPDIR"), *parent = is_plain_path(wanted) ? wanted : "/tmp";
	char *folder = arena_printf(cx, "%s/tapline.XXXXXX", parent);

	if (mkdtemp(folder))
		return arena_adopt(cx, lrealpath(folder));
	report_error("cannot make a folder in %s: %m", parent);
	report_hint("set TMPDIR to a folder that you can write");
	return NULL;
}
