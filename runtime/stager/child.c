// SPDX-License-Identifier: GPL-2.0-or-later
/* See child.h. */
#include "runtime/stager/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

#include "common/command.h"
#include "common/file.h"

#define STATUS_CANNOT_RUN 127

static _Noreturn void run_when_released(int gate, char **words)
{
	char go;

	/* If the stager has gone, the gate closes with nothing in it. */
	if (TEMP_FAILURE_RETRY(read(gate, &go, 1)) != 1)
		_exit(0);
	execvp(words[0], words);
	report_error("cannot run %s: %m", words[0]);
	_exit(STATUS_CANNOT_RUN);
}

bool child_create(struct child *child, const char *command)
{
	AUTO_WORDS char **words = command_words(command);
	int ends[2];

	if (!words)
		return false;
	if (pipe2(ends, O_CLOEXEC) || (child->pid = fork()) < 0) {
		report_error("cannot start a process: %m");
		child->pid = 0;
		return false;
	}
	if (!child->pid) {
		close(ends[1]);
		run_when_released(ends[0], words);
	}
	close(ends[0]);
	child->gate = ends[1];
	return true;
}

void child_release(struct child *child)
{
	if (child->gate < 0)
		return;
	write_all(child->gate, "", 1);
	close(child->gate);
	child->gate = -1;
}

bool child_reap(struct child *child)
{
	if (!child->pid || waitpid(child->pid, &child->status, WNOHANG) != child->pid)
		return false;
	child->pid = 0;
	return true;
}

static void terminate_tree(pid_t pid)
{
	AUTO_FREE char *folder = text_printf("/proc/%d/task", pid);
	AUTO_WORDS char **paths = find_files(folder, "*/children");
	AUTO_WORDS char **lists = NULL;

	/* Read first: once the parent has gone, its children are no longer listed. */
	for (char **path = paths; *path; path++) {
		AUTO_FREE char *list = read_file(*path, NULL);

		add_word(&lists, "%s", list ? list : "");
	}
	kill(pid, SIGTERM);
	for (char **list = lists; list && *list; list++) {
		char *rest = *list;
		long descendant;

		while ((descendant = strtol(rest, &rest, 10)) > 0)
			terminate_tree((pid_t)descendant);
	}
}

void child_destroy(struct child *child)
{
	if (child->gate >= 0) {
		close(child->gate);
		if (child->pid)
			TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
	} else if (child->pid && !child_reap(child)) {
		terminate_tree(child->pid);
	}
}
