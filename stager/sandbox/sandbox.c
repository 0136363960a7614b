// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Runs a job in a confined child, and watches the child's time and memory. A resource limit on
 * memory would count mapped files, and would have libdw leave things out without a word.
 */
#include "stager/sandbox/sandbox.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>

#include "common/file.h"
#include "stager/sandbox/confinement.h"

#define SECONDS_VARIABLE "TAPLINE_PARSER_SECONDS"
#define MEGABYTES_VARIABLE "TAPLINE_PARSER_MEGABYTES"
#define MEGABYTE (1 << 20)

/* This much CPU time is enough for an emulated machine on a busy host. */
#define LEAST_SECONDS 10
#define SECONDS_PER_MEGABYTE 2
#define MOST_SECONDS 600
/* A disk can be slow and a machine busy, so a child may stand still for this many times as long. */
#define STALL_FACTOR 6
#define SHARE_OF_MEMORY 4

#define WATCH_MILLISECONDS 25
#define DEATH_MILLISECONDS 1000
#define MOST_FILES_ASKED_FOR 64
#define MOST_OF_MANY_FILES (1 << 18)

/* The child sends these to its parent. */
struct message {
	enum {
		MESSAGE_DONE,
		MESSAGE_ASKING,
		MESSAGE_UNCONFINED
	} kind;
	int error;
	char request[LONGEST_SANDBOX_REQUEST];
};

#define MESSAGE_HEADER_BYTES offsetof(struct message, request)

union descriptor_space {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(sizeof(int))];
};

/* Returns 0 if @variable is not set, and -1 if it is no count. */
static int64_t chosen_limit(const char *variable)
{
	const char *text = getenv(variable);
	int64_t value;

	if (!text || !*text)
		return 0;
	return parse_integer(text, 1, INT32_MAX, &value) ? value : -1;
}

bool sandbox_check_limits(void)
{
	const char *bad = chosen_limit(SECONDS_VARIABLE) < 0   ? SECONDS_VARIABLE :
			  chosen_limit(MEGABYTES_VARIABLE) < 0 ? MEGABYTES_VARIABLE :
								 NULL;

	if (bad) {
		report_error("%s is '%s', which is no whole number above 0", bad, getenv(bad));
		report_hint("correct it, or unset it");
	}
	return !bad;
}

static uint64_t most_seconds(uint64_t file_bytes)
{
	int64_t chosen = chosen_limit(SECONDS_VARIABLE);

	if (chosen > 0)
		return (uint64_t)chosen;
	return MIN(LEAST_SECONDS + SECONDS_PER_MEGABYTE * (file_bytes / MEGABYTE), MOST_SECONDS);
}

static uint64_t most_bytes(void)
{
	int64_t chosen = chosen_limit(MEGABYTES_VARIABLE);

	if (chosen > 0)
		return (uint64_t)chosen * MEGABYTE;
	return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize() / SHARE_OF_MEMORY;
}

