// SPDX-License-Identifier: GPL-2.0-or-later
/* Forks background jobs, waits for them and ends them. */
#include "translator/base/job.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "translator/base/process.h"

/* These change only while the ending signals are blocked. */
static struct job *running_jobs;
static struct ending_actions former_actions;

static void ask_to_end(const struct job *job)
{
	kill(job->pid, SIGTERM);
	kill(job->pid, SIGCONT);
}

/* Whoever waits for the translator must find nothing left of its jobs. */
static void end_with_jobs(int signal)
{
	for (const struct job *job = running_jobs; job; job = job->next) {
		ask_to_end(job);
		waitpid(job->pid, NULL, 0);
	}
	restore_ending_signals(&former_actions);
	raise(signal);
}

static void fall_silent(void)
{
	int nothing = open("/dev/null", O_RDWR);

	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		dup2(nothing, fd);
}

static void become_job(pid_t parent, sigset_t mask)
{
	if (running_jobs)
		restore_ending_signals(&former_actions);
	running_jobs = NULL;
	signal(SIGTERM, SIG_DFL);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (getppid() != parent)
		_exit(EXIT_FAILURE);
	sigdelset(&mask, SIGTERM);
	sigprocmask(SIG_SETMASK, &mask, NULL);
}

bool job_start(struct job *job, struct compilation *cx, int (*work)(struct compilation *cx),
	       enum job_voice voice)
{
	sigset_t mask = block_ending_signals();
	pid_t parent = getpid(), pid;

	fflush(stdout);
	pid = fork();
	if (!pid) {
		if (voice == JOB_IS_SILENT)
			fall_silent();
		become_job(parent, mask);
		_exit(work(cx));
	}
	if (pid > 0) {
		if (!running_jobs)
			catch_ending_signals(end_with_jobs, &former_actions);
		*job = (struct job){ pid, running_jobs };
		running_jobs = job;
	}
	sigprocmask(SIG_SETMASK, &mask, NULL);
	return pid > 0;
}

int job_wait(struct job *job)
{
	struct job **link = &running_jobs;
	int status = 0;
	siginfo_t ended;
	sigset_t mask;

	if (!job->pid)
		return 0;
	/* Its pid must stay taken for as long as a signal's handler may use it. */
	TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)job->pid, &ended, WEXITED | WNOWAIT));
	mask = block_ending_signals();
	waitpid(job->pid, &status, 0);
	while (*link != job)
		link = &(*link)->next;
	*link = job->next;
	*job = (struct job){ 0 };
	if (!running_jobs)
		restore_ending_signals(&former_actions);
	sigprocmask(SIG_SETMASK, &mask, NULL);
	return status;
}

void job_cancel(struct job *job)
{
	if (job->pid)
		ask_to_end(job);
	job_wait(job);
}
