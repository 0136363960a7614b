/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The cache. Entries are named by digests of what went into them, never change, and appear whole
 * by renaming, so any number of runs can share it. Deleting any part of it is safe.
 */
#ifndef TAPLINE_CACHE_H
#define TAPLINE_CACHE_H

#include "common/file.h"
#include "translator/compilation.h"

/* @name is relative to the cache's folder. */
const char *cache_path(struct compilation *cx, const char *name);

/* False under --disable-cache and --poison-cache. */
bool cache_is_readable(const struct compilation *cx);

/* Makes its folder. False, with errno set, on failure. */
bool cache_is_writable(void);

/* NULL if it is missing, or the cache is not readable. @size may be NULL. */
void *cache_load(struct compilation *cx, const char *name, size_t *size);

/* The same, without a copy; all zero on failure. It lasts as long as the compilation. */
struct file_bytes cache_map(struct compilation *cx, const char *name);

/* A sealed entry ends with its own digest, which these add and check. A damaged one is missing. */
struct file_bytes cache_map_sealed(struct compilation *cx, const char *name);
bool cache_store_sealed(struct compilation *cx, const char *name, struct file_bytes bytes);

/* False, with errno set, on failure. Under --disable-cache, it only pretends. */
bool cache_store(struct compilation *cx, const char *name, const void *data, size_t size);

/* The same, for what is too large to hold: @fill writes it to @fd, or fails and sets errno. */
bool cache_store_from(struct compilation *cx, const char *name, file_filler *fill, void *source);

/* Reports errno. */
void report_cache_failure(const struct compilation *cx);

/* Removes the entries that were used longest ago, until the rest fit in the cache's limit. */
void cache_clean(struct compilation *cx);

#endif