/* A message is never empty, since that would look like the end. @file may be -1. */
static bool send_file(int channel, int file, const void *data, size_t size)
{
	struct iovec contents = { .iov_base = size ? (void *)data : "", .iov_len = MAX(size, 1) };
	union descriptor_space space = { .header = { .cmsg_len = CMSG_LEN(sizeof(file)),
						     .cmsg_level = SOL_SOCKET,
						     .cmsg_type = SCM_RIGHTS } };
	const struct msghdr message = { .msg_iov = &contents,
					.msg_iovlen = 1,
					.msg_control = &space,
					.msg_controllen = file < 0 ? 0 : sizeof(space) };

	memcpy(CMSG_DATA(&space.header), &file, sizeof(file));
	return sendmsg(channel, &message, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}

static int receive_file(void *data, size_t size)
{
	union descriptor_space space;
	struct msghdr message = { .msg_iov = &(struct iovec){ .iov_base = data, .iov_len = size },
				  .msg_iovlen = 1,
				  .msg_control = &space,
				  .msg_controllen = sizeof(space) };
	int file = -1;

	if (TEMP_FAILURE_RETRY(recvmsg(CONFINED_CHANNEL, &message, 0)) > 0 &&
	    CMSG_FIRSTHDR(&message))
		memcpy(&file, CMSG_DATA(&space.header), sizeof(file));
	return file;
}

int sandbox_ask_for_file(const void *request, size_t size)
{
	struct message message = { .kind = MESSAGE_ASKING };

	memcpy(message.request, request, size);
	return write_all(CONFINED_CHANNEL, &message, MESSAGE_HEADER_BYTES + size) ?
		       receive_file(&(char){ 0 }, 1) :
		       -1;
}

static _Noreturn void be_child(const struct sandbox *sandbox, int channel, pid_t parent)
{
	static uint64_t request[LONGEST_SANDBOX_REQUEST / sizeof(uint64_t)];
	struct message message = { .kind = MESSAGE_DONE };
	const char *result = NULL;
	size_t size = 0;
	int file;

	keep_only_descriptors(channel, sandbox->result_file);
	prctl(PR_SET_NAME, "tapline-parser");
	if (!confine(parent, most_seconds(UINT64_MAX) + LEAST_SECONDS, most_bytes()))
		message = (struct message){ .kind = MESSAGE_UNCONFINED, .error = errno };
	file = receive_file(request, sizeof(request));
	if (file >= 0 && message.kind == MESSAGE_DONE)
		result = sandbox->work(file, request, &size);
	if (!result || write_all(CONFINED_RESULT, result, size))
		write_all(CONFINED_CHANNEL, &message, MESSAGE_HEADER_BYTES);
	_exit(EXIT_FAILURE);
}

bool sandbox_start(struct sandbox *sandbox)
{
	pid_t parent = getpid();
	int ends[2], error;

	if (!prepare_confinement() || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return false;
	sandbox->channel = ends[0];
	sandbox->result_file = memfd_create("result", MFD_CLOEXEC);
	sandbox->pid = sandbox->result_file < 0 ? -1 : fork();
	if (!sandbox->pid)
		be_child(sandbox, ends[1], parent);
	error = errno;
	close(ends[1]);
	if (sandbox->pid > 0)
		return true;
	close(sandbox->channel);
	cleanup_close(&sandbox->result_file);
	sandbox->pid = 0;
	errno = error;
	return false;
}

/* Returns the child's status. One that a filesystem will not let die is left behind. */
static int end_child(struct sandbox *sandbox)
{
	struct pollfd end = { .fd = sandbox->channel };
	int status = 0;

	if (!sandbox->pid)
		return 0;
	kill(sandbox->pid, SIGKILL);
	if (TEMP_FAILURE_RETRY(poll(&end, 1, DEATH_MILLISECONDS)) > 0)
		TEMP_FAILURE_RETRY(waitpid(sandbox->pid, &status, 0));
	close(sandbox->channel);
	close(sandbox->result_file);
	sandbox->pid = 0;
	return status;
}

void sandbox_stop(struct sandbox *sandbox)
{
	if (sandbox->result)
		munmap((void *)sandbox->result, sandbox->result_size);
	sandbox->result = NULL;
	sandbox->result_size = 0;
	end_child(sandbox);
}

PRINTF_LIKE(2) static bool fail(struct sandbox *sandbox, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(sandbox->failure, sizeof(sandbox->failure), format, args);
	va_end(args);
	return false;
}

/* Both libdw and we exit when an allocation fails. */
static bool explain_death(struct sandbox *sandbox)
{
	int status = end_child(sandbox);

	if (WIFSIGNALED(status))
		return fail(sandbox, "its parser died: %s", strsignal(WTERMSIG(status)));
	return fail(sandbox, "its parser ran out of memory");
}

static uint64_t size_of_file(int fd)
{
	struct stat status;

	return fstat(fd, &status) ? 0 : (uint64_t)status.st_size;
}

/* The fields are the pages that are mapped, those that are resident, and those of files. */
static uint64_t private_bytes(pid_t pid)
{
	AUTO_FREE char *path = text_printf("/proc/%d/statm", pid);
	AUTO_FREE char *text = read_file(path, NULL);
	char *next = text ? strchr(text, ' ') : NULL;
	uint64_t resident = next ? strtoull(next, &next, 10) : 0;

	return next ? (resident - strtoull(next, NULL, 10)) * (uint64_t)getpagesize() : 0;
}

static double cpu_seconds(pid_t pid)
{
	struct timespec used = { 0 };
	clockid_t clock;

	if (!clock_getcpuclockid(pid, &clock))
		clock_gettime(clock, &used);
	return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

/* What a job has had so far. */
struct usage {
	uint64_t file_bytes;
	unsigned int files_asked_for;
	double cpu_seconds, stalled_seconds;
};

static bool check_usage(struct sandbox *sandbox, struct usage *usage)
{
	uint64_t seconds = most_seconds(usage->file_bytes);
	uint64_t stall = STALL_FACTOR * most_seconds(0);
	double used = cpu_seconds(sandbox->pid);

	usage->stalled_seconds =
		used > usage->cpu_seconds ? 0 : usage->stalled_seconds + WATCH_MILLISECONDS / 1e3;
	usage->cpu_seconds = used;
	if (used > (double)seconds)
		return fail(sandbox, "its parser took over %" PRIu64 " s", seconds);
	if (usage->stalled_seconds > (double)stall)
		return fail(sandbox, "its parser stood still for %" PRIu64 " s", stall);
	if (private_bytes(sandbox->pid) > most_bytes())
		return fail(sandbox, "its parser took over %" PRIu64 " MB of memory",
			    most_bytes() / MEGABYTE);
	return true;
}

/* Time in which we are stopped does not count, since Ctrl-Z stops the child too. */
static bool await_message(struct sandbox *sandbox, struct usage *usage)
{
	struct pollfd channel = { .fd = sandbox->channel, .events = POLLIN };

	while (poll(&channel, 1, WATCH_MILLISECONDS) <= 0) {
		if (!check_usage(sandbox, usage))
			return false;
	}
	return true;
}

static void give_file(const struct sandbox *sandbox, const struct sandbox_job *job,
		      struct usage *usage, const void *request, size_t size)
{
	AUTO_CLOSE int file = job->open_file ? job->open_file(job->opener, request, size) : -1;

	usage->file_bytes += size_of_file(file);
	send_file(sandbox->channel, file, NULL, 0);
}

/* The child cannot shrink the file, so the mapping stays whole. */
static bool map_result(struct sandbox *sandbox)
{
	size_t size = size_of_file(sandbox->result_file);
	void *result = size ? mmap(NULL, size, PROT_READ, MAP_SHARED | MAP_POPULATE,
				   sandbox->result_file, 0) :
			      NULL;

	if (result == MAP_FAILED)
		return fail(sandbox, "its parser's result cannot be mapped: %m");
	sandbox->result = result;
	sandbox->result_size = size;
	return true;
}

static bool send_job(const struct sandbox *sandbox, const struct sandbox_job *job)
{
	return sandbox->pid &&
	       send_file(sandbox->channel, job->file, job->request, job->request_size);
}

bool sandbox_run(struct sandbox *sandbox, const struct sandbox_job *job)
{
	struct usage usage = { .file_bytes = size_of_file(job->file) };
	struct message message;

	/* A child that was started early may have been killed as it waited. */
	if (!send_job(sandbox, job)) {
		end_child(sandbox);
		if (!sandbox_start(sandbox) || !send_job(sandbox, job))
			return fail(sandbox, "its parser cannot be started: %m");
	}
	while (await_message(sandbox, &usage)) {
		ssize_t size = recv(sandbox->channel, &message, sizeof(message), MSG_DONTWAIT);

		if (size < (ssize_t)MESSAGE_HEADER_BYTES)
			return explain_death(sandbox);
		if (message.kind == MESSAGE_DONE)
			return map_result(sandbox);
		if (message.kind == MESSAGE_UNCONFINED)
			return fail(sandbox, "its parser cannot be confined: %s",
				    strerror(message.error));
		if (++usage.files_asked_for >
		    (job->needs_many_files ? MOST_OF_MANY_FILES : MOST_FILES_ASKED_FOR))
			return fail(sandbox, "its parser asked for too many files");
		give_file(sandbox, job, &usage, message.request,
			  (size_t)size - MESSAGE_HEADER_BYTES);
	}
	return false;
}
