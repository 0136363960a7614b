// SPDX-License-Identifier: GPL-2.0-or-later
/* Forks and holds the command of -c, and ends its tree of processes afterwards. */
#include "stager/session/child.h"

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

struct process_entry {
	pid_t process, parent;
};

/* Not every kernel has /proc/PID/task/TID/children. A name can hold anything, so go by its end. */
static struct process_entry *list_processes(size_t *count)
{
	AUTO_WORDS char **paths = find_files("/proc", "[0-9]*/stat");
	struct process_entry *processes = NULL;

	*count = 0;
	for (char **path = paths; *path; path++) {
		AUTO_FREE char *line = read_file(*path, NULL);
		const char *state = line ? strrchr(line, ')') : NULL;

		if (state)
			APPEND(processes, *count,
			       ((struct process_entry){
				       .process = (pid_t)strtol(line, NULL, 10),
				       .parent = (pid_t)strtol(state + strlen(") S"), NULL, 10) }));
	}
	return processes;
}

static void terminate_listed(pid_t pid, struct process_entry *processes, size_t count)
{
	kill(pid, SIGTERM);
	for (size_t i = 0; i < count; i++) {
		if (processes[i].parent != pid)
			continue;
		/* The list is not of one moment, so a reused pid could make a loop of it. */
		processes[i].parent = 0;
		terminate_listed(processes[i].process, processes, count);
	}
}

/* The processes are listed first, since the children of one that has gone get another parent. */
static void terminate_tree(pid_t pid)
{
	size_t count;
	AUTO_FREE struct process_entry *processes = list_processes(&count);

	terminate_listed(pid, processes, count);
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
