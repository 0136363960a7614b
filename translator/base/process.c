// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs other programs, and ends them when the translator is interrupted. */
#include "translator/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

/* Killed processes go at once, but a daemon such as a compiler's cache may have left the group. */
#define DYING_MILLISECONDS 2000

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

/* In a process group of its own, and with @kept open. Returns its pid, or -1 with errno set. */
static pid_t spawn(char *const *words, char *const *variables, const char *folder, const char *log,
		   int kept)
{
	posix_spawn_file_actions_t files;
	posix_spawnattr_t attributes;
	pid_t pid;
	int error;

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
	posix_spawn_file_actions_init(&files);
	posix_spawn_file_actions_adddup2(&files, kept, kept);
	posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
					 0600);
	posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
	posix_spawn_file_actions_addchdir_np(&files, folder);
	error = posix_spawnp(&pid, words[0], &files, &attributes, words, variables);
	posix_spawn_file_actions_destroy(&files);
	posix_spawnattr_destroy(&attributes);
	errno = error;
	return error ? -1 : pid;
}

/*
 * PR_SET_PDEATHSIG would reach make, and not its compilers. So they all inherit one end of a pipe,
 * the lifeline, and the kernel kills their group when the other end closes, which only we hold.
 */
static void tie_group(int their_end, pid_t group)
{
	fcntl(their_end, F_SETSIG, SIGKILL);
	fcntl(their_end, F_SETOWN, -group);
	fcntl(their_end, F_SETFL, O_ASYNC);
}

bool run_logged(struct compilation *cx, char *const *words, char *const *variables,
		const char *folder, const char *log)
{
	AUTO_CLOSE int our_end = -1;
	int status = -1, lifeline[2];
	pid_t pid;

	show_command(cx, words);
	if (postponed_signal || pipe2(lifeline, O_CLOEXEC))
		return false;
	our_end = lifeline[1];
	pid = spawn(words, variables, folder, log, lifeline[0]);
	if (pid > 0)
		tie_group(lifeline[0], pid);
	close(lifeline[0]);
	if (pid < 0)
		return false;
	running_group = pid;
	if (postponed_signal)
		kill(-pid, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
	running_group = 0;
	/* Until the last has gone, it may yet make a file in the folder that is to be removed. */
	if (postponed_signal)
		TEMP_FAILURE_RETRY(poll(&(struct pollfd){ .fd = our_end }, 1, DYING_MILLISECONDS));
	return status == 0;
}
