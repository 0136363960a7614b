// SPDX-License-Identifier: GPL-2.0-or-later
/* See cache.h. */
#include "translator/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>

#include "common/identity.h"
#include "translator/options.h"
#include "translator/paths.h"
#include "translator/process.h"

#define DEFAULT_LIMIT_MB 256
#define DEFAULT_INTERVAL_SECONDS 300

/* Another run may have found such an entry, and be about to open it. */
#define IN_USE_SECONDS 60

struct entry {
	const char *path;
	time_t last_used;
	int64_t size;
};

const char *cache_path(struct compilation *cx, const char *name)
{
	AUTO_FREE char *folder = cache_folder();

	return arena_printf(cx, "%s/%s", folder, name);
}

bool cache_is_readable(const struct compilation *cx)
{
	return !cx->options->disable_cache && !cx->options->poison_cache;
}

bool cache_is_writable(void)
{
	AUTO_FREE char *folder = cache_folder();

	return make_folders(folder) && !access(folder, W_OK);
}

void *cache_load(struct compilation *cx, const char *name, size_t *size)
{
	return cache_is_readable(cx) ? arena_adopt(cx, read_file(cache_path(cx, name), size)) :
				       NULL;
}

static void unmap(void *mapping)
{
	const struct file_bytes *bytes = mapping;

	munmap((void *)bytes->data, bytes->size);
}

struct file_bytes cache_map(struct compilation *cx, const char *name)
{
	AUTO_CLOSE int fd = open(cache_path(cx, name), O_RDONLY | O_CLOEXEC);
	struct file_bytes *mapping = NEW(cx, struct file_bytes);
	struct stat status;

	if (!cache_is_readable(cx) || fd < 0 || fstat(fd, &status))
		return (struct file_bytes){ 0 };
	mapping->size = (size_t)status.st_size;
	mapping->data = mmap(NULL, mapping->size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (mapping->data == MAP_FAILED)
		return (struct file_bytes){ 0 };
	compilation_defer(cx, unmap, mapping);
	return *mapping;
}

struct file_bytes cache_map_sealed(struct compilation *cx, const char *name)
{
	struct file_bytes bytes = cache_map(cx, name);
	AUTO_FREE char *digest = NULL;

	if (bytes.size < DIGEST_LENGTH)
		return (struct file_bytes){ 0 };
	bytes.size -= DIGEST_LENGTH;
	digest = digest_bytes(bytes.data, bytes.size);
	return !memcmp((const char *)bytes.data + bytes.size, digest, DIGEST_LENGTH) ?
		       bytes :
		       (struct file_bytes){ 0 };
}

/* The number in a file that the user may have put in the cache. */
static int64_t setting(struct compilation *cx, const char *name, int64_t otherwise)
{
	char *text = arena_adopt(cx, read_file(cache_path(cx, name), NULL));
	int64_t value;

	if (!text)
		return otherwise;
	text[strcspn(text, "\r\n")] = '\0';
	if (parse_integer(text, 0, INT32_MAX, &value))
		return value;
	report_warning("%s does not hold a whole number, so %jd is used", cache_path(cx, name),
		       (intmax_t)otherwise);
	return otherwise;
}

static int newest_first(const void *a, const void *b)
{
	return COMPARE(((const struct entry *)b)->last_used, ((const struct entry *)a)->last_used);
}

/* Only what has the shape of an entry, in case the folder holds other things too. */
static void remove_oldest(struct compilation *cx, time_t spared_since)
{
	static const char *const shapes[] = { "kernels/*/kit*", "kernels/*/modules/*.ko*",
					      "kernels/*/types/*.o*", "indexes/*.tl*",
					      "indexes/*.vmlinux*" };
	int64_t room = setting(cx, "cache_mb_limit", DEFAULT_LIMIT_MB) << 20;
	VECTOR(struct entry) entries = { 0 };
	struct stat status;

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		AUTO_WORDS char **paths = find_files(cache_path(cx, "."), shapes[i]);

		for (char **path = paths; *path; path++) {
			if (lstat(*path, &status))
				continue;
			PUSH(cx, entries,
			     ((struct entry){ arena_printf(cx, "%s", *path),
					      MAX(status.st_atime, status.st_mtime),
					      status.st_size }));
		}
	}
	SORT(entries, newest_first);
	FOR_EACH(entry, entries) {
		room -= entry.size;
		if (room >= 0 || entry.last_used >= spared_since || unlink(entry.path))
			continue;
		if (cx->verbosity)
			report_progress("removed %s", entry.path);
	}
}

void cache_clean(struct compilation *cx)
{
	remove_oldest(cx, INT64_MAX);
}

static void clean_if_due(struct compilation *cx)
{
	const char *stamp = cache_path(cx, "last-cleaned");
	int64_t interval = setting(cx, "cache_clean_interval_s", DEFAULT_INTERVAL_SECONDS);
	time_t now = time(NULL);
	struct stat status;

	if ((stat(stamp, &status) || now - status.st_mtime >= interval) &&
	    replace_file(stamp, "", 0))
		remove_oldest(cx, now - IN_USE_SECONDS);
}

bool cache_store_from(struct compilation *cx, const char *name, file_filler *fill, void *source)
{
	const char *path = cache_path(cx, name);
	sigset_t mask;
	int error = 0;

	if (cx->options->disable_cache)
		return true;
	/* A signal would leave the draft behind. */
	mask = block_ending_signals();
	if (make_folders(dirname(arena_printf(cx, "%s", path))) &&
	    replace_file_from(path, fill, source)) {
		cx->cache_stores++;
		clean_if_due(cx);
	} else {
		error = cx->cache_error = errno;
	}
	sigprocmask(SIG_SETMASK, &mask, NULL);
	errno = error;
	return !error;
}

bool cache_store(struct compilation *cx, const char *name, const void *data, size_t size)
{
	return cache_store_from(cx, name, fill_with_bytes, &(struct file_bytes){ data, size });
}

static bool fill_and_seal(int fd, void *source)
{
	const struct file_bytes *bytes = source;
	AUTO_FREE char *digest = digest_bytes(bytes->data, bytes->size);

	return fill_with_bytes(fd, source) && write_all(fd, digest, DIGEST_LENGTH);
}

bool cache_store_sealed(struct compilation *cx, const char *name, struct file_bytes bytes)
{
	return cache_store_from(cx, name, fill_and_seal, &bytes);
}

void report_cache_failure(const struct compilation *cx)
{
	int error = errno;
	AUTO_FREE char *folder = cache_folder();

	report_error("cannot write to the cache in %s: %s", folder, strerror(error));
	if (cx->options->task == TASK_PREPARE)
		report_hint("make room there, or set TAPLINE_CACHE to a folder that you can write");
	else
		report_hint("make room there, set TAPLINE_CACHE to a folder that you can write, or "
			    "add --disable-cache");
}
