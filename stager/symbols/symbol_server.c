// SPDX-License-Identifier: GPL-2.0-or-later
/* Forks a server for each queue of upcalls, and has a parser make each reply. */
#include "stager/symbols/symbol_server.h"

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
#include "stager/arch/arch.h"
#include "stager/sandbox/confinement.h"
#include "stager/sandbox/rights.h"
#include "stager/symbols/debug_search.h"
#include "stager/symbols/parser.h"

/*
 * This records a file that was too much for a parser, so that it does not delay the others again.
 */
struct failure {
	dev_t device;
	ino_t inode;
	struct timespec changed;
	u32 kind; /* of the upcall */
};

struct helper {
	const struct symbol_server *server;
	struct sandbox sandbox;
	struct failure *failures;
	size_t failure_count;
};

static void expect_file(const struct symbol_server *server, const char *path)
{
	AUTO_CLOSE int fd = path ? open_plain_file(ROOT_RIGHTS, AT_FDCWD, path, 0) : -1;

	if (fd >= 0)
		ioctl(server->control, TL_IOCTL_EXPECT, fd);
}

/* The session waits for the inlined calls of the files that it knows of at its start. */
static void expect_reported_files(const struct symbol_server *server, bool has_command)
{
	Dl_info c_library;

	for (size_t i = 0; i < server->program_count; i++)
		ioctl(server->control, TL_IOCTL_EXPECT, server->programs[i]);
	if (has_command && dladdr(gnu_get_libc_version(), &c_library))
		expect_file(server, c_library.dli_fname);
}

/* A probe can fire during the command's exec, before the module can hold it for these tables. */
void symbol_server_expect(const struct symbol_server *server, const char *command)
{
	AUTO_FREE char *program = NULL;

	if (!(server->needs & TL_NEED_TABLES))
		return;
	program = command ? command_program(command) : NULL;
	expect_file(server, stager_arch.dynamic_linker);
	expect_file(server, program);
	if (server->needs & TL_NEED_INLINES && server->needs & TL_NEED_EARLY_INLINES)
		expect_reported_files(server, command);
}

/* Every 64-bit process has the same vDSO as we do. */
static int copy_of_vdso(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const Elf64_Ehdr *vdso = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
	int fd = memfd_create("vdso", MFD_CLOEXEC);

	if (vdso && fd >= 0)
		write_all(fd, vdso, vdso->e_shoff + (size_t)vdso->e_shnum * vdso->e_shentsize);
	return fd;
}

static bool is_probed(const struct symbol_server *server, int fd)
{
	for (size_t i = 0; i < server->program_count; i++) {
		if (have_same_file(server->programs[i], fd))
			return true;
	}
	return false;
}

static struct failure failure_for(const struct tl_upcall *upcall, int fd)
{
	struct stat status = { 0 };

