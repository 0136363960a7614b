// SPDX-License-Identifier: GPL-2.0-or-later
/* The arena, its vectors and its cleanups. */
#include "translator/base/compilation.h"
#include "translator/base/options.h"

#include <stdalign.h>
#include <stdio_ext.h>

#define ARENA_CHUNK_BYTES (256 * 1024)

/* An obstack counts in int. And a sanitizer sees the ends only of blocks that are on their own. */
#ifdef FUZZING
#define LARGEST_IN_CHUNK 0
#else
#define LARGEST_IN_CHUNK (ARENA_CHUNK_BYTES / 4)
#endif

struct cleanup {
	struct cleanup *next;
	void (*release)(void *);
	void *resource;
};

void compilation_init(struct compilation *cx, const struct options *options)
{
	*cx = (struct compilation){ .options = options,
				    .backend = options->backend,
				    .arch = options->backend->arch };
	obstack_specify_allocation(&cx->arena, ARENA_CHUNK_BYTES, alignof(uint64_t), xmalloc, free);
	cx->text.stream = open_text(&cx->text.bytes, &cx->text.size);
	__fsetlocking(cx->text.stream, FSETLOCKING_BYCALLER);
}

void compilation_deinit(struct compilation *cx)
{
	for (const struct cleanup *cleanup = cx->cleanups; cleanup; cleanup = cleanup->next)
		cleanup->release(cleanup->resource);
	fclose(cx->text.stream);
	free(cx->text.bytes);
	obstack_free(&cx->arena, NULL);
}

void compilation_defer(struct compilation *cx, void (*release)(void *), void *resource)
{
	struct cleanup *cleanup = obstack_alloc(&cx->arena, sizeof(*cleanup));

	*cleanup = (struct cleanup){ cx->cleanups, release, resource };
	cx->cleanups = cleanup;
}

void *arena_allocate(struct compilation *cx, size_t size)
{
	if (size > LARGEST_IN_CHUNK)
		return arena_adopt(cx, xcalloc(size, 1));
	obstack_blank(&cx->arena, (int)size);
	memset(obstack_base(&cx->arena), 0, size);
	return obstack_finish(&cx->arena);
}

char *arena_copy(struct compilation *cx, const char *text, size_t length)
{
	return memcpy(arena_allocate(cx, length + 1), text, length);
}

char *arena_printf(struct compilation *cx, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	obstack_vprintf(&cx->arena, format, args);
	va_end(args);
	obstack_1grow(&cx->arena, '\0');
	return obstack_finish(&cx->arena);
}

FILE *arena_begin_text(struct compilation *cx)
{
	rewind(cx->text.stream);
	return cx->text.stream;
}

char *arena_end_text(struct compilation *cx)
{
	fflush(cx->text.stream);
	return arena_copy(cx, cx->text.bytes, cx->text.size);
}

void *arena_adopt(struct compilation *cx, void *block)
{
	if (block)
		compilation_defer(cx, free, block);
	return block;
}

void *vector_widen(struct compilation *cx, void *items, size_t count, size_t *capacity, size_t more,
		   size_t item_size)
{
	void *grown;

	if (count + more <= *capacity)
		return items;
	*capacity = MAX(count + more, 2 * *capacity);
	grown = arena_allocate(cx, *capacity * item_size);
	return count ? memcpy(grown, items, count * item_size) : grown;
}

void *vector_grow(struct compilation *cx, void *items, size_t *capacity, size_t item_size)
{
	return vector_widen(cx, items, *capacity, capacity, *capacity ? 1 : 4, item_size);
}

int compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int compare_addresses(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}
