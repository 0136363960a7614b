// SPDX-License-Identifier: GPL-2.0-or-later
/* See answerer.h. */
#include "runtime/stager/answerer.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "common/code/exits.h"
#include "common/command.h"
#include "common/file.h"
#include "common/mappings.h"
#include "runtime/stager/file_tables.h"

#define DYNAMIC_LINKER "/lib64/ld-linux-x86-64.so.2"

static void expect_file(const struct answerer *answerer, const char *path)
{
	AUTO_CLOSE int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;

	if (fd >= 0)
		ioctl(answerer->control, TL_IOCTL_EXPECT, fd);
}

/* The module holds a process for its libraries' tables, but only once the linker has run. */
void answerer_expect(const struct answerer *answerer, const char *command)
{
	AUTO_FREE char *program = NULL;

	if (!(answerer->needs & TL_NEED_TABLES))
		return;
	program = command ? command_program(command) : NULL;
	expect_file(answerer, DYNAMIC_LINKER);
	expect_file(answerer, program);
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

static char *exits_at(const struct code_file *file, uint64_t offset, size_t *size)
{
	struct exit_list exits = { 0 };
	uint64_t address;

	if (!address_of_offset(file->elf, offset, PF_X, &address) ||
	    find_exits(file, address, &exits))
		exits.count = 0;
	*size = exits.count * sizeof(*exits.items);
	return (char *)exits.items;
}

static bool is_x86_64(Dwfl_Module *module)
{
	GElf_Addr bias;
	Elf *elf = module ? dwfl_module_getelf(module, &bias) : NULL;
	GElf_Ehdr header;

	return gelf_getehdr(elf, &header) && header.e_machine == EM_X86_64 &&
	       header.e_ident[EI_CLASS] == ELFCLASS64;
}

/* A container's debug files are inside it. libdw checks that what it finds belongs to the file. */
static char *read_answer(const struct answerer *answerer, const struct tl_question *question,
			 size_t *size)
{
	bool is_vdso = question->kind == TL_ASK_VDSO_TABLES;
	int fd = is_vdso ? copy_of_vdso() : question->fd;
	const char *chosen = getenv("TAPLINE_DEBUGINFO_PATH");
	AUTO_FREE char *name = is_vdso ? xstrdup("[vdso]") : name_of_descriptor(fd);
	AUTO_FREE char *inside = text_printf("/proc/%d/root%s", answerer->target, name ? name : "");
	AUTO_FREE char *folders = text_printf(":.debug:%s:/proc/%d/root/usr/lib/debug",
					      chosen ? chosen : "/usr/lib/debug", answerer->target);
	const Dwfl_Callbacks callbacks = { dwfl_build_id_find_elf, dwfl_standard_find_debuginfo,
					   dwfl_offline_section_address, &folders };
	Dwfl *session = dwfl_begin(&callbacks);
	Dwfl_Module *module = session && name ? dwfl_report_elf(session, name,
								file_exists(name) ? name : inside,
								fd, 0, true) :
						NULL;
	struct code_file file;
	char *answer = NULL;

	if (module)
		dwfl_report_end(session, NULL, NULL);
	else
		close(fd);
	if (is_x86_64(module)) {
		code_file_init(&file, module);
		answer = question->kind == TL_ASK_EXITS ?
				 exits_at(&file, question->offset, size) :
				 make_file_tables(&file, name, answerer->needs, size);
		code_file_deinit(&file);
	}
	dwfl_end(session);
	return answer;
}

static bool is_probed(const struct answerer *answerer, int fd)
{
	struct stat asked, probed;

	for (size_t i = 0; i < answerer->program_count && !fstat(fd, &asked); i++) {
		if (!fstat(answerer->programs[i], &probed) && probed.st_dev == asked.st_dev &&
		    probed.st_ino == asked.st_ino)
			return true;
	}
	return false;
}

/* Traced threads wait, so debuginfod is only for what the translator has already fetched. */
static void choose_servers(const struct answerer *answerer, int fd, const char *servers)
{
	setenv("DEBUGINFOD_URLS", is_probed(answerer, fd) ? servers : "", true);
}

static _Noreturn void answer_questions(const struct answerer *answerer, pid_t stager)
{
	static const int ignored[] = { SIGINT, SIGTERM, SIGHUP, SIGALRM, SIGUSR2 };
	const char *servers = xstrdup(getenv("DEBUGINFOD_URLS") ? getenv("DEBUGINFOD_URLS") : "");
	struct tl_question question;

	/* Our copy of the control file would keep the session going. */
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != stager)
		_exit(EXIT_FAILURE);
	prctl(PR_SET_NAME, "tapline-tables");
	/* The end probes need answers too. */
	for (size_t i = 0; i < ARRAY_SIZE(ignored); i++)
		signal(ignored[i], SIG_IGN);
	while (!TEMP_FAILURE_RETRY(ioctl(answerer->control, TL_IOCTL_QUESTION, &question))) {
		size_t size = 0;
		AUTO_FREE char *data = NULL;

		choose_servers(answerer, question.fd, servers);
		data = read_answer(answerer, &question, &size);
		ioctl(answerer->control, TL_IOCTL_ANSWER,
		      &(struct tl_answer){ (uintptr_t)data, data ? size : 0 });
	}
	_exit(EXIT_FAILURE);
}

bool answerer_start(struct answerer *answerer)
{
	pid_t stager = getpid();

	if (!(answerer->needs & TL_NEED_ANSWERS))
		return true;
	answerer->pid = fork();
	if (!answerer->pid)
		answer_questions(answerer, stager);
	if (answerer->pid > 0)
		return true;
	answerer->pid = 0;
	report_error("cannot start a process: %m");
	return false;
}

/* The module takes the question that was left open as having no answer. */
void answerer_revive(struct answerer *answerer)
{
	int status;

	if (!answerer->pid || waitpid(answerer->pid, &status, WNOHANG) != answerer->pid)
		return;
	answerer->pid = 0;
	report_warning(
		"reading a traced program's file failed, so stacks and tail calls end there");
	report_hint("check that no file was rewritten while a process was running it");
	if (WIFSIGNALED(status))
		answerer_start(answerer);
}

void answerer_stop(struct answerer *answerer)
{
	if (!answerer->pid)
		return;
	kill(answerer->pid, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(answerer->pid, NULL, 0));
	answerer->pid = 0;
}
