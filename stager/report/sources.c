// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds and reads source files, with no more rights than their authors have. */
#include "stager/report/sources.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "common/file.h"
#include "stager/report/table.h"

#define TAB_WIDTH 8
#define LARGEST_SOURCE_BYTES (64 << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Debuginfo can name anything, such as a device or root's secrets. */
static char *read_as(struct rights rights, int folder, const char *name, uint64_t resolve)
{
	AUTO_CLOSE int fd = open_plain_file(rights, folder, name, resolve | RESOLVE_NO_MAGICLINKS);
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		return NULL;
	return read_start(fd, (size_t)MIN(status.st_size, LARGEST_SOURCE_BYTES));
}

/* Root has named @path, and so vouches for all that lies under it. */
static char *read_source(const struct sources *sources, const char *path, const char *name)
{
	AUTO_CLOSE int folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	char *text;

	name += strspn(name, "/");
	text = read_as(ROOT_RIGHTS, folder, name, RESOLVE_BENEATH);
	return text || errno != EXDEV ? text : read_as(sources->rights, folder, name, 0);
}

static char *read_by_own_path(struct sources *sources, const char *name)
{
	char *text = read_as(sources->rights, AT_FDCWD, name, 0);
	AUTO_FREE char *shown = NULL;

	if (text || sources->has_warned || !sources->rights.user ||
	    (errno != EACCES && errno != ENOENT) || !file_exists(name))
		return text;
	shown = make_printable(xstrdup(name));
	report_warning("the source %s is not shown, since the user whose program names it may not "
		       "be allowed to read it",
		       shown);
	report_hint("if it is meant to be shown, put its folder in TAPLINE_SOURCE_PATH");
	sources->has_warned = true;
	return NULL;
}

/* A tree that has moved keeps the ends of its paths. */
static char *read_from_chosen_folders(const struct sources *sources, const char *name)
{
	AUTO_FREE char *folders =
		xstrdup(getenv("TAPLINE_SOURCE_PATH") ? getenv("TAPLINE_SOURCE_PATH") : "");
	char *text = NULL;

	for (char *rest = folders; rest && !text;) {
		const char *folder = strsep(&rest, ":");

		for (const char *tail = name; *folder && tail && !text;
		     tail = strchr(tail + 1, '/'))
			text = read_source(sources, folder, tail);
	}
	return text;
}

static char *read_from_kernel_tree(const struct sources *sources, const char *name)
{
	AUTO_FREE char *built = NULL, *packaged = NULL;
	struct utsname running;
	const char *dot;
	char *text;

	uname(&running);
	dot = strchrnul(running.release, '.');
	built = text_printf("/lib/modules/%s/source", running.release);
	packaged = text_printf(
		"/usr/src/linux-source-%.*s",
		(int)(dot - running.release + (*dot ? 1 + strspn(dot + 1, "0123456789") : 0)),
		running.release);
	text = read_source(sources, built, name);
	return text ? text : read_source(sources, packaged, name);
}

static char *expand_line(const char *line)
{
	AUTO_FREE char *valid = valid_text(line);
	size_t size;
	char *expanded;
	FILE *out = open_text(&expanded, &size);

	for (const char *at = valid; *at && !streq(at, "\r"); at++) {
		if (*at == '\t')
			fprintf(out, "%*s", (int)(TAB_WIDTH - ftell(out) % TAB_WIDTH), "");
		else
			fputc(*at, out);
	}
	fclose(out);
	return make_printable(expanded);
}

static void load_source(struct sources *sources, const char *name)
{
	AUTO_FREE char *text = *name ? read_from_chosen_folders(sources, name) : NULL;
	char *rest;

	if (!text && name[0] != '/')
		text = read_from_kernel_tree(sources, name);
	if (!text)
		text = read_by_own_path(sources, name);
	sources_deinit(sources);
	sources->name = xstrdup(name);
	rest = text && starts_with(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text;
	while (rest && *rest)
		APPEND(sources->lines, sources->line_count, expand_line(strsep(&rest, "\n")));
}

const char *source_line(struct sources *sources, const char *file, int64_t line)
{
	if (!sources->name || !streq(sources->name, file))
		load_source(sources, file);
	return (uint64_t)line - 1 < sources->line_count ? sources->lines[line - 1] : NULL;
}

void sources_deinit(struct sources *sources)
{
	for (size_t i = 0; i < sources->line_count; i++)
		free(sources->lines[i]);
	free(sources->lines);
	free(sources->name);
	sources->name = NULL;
	sources->lines = NULL;
	sources->line_count = 0;
}