	fstat(fd, &status);
	return (struct failure){ .device = status.st_dev,
				 .inode = status.st_ino,
				 .changed = status.st_mtim,
				 .kind = upcall->kind };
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
 * Leaves the reply in the sandbox. Traced threads wait, so debuginfod is only for the files that
 * the translator has asked it about.
 */
static void find_reply(struct helper *helper, const struct tl_upcall *upcall)
{
	const struct symbol_server *server = helper->server;
	bool is_vdso = upcall->kind == TL_UPCALL_VDSO_TABLES;
	AUTO_CLOSE int fd = is_vdso ? copy_of_vdso() : upcall->fd;
	AUTO_FREE char *name = is_vdso ? xstrdup("[vdso]") : name_of_descriptor(fd);
	struct parser_request request = { .upcall = *upcall, .needs = server->needs };
	struct debug_search search = { .program = fd,
				       .name = request.name,
				       .target = server->target,
				       .may_fetch = is_probed(server, fd) };
	const struct sandbox_job job = { .file = fd,
					 .request = &request,
					 .request_size = sizeof(request),
					 .open_file = debug_search_open,
					 .opener = &search,
					 .needs_many_files = upcall->kind == TL_UPCALL_INLINES };
	struct failure failure = failure_for(upcall, fd);

	if (has_failed(helper, &failure))
		return;
	snprintf(request.name, sizeof(request.name), "%s", name ? name : "[unknown]");
	if (!sandbox_run(&helper->sandbox, &job)) {
		APPEND(helper->failures, helper->failure_count, failure);
		loss_tally_add(server->tally, LOST_TO_PARSER, "cannot read %.800s: %s",
			       request.name, helper->sandbox.failure);
	} else if (search.denied && upcall->kind == TL_UPCALL_TABLES) {
		loss_tally_add(server->tally, LOST_DEBUG_FILE,
			       "the owner of %.400s may not read %.400s", request.name,
			       search.denied);
	}
	debug_search_deinit(&search);
}

static _Noreturn void serve_upcalls(const struct symbol_server *server, enum upcall_queue queue,
				    pid_t stager)
{
	static const int ignored[] = { SIGINT, SIGTERM, SIGHUP, SIGUSR2 };
	struct helper helper = { .server = server, .sandbox = { .work = parse_for_reply } };
	unsigned long ask = queue == QUEUE_SLOW ? TL_IOCTL_SLOW_UPCALL : TL_IOCTL_UPCALL;
	unsigned long reply = queue == QUEUE_SLOW ? TL_IOCTL_SLOW_REPLY : TL_IOCTL_REPLY;
	struct tl_upcall upcall;

	/* Our copy of the control file would keep the session going. */
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != stager)
		_exit(EXIT_FAILURE);
	prctl(PR_SET_NAME, queue == QUEUE_SLOW ? "tapline-inlines" : "tapline-tables");
	/* The end probes need replies too. */
	for (size_t i = 0; i < ARRAY_SIZE(ignored); i++)
		signal(ignored[i], SIG_IGN);
	signal(SIGALRM, SIG_DFL);
	signal(SIGCHLD, SIG_DFL);
	madvise(server->tally, sizeof(*server->tally), MADV_DONTFORK);
	for (;;) {
		/* If this fails, the job tries again, and says why. */
		sandbox_start(&helper.sandbox);
		if (TEMP_FAILURE_RETRY(ioctl(server->control, ask, &upcall)))
			_exit(EXIT_FAILURE);
		find_reply(&helper, &upcall);
		ioctl(server->control, reply,
		      &(struct tl_reply){ .data = (uintptr_t)helper.sandbox.result,
					  .size = helper.sandbox.result_size });
		sandbox_stop(&helper.sandbox);
	}
}

/*
 * A new parser has the control file for a moment, and the module cannot be unloaded until that is
 * closed. So it also inherits a pipe with a higher number, whose end tells us that it has been.
 */
static bool fork_helper(struct symbol_server *server, enum upcall_queue queue)
{
	struct server_process *process = &server->processes[queue];
	pid_t stager = getpid();
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return false;
	process->pid = fork();
	if (!process->pid) {
		fcntl(ends[1], F_DUPFD_CLOEXEC, MAX(server->control, CONFINED_RESULT) + 1);
		serve_upcalls(server, queue, stager);
	}
	close(ends[1]);
	process->presence = ends[0];
	if (process->pid > 0)
		return true;
	close(ends[0]);
	process->pid = 0;
	return false;
}

static bool start_helper(struct symbol_server *server, enum upcall_queue queue)
{
	if (!(server->needs & (queue == QUEUE_SLOW ? TL_NEED_INLINES : TL_NEED_UPCALLS)) ||
	    fork_helper(server, queue))
		return true;
	report_error("cannot start a process: %m");
	return false;
}

bool symbol_server_start(struct symbol_server *server)
{
	return start_helper(server, QUEUE_QUICK) && start_helper(server, QUEUE_SLOW);
}

static void await_absence(struct server_process *process)
{
	read_all(process->presence, &(char){ 0 }, 1);
	close(process->presence);
	process->pid = 0;
}

/* The module takes the upcall that was left open as having an empty reply. */
void symbol_server_revive(struct symbol_server *server)
{
	for (enum upcall_queue queue = 0; queue < QUEUE_COUNT; queue++) {
		struct server_process *process = &server->processes[queue];
		int status;

		if (!process->pid || waitpid(process->pid, &status, WNOHANG) != process->pid)
			continue;
		await_absence(process);
		loss_tally_add(server->tally, LOST_TO_PARSER,
			       "the helper that opens programs' files %s",
			       WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ?
				       "waited too long for a filesystem" :
				       "has died");
		if (WIFSIGNALED(status))
			start_helper(server, queue);
	}
}

void symbol_server_stop(struct symbol_server *server)
{
	for (enum upcall_queue queue = 0; queue < QUEUE_COUNT; queue++) {
		struct server_process *process = &server->processes[queue];

		if (!process->pid)
			continue;
		kill(process->pid, SIGKILL);
		TEMP_FAILURE_RETRY(waitpid(process->pid, NULL, 0));
		await_absence(process);
	}
}
