// SPDX-License-Identifier: GPL-2.0-or-later
/* Stores, finds and cleans out the entries of the cache. */
#include "translator/cache/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>

#include "translator/base/exposure.h"
#include "translator/base/options.h"
#include "translator/base/paths.h"
#include "translator/base/process.h"
#include "translator/cache/checksum.h"

#define DEFAULT_LIMIT_MB 256
#define DEFAULT_INTERVAL_SECONDS 300

/* Another run may have found such an entry, and be about to open it. */
#define IN_USE_SECONDS 60

/* No run takes so long to write an entry, so its own was killed. */
#define ABANDONED_SECONDS 3600

struct entry {
	const char *path;
	time_t last_used;
	int64_t size;
};

const char *cache_folder(struct compilation *cx)
{
	if (!cx->cache_folder)
		cx->cache_folder = arena_adopt(cx, choose_cache_folder());
	return cx->cache_folder;
}

const char *cache_path(struct compilation *cx, const char *name)
{
	return arena_printf(cx, "%s/%s", cache_folder(cx), name);
}

static const char *parent_of(struct compilation *cx, const char *path)
{
	return dirname(arena_printf(cx, "%s", path));
}

bool cache_is_readable(const struct compilation *cx)
{
	return !cx->options->disable_cache && !cx->options->poison_cache;
}

/* It is looked at before, so that nothing is made in another's folder, and once it is there. */
static bool make_trusted_folders(struct compilation *cx, const char *folder)
{
	if (!is_exposed(folder) && !make_folders(folder))
		return false;
	if (exists_unexposed(folder))
		return true;
	cx->cache_exposure = arena_adopt(cx, exposure_of(folder));
	errno = cx->cache_exposure ? EPERM : ENOTDIR;
	return false;
}

bool cache_is_writable(struct compilation *cx)
{
	return make_trusted_folders(cx, cache_folder(cx)) && !access(cache_folder(cx), W_OK);
}

/* Anyone can move a file of root's into a sticky folder, so the parent is an end of its own. */
static bool is_trusted_file(struct compilation *cx, const char *path)
{
	struct stat status;

	return exists_unexposed(parent_of(cx, path)) && exists_unexposed(path) &&
	       !stat(path, &status) && S_ISREG(status.st_mode);
}

static void unmap(void *mapping)
{
	const struct file_bytes *bytes = mapping;

	if (bytes->size)
		munmap((void *)bytes->data, bytes->size);
}

static struct file_bytes map_entry(struct compilation *cx, const char *name)
{
	AUTO_CLOSE int fd = -1;

	if (cache_is_readable(cx) && is_trusted_file(cx, cache_path(cx, name)))
		fd = open(cache_path(cx, name), O_RDONLY | O_CLOEXEC);
	return fd >= 0 ? map_checked_file(fd, name) : (struct file_bytes){ 0 };
}

struct file_bytes cache_map(struct compilation *cx, const char *name)
{
	struct file_bytes *mapping = NEW(cx, struct file_bytes);

	*mapping = map_entry(cx, name);
	if (mapping->data)
		compilation_defer(cx, unmap, mapping);
	return *mapping;
}

const char *cache_find(struct compilation *cx, const char *name)
{
	struct file_bytes mapping = map_entry(cx, name);

	if (!mapping.data)
		return NULL;
	unmap(&mapping);
	return cache_path(cx, name);
}

/* The number in a file that the user may have put in the cache. */
static int64_t setting(struct compilation *cx, const char *name, int64_t otherwise)
{
	const char *path = cache_path(cx, name);
	char *text = is_trusted_file(cx, path) ? arena_adopt(cx, read_file(path, NULL)) : NULL;
	int64_t value;

	if (!text)
		return otherwise;
	text[strcspn(text, "\r\n")] = '\0';
	if (parse_integer(text, 0, INT32_MAX, &value))
		return value;
	report_warning("%s does not hold a whole number, so %jd is used", path,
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
	static const char *const shapes[] = { "kernels/*/prebuilt*", "kernels/*/modules/*.ko*",
					      "kernels/*/types/*.o*", "indexes/*.tl*",
					      "indexes/*.vmlinux*" };
	int64_t room = setting(cx, "cache_mb_limit", DEFAULT_LIMIT_MB) << 20;
	VECTOR(struct entry) entries = { 0 };
	struct stat status;

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		AUTO_WORDS char **paths = find_files(cache_path(cx, "."), shapes[i]);

		for (char **path = paths; *path; path++) {
			if (!exists_unexposed(parent_of(cx, *path)) || lstat(*path, &status))
				continue;
			if (strstr(lbasename(*path), DRAFT_MARK) &&
			    status.st_mtime < time(NULL) - ABANDONED_SECONDS && !unlink(*path))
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

/* Renaming replaces anything but a folder. */
static void clear_place(const char *path)
{
	struct stat status;

	if (!lstat(path, &status) && S_ISDIR(status.st_mode) && !is_exposed(path))
		remove_tree(path);
}

static void clean_if_due(struct compilation *cx)
{
	const char *stamp = cache_path(cx, "last-cleaned");
	int64_t interval = setting(cx, "cache_clean_interval_s", DEFAULT_INTERVAL_SECONDS);
	time_t now = time(NULL);
	struct stat status;

	if (!stat(stamp, &status) && now - status.st_mtime < interval)
		return;
	clear_place(stamp);
	if (cache_is_writable(cx) && replace_file(stamp, "", 0))
		remove_oldest(cx, now - IN_USE_SECONDS);
}

/* Not at the top, where the user may keep other things. */
static void remove_false_folders(struct compilation *cx, const char *name)
{
	struct stat status;

	for (name = parent_of(cx, name); strchr(name, '/'); name = parent_of(cx, name)) {
		const char *path = cache_path(cx, name);

		if (exists_unexposed(parent_of(cx, path)) &&
		    (stat(path, &status) || !S_ISDIR(status.st_mode)))
			unlink(path);
	}
}

struct new_entry {
	const char *name;
	file_filler *fill;
	void *source;
};

static bool fill_with_checksum(int fd, void *source)
{
	const struct new_entry *entry = source;

	return entry->fill(fd, entry->source) && append_checksum(fd, entry->name);
}

static bool write_entry(struct compilation *cx, struct new_entry entry)
{
	const char *path = cache_path(cx, entry.name);

	remove_false_folders(cx, entry.name);
	if (!make_trusted_folders(cx, parent_of(cx, path)))
		return false;
	clear_place(path);
	return replace_file_from(path, fill_with_checksum, &entry);
}

bool cache_store_from(struct compilation *cx, const char *name, file_filler *fill, void *source)
{
	sigset_t mask;
	int error = 0;

	if (cx->options->disable_cache)
		return true;
	/* A signal would leave the draft behind. */
	mask = block_ending_signals();
	cx->cache_exposure = NULL;
	if (write_entry(cx, (struct new_entry){ name, fill, source })) {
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

void report_cache_failure(struct compilation *cx)
{
	const char *cause = strerror(errno), *folder = cache_folder(cx);

	if (cx->cache_exposure) {
		report_error("root does not trust the cache in %s, because %s", folder,
			     cx->cache_exposure);
		report_hint("delete the cache, or set TAPLINE_CACHE to a folder that only root can "
			    "change");
		return;
	}
	report_error("cannot write to the cache in %s: %s", folder, cause);
	if (cx->options->task == TASK_PREPARE)
		report_hint("make room there, or set TAPLINE_CACHE to a folder that you can write");
	else
		report_hint("make room there, set TAPLINE_CACHE to a folder that you can write, or "
			    "add --disable-cache");
}
