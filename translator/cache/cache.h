/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The cache. Entries are named by digests of what went into them, never change, and appear whole
 * by renaming, so any number of runs can share it. Deleting any part of it is safe.
 * An entry that is damaged (checksum.h), or that root cannot trust (exposure.h), counts as missing.
 */
#ifndef TAPLINE_CACHE_CACHE_H
#define TAPLINE_CACHE_CACHE_H

#include "common/file.h"
#include "translator/base/compilation.h"

const char *cache_folder(struct compilation *cx);

/* @name is relative to the cache's folder. */
const char *cache_path(struct compilation *cx, const char *name);

/* False under --disable-cache and --poison-cache. */
bool cache_is_readable(const struct compilation *cx);

/* Makes its folder. False, with errno set, on failure. */
bool cache_is_writable(struct compilation *cx);

/* All zero if it is missing, or the cache is not readable. It lasts as long as the compilation. */
struct file_bytes cache_map(struct compilation *cx, const char *name);

/*
 * Like cache_map(), for what must be opened as a file, which then has the checksum at its end. Or
 * NULL.
 */
const char *cache_find(struct compilation *cx, const char *name);

/* False, with errno set, on failure. Under --disable-cache, it only pretends. */
bool cache_store(struct compilation *cx, const char *name, const void *data, size_t size);

/*
 * Like cache_store(), for what is too large to hold: @fill writes it to @fd, or fails and sets
 * errno.
 */
bool cache_store_from(struct compilation *cx, const char *name, file_filler *fill, void *source);

/* Reports errno. */
void report_cache_failure(struct compilation *cx);

/* Removes the entries that were used longest ago, until the rest fit in the cache's limit. */
void cache_clean(struct compilation *cx);

#endif
