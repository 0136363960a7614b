// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes and checks the checksum at the end of a cache entry. */
#include "translator/cache/checksum.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>

#include "common/identity.h"

/*
 * To digest an unpacked kernel takes a third as long again as all of a cached script. So an entry
 * of this size is flushed to the disk, and is digested again only if its time shows a later write.
 */
#define LARGE_BYTES (16 << 20)

/* Any write must change the time, even where that is rounded to two seconds. */
#define BACKDATED_SECONDS 2

struct checksum {
	char of_contents[DIGEST_LENGTH];
	int64_t written;
	char of_checksum[DIGEST_LENGTH]; /* the above, with the entry's name and size */
};

static char *digest_checksum(const struct checksum *checksum, const char *name, size_t size)
{
	AUTO_FREE char *text = text_printf("%.*s %jd %zu %s", DIGEST_LENGTH, checksum->of_contents,
					   (intmax_t)checksum->written, size, name);

	return digest_bytes(text, strlen(text));
}

bool append_checksum(int fd, const char *name)
{
	struct checksum checksum = { .written = time(NULL) - BACKDATED_SECONDS };
	const struct timespec times[] = { { .tv_nsec = UTIME_OMIT },
					  { .tv_sec = checksum.written } };
	AUTO_FREE char *of_contents = digest_file(fd);
	AUTO_FREE char *of_checksum = NULL;
	off_t size = of_contents ? lseek(fd, 0, SEEK_END) : -1;

	if (size < 0)
		return false;
	memcpy(checksum.of_contents, of_contents, DIGEST_LENGTH);
	of_checksum = digest_checksum(&checksum, name, (size_t)size);
	memcpy(checksum.of_checksum, of_checksum, DIGEST_LENGTH);
	if (!write_all(fd, &checksum, sizeof(checksum)) || (size >= LARGE_BYTES && fdatasync(fd)))
		return false;
	if (size >= LARGE_BYTES)
		futimens(fd, times);
	return true;
}

static bool matches(char *digest, const char expected[DIGEST_LENGTH])
{
	bool is_same = !memcmp(digest, expected, DIGEST_LENGTH);

	free(digest);
	return is_same;
}

struct file_bytes map_checked_file(int fd, const char *name)
{
	struct stat status;
	struct checksum checksum;
	size_t size;
	void *data;

	if (fstat(fd, &status) || status.st_size < (off_t)sizeof(checksum))
		return (struct file_bytes){ 0 };
	size = (size_t)status.st_size - sizeof(checksum);
	if (pread(fd, &checksum, sizeof(checksum), (off_t)size) != sizeof(checksum) ||
	    !matches(digest_checksum(&checksum, name, size), checksum.of_checksum))
		return (struct file_bytes){ 0 };
	if (!size)
		return (struct file_bytes){ "", 0 };
	data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (data == MAP_FAILED)
		return (struct file_bytes){ 0 };
	if ((size >= LARGE_BYTES && status.st_mtime == checksum.written) ||
	    matches(digest_bytes(data, size), checksum.of_contents))
		return (struct file_bytes){ data, size };
	munmap(data, size);
	return (struct file_bytes){ 0 };
}
