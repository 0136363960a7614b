// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Linked into the programs of ./dev coverage. gcov writes a process's counts when it exits, which a
 * sandbox forbids and _exit() or a signal skips. So here the counters are a shared mapping of a
 * file in the folder $COVERAGE_COUNTERS, one for each program, and every process adds to it as it
 * runs. With $COVERAGE_DUMP, the program instead writes gcov's files from that one, and exits.
 */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* counters.ld puts these on page boundaries. */
extern char counters_start[], counters_end[];

/* The linker's --wrap and libgcov choose these names. */
void register_unit(void *unit) __asm__("__real___gcov_init");
void register_unit_if_dumping(void *unit) __asm__("__wrap___gcov_init");
void dump_counters(void) __asm__("__gcov_dump");

/* libgcov neither writes nor resets the counters of a unit that it has not been told of. */
void register_unit_if_dumping(void *unit)
{
	if (getenv("COVERAGE_DUMP"))
		register_unit(unit);
}

/* Any user may write the file, since some cases give up root. */
static int open_counters(size_t size)
{
	const char *folder = getenv("COVERAGE_COUNTERS");
	char program[PATH_MAX], path[2 * PATH_MAX];
	struct stat status;
	int fd;

	if (!folder || !realpath("/proc/self/exe", program))
		return -1;
	snprintf(path, sizeof(path), "%s/%s", folder, basename(program));
	fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (fd < 0)
		return -1;
	if (fstat(fd, &status) ||
	    (!status.st_size && (fchmod(fd, 0666) || ftruncate(fd, (off_t)size)))) {
		close(fd);
		return -1;
	}
	return fd;
}

/* This runs after libgcov's constructors, which have a priority. */
__attribute__((constructor)) static void map_counters(void)
{
	size_t size = (size_t)(counters_end - counters_start);
	const char *dumps = getenv("COVERAGE_DUMP");
	int fd = open_counters(size);

	if (fd < 0)
		return;
	if (mmap(counters_start, size, PROT_READ | PROT_WRITE,
		 MAP_FIXED | (dumps ? MAP_PRIVATE : MAP_SHARED), fd, 0) == MAP_FAILED)
		abort();
	close(fd);
	if (dumps) {
		dump_counters();
		_exit(EXIT_SUCCESS);
	}
}
