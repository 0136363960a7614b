// SPDX-License-Identifier: GPL-2.0-or-later
/* See answerer.h. */
#include "runtime/stager/answerer.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "common/command.h"
#include "common/file.h"
#include "common/mappings.h"
#include "runtime/stager/debug_search.h"
#include "runtime/stager/parser.h"
#include "runtime/stager/sandbox/confinement.h"
#include "runtime/stager/sandbox/rights.h"

#define DYNAMIC_LINKER "/lib64/ld-linux-x86-64.so.2"

/* A file that has been too much for a parser, which is not to hold the others up again. */
struct failure {
	dev_t device;
	ino_t inode;
	struct timespec changed;
	u32 kind; /* of the question */
};

struct helper {
	const struct answerer *answerer;
	struct sandbox sandbox;
	struct failure *failures;
	size_t failure_count;
};

static void expect_file(const struct answerer *answerer, const char *path)
{
	AUTO_CLOSE int fd = path ? open_plain_file(ROOT_RIGHTS, AT_FDCWD, path, 0) : -1;

	if (fd >= 0)
		ioctl(answerer->control, TL_IOCTL_EXPECT, fd);
}

/* The session waits for the inlined calls of the files that it knows of at its start. */
static void expect_reported_files(const struct answerer *answerer, bool has_command)
{
	Dl_info c_library;

	for (size_t i = 0; i < answerer->program_count; i++)
		ioctl(answerer->control, TL_IOCTL_EXPECT, answerer->programs[i]);
	if (has_command && dladdr(gnu_get_libc_version(), &c_library))
		expect_file(answerer, c_library.dli_fname);
}

/* A probe can fire during the command's exec, before the module can hold it for these tables. */
void answerer_expect(const struct answerer *answerer, const char *command)
{
	AUTO_FREE char *program = NULL;

	if (!(answerer->needs & TL_NEED_TABLES))
		return;
	program = command ? command_program(command) : NULL;
	expect_file(answerer, DYNAMIC_LINKER);
	expect_file(answerer, program);
	if (answerer->needs & TL_NEED_INLINES && answerer->needs & TL_NEED_EARLY_INLINES)
		expect_reported_files(answerer, command);
}

/* Every 64-bit process has the same. */
static int copy_of_vdso(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const Elf64_Ehdr *vdso = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
	int fd = memfd_create("vdso", MFD_CLOEXEC);

	if (vdso && fd >= 0)
		write_all(fd, vdso, vdso->e_shoff + (size_t)vdso->e_shnum * vdso->e_shentsize);
	return fd;
}

static bool is_probed(const struct answerer *answerer, int fd)
{
	for (size_t i = 0; i < answerer->program_count; i++) {
		if (have_same_file(answerer->programs[i], fd))
			return true;
	}
	return false;
}

static struct failure failure_for(const struct tl_question *question, int fd)
{
	struct stat status = { 0 };

	fstat(fd, &status);
	return (struct failure){ status.st_dev, status.st_ino, status.st_mtim, question->kind };
}

static bool has_failed(const struct helper *helper, const struct failure *wanted)
{
	for (size_t i = 0; i < helper->failure_count; i++) {
		const struct failure *known = &helper->failures[i];

		if (known->device == wanted->device && known->inode == wanted->inode &&
		    known->kind == wanted->kind &&
		    !memcmp(&known->changed, &wanted->changed, sizeof(known->changed)))
			return true;
	}
	return false;
}

/*
 * Leaves the answer in the sandbox. Traced threads wait, so debuginfod is only for the files that
 * the translator has asked it about.
 */
static void find_answer(struct helper *helper, const struct tl_question *question)
{
	const struct answerer *answerer = helper->answerer;
	bool is_vdso = question->kind == TL_ASK_VDSO_TABLES;
	AUTO_CLOSE int fd = is_vdso ? copy_of_vdso() : question->fd;
	AUTO_FREE char *name = is_vdso ? xstrdup("[vdso]") : name_of_descriptor(fd);
	struct parser_request request = { *question, answerer->needs };
	struct debug_search search = { fd, request.name, answerer->target,
				       is_probed(answerer, fd) };
	const struct sandbox_job job = { fd,
					 &request,
					 sizeof(request),
					 debug_search_open,
					 &search,
					 question->kind == TL_ASK_INLINES };
	struct failure failure = failure_for(question, fd);

	if (has_failed(helper, &failure))
		return;
	snprintf(request.name, sizeof(request.name), "%s", name ? name : "[unknown]");
	if (!sandbox_run(&helper->sandbox, &job)) {
		APPEND(helper->failures, helper->failure_count, failure);
		loss_tally_add(answerer->tally, LOST_TO_PARSER, "cannot read %.800s: %s",
			       request.name, helper->sandbox.failure);
	} else if (search.denied && question->kind == TL_ASK_TABLES) {
		loss_tally_add(answerer->tally, LOST_DEBUG_FILE,
			       "the owner of %.400s may not read %.400s", request.name,
			       search.denied);
	}
	debug_search_deinit(&search);
}

