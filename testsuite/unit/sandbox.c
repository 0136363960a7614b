// SPDX-License-Identifier: GPL-2.0-or-later
/* What work in a sandbox can do, and what becomes of work that goes wrong. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "common/file.h"
#include "stager/sandbox/rights.h"
#include "stager/sandbox/sandbox.h"
#include "testsuite/unit/unit.h"

#define CONTENTS "contents"

static int make_file(void)
{
	int fd = memfd_create("file", 0);

	assert_true(write_all(fd, CONTENTS, strlen(CONTENTS)));
	return fd;
}

/* The result, or the failure. */
static void assert_outcome(sandbox_work *work, const char *expected)
{
	AUTO_CLOSE int file = make_file();
	struct sandbox sandbox = { work };
	bool ok = sandbox_run(&sandbox, &(struct sandbox_job){ file });
	AUTO_FREE char *outcome = ok ? text_printf("%.*s", (int)sandbox.result_size,
						   sandbox.result ? sandbox.result : "") :
				       xstrdup(sandbox.failure);

	sandbox_stop(&sandbox);
	assert_string_equal(outcome, expected);
}

static char *copy_file(int file, const void *request, size_t *size)
{
	*size = strlen(CONTENTS);
	return mmap(NULL, *size, PROT_READ, MAP_PRIVATE, file, 0);
}

static void work_reads_its_file(void **state)
{
	assert_outcome(copy_file, CONTENTS);
}

#define NOTE_UNLESS_REFUSED(out, call)                    \
	do {                                              \
		if ((long)(call) != -1 || errno != EPERM) \
			fputs(#call "\n", out);           \
	} while (0)

/* Each of these would succeed for any user, and do no harm. */
static char *try_other_calls(int file, const void *request, size_t *size)
{
	char *allowed;
	FILE *out = open_text(&allowed, size);

	NOTE_UNLESS_REFUSED(out, open("/", O_RDONLY));
	NOTE_UNLESS_REFUSED(out, stat("/", &(struct stat){ 0 }));
	NOTE_UNLESS_REFUSED(out, socket(AF_UNIX, SOCK_DGRAM, 0));
	NOTE_UNLESS_REFUSED(out, kill(0, 0));
	NOTE_UNLESS_REFUSED(out, write(file, "", 0));
	NOTE_UNLESS_REFUSED(out, ioctl(file, FIOCLEX));
	NOTE_UNLESS_REFUSED(out, mmap(NULL, 1, PROT_EXEC, MAP_PRIVATE, file, 0));
	NOTE_UNLESS_REFUSED(out, mmap(NULL, 1, PROT_READ, MAP_SHARED, file, 0));
	NOTE_UNLESS_REFUSED(out, execl("/bin/true", "true", NULL));
	NOTE_UNLESS_REFUSED(out, fork());
	fputs("no other", out);
	fclose(out);
	return allowed;
}

static void work_can_only_compute(void **state)
{
	assert_outcome(try_other_calls, "no other");
}

static char *ask_for_ever(int file, const void *request, size_t *size)
{
	while (sandbox_ask_for_file("", 1) < 0)
		continue;
	return NULL;
}

static char *want_too_much(int file, const void *request, size_t *size)
{
	return xmalloc(SIZE_MAX / 2);
}

static char *wait_for_ever(int file, const void *request, size_t *size)
{
	read_all(STDERR_FILENO + 1, size, sizeof(*size));
	return NULL;
}

static void work_that_goes_wrong_is_explained(void **state)
{
	assert_outcome(ask_for_ever, "its parser asked for too many files");
	assert_outcome(want_too_much, "its parser ran out of memory");
	setenv("TAPLINE_PARSER_SECONDS", "1", true);
	assert_outcome(wait_for_ever, "its parser stood still for 6 s");
	unsetenv("TAPLINE_PARSER_SECONDS");
}

static void only_plain_files_are_opened(void **state)
{
	static const char *const others[] = { "/", "/dev/null", "/proc/self/status" };

	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		assert_int_equal(open_plain_file(ROOT_RIGHTS, AT_FDCWD, others[i], 0), -1);
		assert_int_equal(errno, ENOEXEC);
	}
	assert_int_equal(close(open_plain_file(NOBODY_RIGHTS, AT_FDCWD, "/bin/sh", 0)), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(work_reads_its_file),
		cmocka_unit_test(work_can_only_compute),
		cmocka_unit_test(work_that_goes_wrong_is_explained),
		cmocka_unit_test(only_plain_files_are_opened),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
