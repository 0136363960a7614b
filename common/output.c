// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes a script's output, and rotates its files. */
#include "common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <time.h>

#include "common/file.h"

static char *next_path(struct output *output)
{
	char path[PATH_MAX] = "";
	uint64_t number = output->next_number++;
	time_t now = time(NULL);
	struct tm local;

	strftime(path, sizeof(path), output->pattern, localtime_r(&now, &local));
	return number || output->rotation.file_bytes ? text_printf("%s.%" PRIu64, path, number) :
						       xstrdup(path);
}

static void keep_only_newest(struct output *output, const char *newest)
{
	int count;

	add_word(&output->kept_paths, "%s", newest);
	count = countargv(output->kept_paths);
	if (count <= output->rotation.file_count)
		return;
	unlink(output->kept_paths[0]);
	free(output->kept_paths[0]);
	memmove(output->kept_paths, output->kept_paths + 1, (size_t)count * sizeof(char *));
}

static bool open_file(struct output *output, const char *path)
{
	cleanup_close(&output->fd);
	output->fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	output->written = 0;
	if (output->fd < 0)
		output->error = errno;
	else if (output->rotation.file_count)
		keep_only_newest(output, path);
	return output->fd >= 0;
}

static void start_next_file(struct output *output)
{
	AUTO_FREE char *path = next_path(output);

	open_file(output, path);
}

void output_switch(struct output *output)
{
	if (output->pattern && !output->error)
		start_next_file(output);
}

bool output_init(struct output *output, const char *pattern, struct rotation rotation)
{
	AUTO_FREE char *path = NULL;

	*output = (struct output){ .fd = -1, .pattern = xstrdup(pattern), .rotation = rotation };
	path = next_path(output);
	if (open_file(output, path))
		return true;
	report_error("cannot write to %s: %m", path);
	report_hint("give -o a file in a folder that exists and is writable");
	return false;
}

void output_deinit(struct output *output)
{
	if (output->pattern)
		cleanup_close(&output->fd);
	free(output->pattern);
	freeargv(output->kept_paths);
}

static void append(struct output *output, const char *data, size_t size)
{
	if (!size || output->error)
		return;
	if (!write_all(output->fd, data, size))
		output->error = errno;
	output->written += (int64_t)size;
	output->is_mid_line = data[size - 1] != '\n';
}

static bool fits(const struct output *output, size_t size)
{
	return output->error || !output->rotation.file_bytes ||
	       output->written + (int64_t)size <= output->rotation.file_bytes;
}

/* How much of @text, which does not all fit, belongs in the current file. */
static size_t last_part(const struct output *output, const char *text, size_t size)
{
	size_t room = (size_t)(output->rotation.file_bytes - output->written);
	const char *newline = memrchr(text, '\n', room);

	if (newline)
		return (size_t)(newline + 1 - text);
	if (output->written && !output->is_mid_line)
		return 0;
	newline = memchr(text, '\n', size);
	return newline && output->written ? (size_t)(newline + 1 - text) : room;
}

void output_write_text(struct output *output, const char *text, size_t size)
{
	while (!fits(output, size)) {
		size_t part = last_part(output, text, size);

		append(output, text, part);
		text += part;
		size -= part;
		if (!output->error)
			start_next_file(output);
	}
	append(output, text, size);
}

void output_write_whole(struct output *output, const void *data, size_t size)
{
	if (output->written && !fits(output, size))
		start_next_file(output);
	append(output, data, size);
}

bool output_check(const struct output *output)
{
	if (!output->error || output->error == EPIPE)
		return true;
	report_error("cannot write the script's output: %s", strerror(output->error));
	report_hint("the run was stopped there; make room, or choose another file with -o");
	return false;
}