static _Noreturn void answer_questions(const struct answerer *answerer, enum question_queue queue,
				       pid_t stager)
{
	static const int ignored[] = { SIGINT, SIGTERM, SIGHUP, SIGUSR2 };
	struct helper helper = { answerer, { parse_for_answer } };
	unsigned long ask = queue == QUEUE_SLOW ? TL_IOCTL_SLOW_QUESTION : TL_IOCTL_QUESTION;
	unsigned long answer = queue == QUEUE_SLOW ? TL_IOCTL_SLOW_ANSWER : TL_IOCTL_ANSWER;
	struct tl_question question;

	/* Our copy of the control file would keep the session going. */
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != stager)
		_exit(EXIT_FAILURE);
	prctl(PR_SET_NAME, queue == QUEUE_SLOW ? "tapline-inlines" : "tapline-tables");
	/* The end probes need answers too. */
	for (size_t i = 0; i < ARRAY_SIZE(ignored); i++)
		signal(ignored[i], SIG_IGN);
	signal(SIGALRM, SIG_DFL);
	signal(SIGCHLD, SIG_DFL);
	madvise(answerer->tally, sizeof(*answerer->tally), MADV_DONTFORK);
	for (;;) {
		/* If this fails, the job tries again, and says why. */
		sandbox_start(&helper.sandbox);
		if (TEMP_FAILURE_RETRY(ioctl(answerer->control, ask, &question)))
			_exit(EXIT_FAILURE);
		find_answer(&helper, &question);
		ioctl(answerer->control, answer,
		      &(struct tl_answer){ (uintptr_t)helper.sandbox.result,
					   helper.sandbox.result_size });
		sandbox_stop(&helper.sandbox);
	}
}

/*
 * A new parser has the control file for a moment, and the module cannot be unloaded until that is
 * closed. So it also inherits a pipe with a higher number, whose end tells us that it has been.
 */
static bool fork_helper(struct answerer *answerer, enum question_queue queue)
{
	struct answering_process *process = &answerer->processes[queue];
	pid_t stager = getpid();
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return false;
	process->pid = fork();
	if (!process->pid) {
		fcntl(ends[1], F_DUPFD_CLOEXEC, MAX(answerer->control, CONFINED_RESULT) + 1);
		answer_questions(answerer, queue, stager);
	}
	close(ends[1]);
	process->presence = ends[0];
	if (process->pid > 0)
		return true;
	close(ends[0]);
	process->pid = 0;
	return false;
}

static bool start_helper(struct answerer *answerer, enum question_queue queue)
{
	if (!(answerer->needs & (queue == QUEUE_SLOW ? TL_NEED_INLINES : TL_NEED_ANSWERS)) ||
	    fork_helper(answerer, queue))
		return true;
	report_error("cannot start a process: %m");
	return false;
}

bool answerer_start(struct answerer *answerer)
{
	return start_helper(answerer, QUEUE_QUICK) && start_helper(answerer, QUEUE_SLOW);
}

static void await_absence(struct answering_process *process)
{
	read_all(process->presence, &(char){ 0 }, 1);
	close(process->presence);
	process->pid = 0;
}

/* The module takes the question that was left open as having no answer. */
void answerer_revive(struct answerer *answerer)
{
	for (enum question_queue queue = 0; queue < QUEUE_COUNT; queue++) {
		struct answering_process *process = &answerer->processes[queue];
		int status;

		if (!process->pid || waitpid(process->pid, &status, WNOHANG) != process->pid)
			continue;
		await_absence(process);
		loss_tally_add(answerer->tally, LOST_TO_PARSER,
			       "the helper that opens programs' files %s",
			       WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ?
				       "waited too long for a filesystem" :
				       "has died");
		if (WIFSIGNALED(status))
			start_helper(answerer, queue);
	}
}

void answerer_stop(struct answerer *answerer)
{
	for (enum question_queue queue = 0; queue < QUEUE_COUNT; queue++) {
		struct answering_process *process = &answerer->processes[queue];

		if (!process->pid)
			continue;
		kill(process->pid, SIGKILL);
		TEMP_FAILURE_RETRY(waitpid(process->pid, NULL, 0));
		await_absence(process);
	}
}
