// SPDX-License-Identifier: GPL-2.0-or-later
/* Confines a process with resource limits, a change of user and a seccomp filter. */
#include "stager/sandbox/confinement.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "common/file.h"
#include "stager/arch/arch.h"
#include "stager/sandbox/rights.h"

#define MOST_DESCRIPTORS 64

static struct sock_filter instructions[BPF_MAXINSNS];
static struct sock_fprog filter = { 0, instructions };

void keep_only_descriptors(int channel, int result)
{
	result = fcntl(result, F_DUPFD, CONFINED_RESULT + 1);
	dup2(channel, CONFINED_CHANNEL);
	dup2(result, CONFINED_RESULT);
	for (int fd = 0; fd < CONFINED_CHANNEL; fd++)
		close(fd);
	closefrom(CONFINED_RESULT + 1);
}

/* Returns 0 or a negative errno. */
static int allow_calls(scmp_filter_ctx rules)
{
	static const int always[] = {
		SCMP_SYS(brk),	   SCMP_SYS(close),	      SCMP_SYS(exit_group),
		SCMP_SYS(fstat),   SCMP_SYS(lseek),	      SCMP_SYS(mremap),
		SCMP_SYS(munmap),  SCMP_SYS(pread64),	      SCMP_SYS(read),
		SCMP_SYS(recvmsg), SCMP_SYS(restart_syscall), SCMP_SYS(sysinfo), /* for qsort() */
	};
	const struct {
		int call;
		struct scmp_arg_cmp condition;
	} sometimes[] = {
		{ SCMP_SYS(fcntl), SCMP_A1(SCMP_CMP_EQ, F_GETFD) },
		{ SCMP_SYS(fcntl), SCMP_A1(SCMP_CMP_EQ, F_GETFL) },
		{ SCMP_SYS(mprotect), SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_EXEC, 0) },
		/* This is libc's fstat(). With a path, it tells only what anyone may know. */
		{ SCMP_SYS(newfstatat), SCMP_A3(SCMP_CMP_EQ, AT_EMPTY_PATH) },
		{ SCMP_SYS(write), SCMP_A0(SCMP_CMP_EQ, CONFINED_CHANNEL) },
		{ SCMP_SYS(write), SCMP_A0(SCMP_CMP_EQ, CONFINED_RESULT) },
	};
	/* Shared memory would not count as the process's own. */
	int err = seccomp_rule_add(rules, SCMP_ACT_ALLOW, SCMP_SYS(mmap), 2,
				   SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_EXEC, 0),
				   SCMP_A3(SCMP_CMP_MASKED_EQ, MAP_SHARED, 0));

	/*
	 * Linux 6.11 added a call that another tracer's return probe makes, and some kernels filter
	 * it. See commit ff474a78cef5 ("uprobe: Add uretprobe syscall to speed up return probe").
	 */
	if (!err && stager_arch.uretprobe_call >= 0)
		err = seccomp_rule_add(rules, SCMP_ACT_ALLOW, stager_arch.uretprobe_call, 0);
	for (size_t i = 0; !err && i < ARRAY_SIZE(always); i++)
		err = seccomp_rule_add(rules, SCMP_ACT_ALLOW, always[i], 0);
	for (size_t i = 0; !err && i < ARRAY_SIZE(sometimes); i++)
		err = seccomp_rule_add(rules, SCMP_ACT_ALLOW, sometimes[i].call, 1,
				       sometimes[i].condition);
	return err;
}

/* Other calls fail and do not kill, because libdw looks for files itself and can do without. */
bool prepare_confinement(void)
{
	AUTO_CLOSE int fd = -1;
	scmp_filter_ctx rules;
	ssize_t size;
	int err;

	if (filter.len)
		return true;
	fd = memfd_create("filter", MFD_CLOEXEC);
	rules = fd < 0 ? NULL : seccomp_init(SCMP_ACT_ERRNO(EPERM));
	if (!rules)
		return false;
	err = allow_calls(rules);
	err = err ? err : seccomp_export_bpf(rules, fd);
	seccomp_release(rules);
	errno = -err;
	if (err || (size = pread(fd, instructions, sizeof(instructions), 0)) <= 0)
		return false;
	filter.len = (unsigned short)((size_t)size / sizeof(*instructions));
	return true;
}

/* A limit that is lower already stays. */
static bool lower_limit(int resource, uint64_t most)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit))
		return false;
	limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_max, most);
	return !setrlimit(resource, &limit);
}

static void be_first_to_die(void)
{
	AUTO_CLOSE int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);

	write_all(fd, "1000", strlen("1000"));
}

static bool become_nobody(void)
{
	return geteuid() || (!setgroups(0, NULL) && !setresgid(NOBODY, NOBODY, NOBODY) &&
			     !setresuid(NOBODY, NOBODY, NOBODY));
}

bool confine(pid_t parent, uint64_t most_seconds, uint64_t most_bytes)
{
	/* The environment can hold secrets. */
	for (char **setting = environ; *setting; setting++)
		explicit_bzero(*setting, strlen(*setting));
	be_first_to_die();
	/* A change of user resets the signal and dumpability, so those come after it. */
	return lower_limit(RLIMIT_CORE, 0) && lower_limit(RLIMIT_CPU, most_seconds) &&
	       lower_limit(RLIMIT_FSIZE, most_bytes) &&
	       lower_limit(RLIMIT_NOFILE, MOST_DESCRIPTORS) && become_nobody() &&
	       drop_capabilities() && !prctl(PR_SET_DUMPABLE, 0) &&
	       !prctl(PR_SET_PDEATHSIG, SIGKILL) && getppid() == parent &&
	       !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
	       !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}
