// SPDX-License-Identifier: GPL-2.0-or-later
/* See checksum.h. */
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

struct seal {
	char of_contents[DIGEST_LENGTH];
	int64_t written;
	char of_seal[DIGEST_LENGTH]; /* the above, with the entry's name and size */
};

static char *digest_seal(const struct seal *seal, const char *name, size_t size)
{
	AUTO_FREE char *text = text_printf("%.*s %jd %zu %s", DIGEST_LENGTH, seal->of_contents,
					   (intmax_t)seal->written, size, name);

	return digest_bytes(text, strlen(text));
}

bool seal_file(int fd, const char *name)
{
	struct seal seal = { .written = time(NULL) - BACKDATED_SECONDS };
	const struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, { .tv_sec = seal.written } };
	AUTO_FREE char *of_contents = digest_file(fd);
	AUTO_FREE char *of_seal = NULL;
	off_t size = of_contents ? lseek(fd, 0, SEEK_END) : -1;

	if (size < 0)
		return false;
	memcpy(seal.of_contents, of_contents, DIGEST_LENGTH);
	of_seal = digest_seal(&seal, name, (size_t)size);
	memcpy(seal.of_seal, of_seal, DIGEST_LENGTH);
	if (!write_all(fd, &seal, sizeof(seal)) || (size >= LARGE_BYTES && fdatasync(fd)))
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

struct file_bytes map_sealed_file(int fd, const char *name)
{
	struct stat status;
	struct seal seal;
	size_t size;
	void *data;

	if (fstat(fd, &status) || status.st_size < (off_t)sizeof(seal))
		return (struct file_bytes){ 0 };
	size = (size_t)status.st_size - sizeof(seal);
	if (pread(fd, &seal, sizeof(seal), (off_t)size) != sizeof(seal) ||
	    !matches(digest_seal(&seal, name, size), seal.of_seal))
		return (struct file_bytes){ 0 };
	if (!size)
		return (struct file_bytes){ "", 0 };
	data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (data == MAP_FAILED)
		return (struct file_bytes){ 0 };
	if ((size >= LARGE_BYTES && status.st_mtime == seal.written) ||
	    matches(digest_bytes(data, size), seal.of_contents))
		return (struct file_bytes){ data, size };
	munmap(data, size);
	return (struct file_bytes){ 0 };
}
