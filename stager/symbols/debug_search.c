// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Lists and opens the candidates for a debug file. They are those of libdw's own search, which the
 * translator uses.
 */
#include "stager/symbols/debug_search.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "common/debuginfod.h"
#include "common/file.h"
#include "common/mappings.h"
#include "stager/sandbox/rights.h"

#define USUAL_FOLDER "/usr/lib/debug"
/* After this, a filesystem that does not answer ends our process, and the stager starts another. */
#define OPENING_SECONDS 300

struct candidate {
	const char *start; /* a folder that root has named, and so one that we open as root */
	char *path; /* from there, after "./" */
	bool is_inside; /* @start is the target's root */
	bool is_home; /* @start only counts if it holds the program */
};

struct candidates {
	const struct debug_request *request;
	const char *home; /* the program's folder, with no "/" at its end */
	struct candidate *items;
	size_t count;
	const char *start; /* these three are for the candidates that are added next */
	bool is_inside, is_home;
};

PRINTF_LIKE(2) static void add_candidate(struct candidates *candidates, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	APPEND(candidates->items, candidates->count,
	       ((struct candidate){ .start = candidates->start,
				    .path = text_vprintf(format, args),
				    .is_inside = candidates->is_inside,
				    .is_home = candidates->is_home }));
	va_end(args);
}

static int folder_length(const char *path)
{
	return (int)(lbasename(path) - path);
}

/* Without a link, a debug file is named after its program, or has the same name elsewhere. */
static void add_names_in(struct candidates *candidates, const char *program, const char *folder)
{
	const char *link = candidates->request->link;

	if (!*link)
		add_candidate(candidates, "%s%s.debug", folder, lbasename(program));
	add_candidate(candidates, "%s%s", folder, *link ? link : lbasename(program));
}

static void add_by_build_id(struct candidates *candidates, const char *folder)
{
	const struct debug_request *request = candidates->request;
	AUTO_FREE char *id = to_hex(request->build_id, request->build_id_size);

	if (request->build_id_size > 1)
		add_candidate(candidates, "%s/.build-id/%.2s/%s.debug", folder, id, id + 2);
}

/* A folder of debug files may repeat the whole of the program's path, or any end of it. */
static void add_by_name(struct candidates *candidates, const char *program, const char *folder)
{
	if (candidates->request->is_shared) {
		add_candidate(candidates, "%s/.dwz/%s", folder,
			      lbasename(candidates->request->link));
		return;
	}
	for (const char *tail = strchr(program, '/'); tail; tail = strchr(tail + 1, '/')) {
		AUTO_FREE char *path = text_printf("%s%.*s", folder, folder_length(tail), tail);

		add_names_in(candidates, program, path);
	}
}

/* Adds those of @folders that are relative. @home leads to the program's folder. */
static void add_below(struct candidates *candidates, const char *program, const char *home,
		      char **folders)
{
	for (char **folder = folders; !candidates->request->is_shared && *folder; folder++) {
		AUTO_FREE char *path = text_printf(".%s/%s%s", home, *folder, **folder ? "/" : "");

		if (**folder != '/')
			add_names_in(candidates, program, path);
	}
}

static void add_beside(struct candidates *candidates, const struct debug_search *search,
		       char **folders)
{
	const char *link = candidates->request->link, *name = search->name;

	if (candidates->request->is_shared && *link == '/') {
		add_candidate(candidates, ".%s", link);
	} else if (candidates->request->is_shared) {
		if (search->debug_name)
			add_candidate(candidates, ".%.*s%s", folder_length(search->debug_name),
				      search->debug_name, link);
		add_candidate(candidates, ".%.*s%s", folder_length(name), name, link);
	}
	add_below(candidates, name, candidates->home, folders);
}

/* @target_root may be NULL. The vDSO has no path, and so only its build id. */
static void list_candidates(struct candidates *candidates, const struct debug_search *search,
			    char **folders, const char *target_root)
{
	bool has_path = *search->name == '/';

	for (char **folder = folders; *folder; folder++) {
		candidates->start = *folder;
		if (**folder == '/')
			add_by_build_id(candidates, ".");
	}
	candidates->start = "/";
	if (has_path)
		add_beside(candidates, search, folders);
	/* Root may have put the program where its owner cannot walk to, as under /root. */
	candidates->start = candidates->home;
	candidates->is_home = true;
	if (has_path)
		add_below(candidates, search->name, "", folders);
	candidates->is_home = false;
	for (char **folder = folders; has_path && *folder; folder++) {
		candidates->start = *folder;
		if (**folder == '/')
			add_by_name(candidates, search->name, ".");
	}
	if (!target_root)
		return;
	candidates->start = target_root;
	candidates->is_inside = true;
	add_by_build_id(candidates, "." USUAL_FOLDER);
	if (has_path) {
		add_beside(candidates, search, folders);
		add_by_name(candidates, search->name, "." USUAL_FOLDER);
	}
}

/* Relative folders lie in the program's folder. */
static char **debug_folders(void)
{
	const char *chosen = getenv("TAPLINE_DEBUGINFO_PATH");
	AUTO_FREE char *list = text_printf(":.debug:%s", chosen ? chosen : USUAL_FOLDER);
	char **folders = NULL;

	for (char *rest = list; rest && *rest;)
		add_word(&folders, "%s", strsep(&rest, ":"));
	return folders;
}

/* Returns NULL if the target's root is ours. */
static char *root_of(pid_t target)
{
	char *path = text_printf("/proc/%d/root", live_thread_of(target));
	struct statx ours, theirs;

	if (target && !statx(AT_FDCWD, "/", 0, STATX_INO | STATX_MNT_ID, &ours) &&
	    !statx(AT_FDCWD, path, 0, STATX_INO | STATX_MNT_ID, &theirs) &&
	    (ours.stx_mnt_id != theirs.stx_mnt_id || ours.stx_ino != theirs.stx_ino))
		return path;
	free(path);
	return NULL;
}

/* A core file holds another process's memory. */
static bool is_debug_file(int fd)
{
	Elf64_Ehdr header;

	return pread(fd, &header, sizeof(header), 0) == sizeof(header) &&
	       !memcmp(header.e_ident, ELFMAG, SELFMAG) && header.e_type != ET_CORE;
}

/* The program's path may lead elsewhere by now. */
static int open_start(const struct debug_search *search, const struct candidate *candidate)
{
	int start = open(candidate->start, O_PATH | O_DIRECTORY | O_CLOEXEC);
	AUTO_CLOSE int program = -1;

	if (start < 0 || !candidate->is_home)
		return start;
	program = openat(start, lbasename(search->name), O_PATH | O_NOFOLLOW | O_CLOEXEC);
	if (program >= 0 && have_same_file(program, search->program))
		return start;
	close(start);
	return -1;
}

static int open_candidate(struct debug_search *search, const struct candidate *candidate,
			  struct rights here)
{
	AUTO_CLOSE int start = open_start(search, candidate);
	int fd = start < 0 ? -1 :
			     open_plain_file(candidate->is_inside ? owner_rights(search->program) :
								    here,
					     start, candidate->path,
					     RESOLVE_NO_MAGICLINKS |
						     (candidate->is_inside ? RESOLVE_IN_ROOT : 0));

	if (start >= 0 && fd < 0 && errno == EACCES && !search->denied)
		search->denied = text_printf("%s%s",
					     streq(candidate->start, "/") ? "" : candidate->start,
					     candidate->path + strlen("."));
	if (fd < 0 || (!have_same_file(fd, search->program) && is_debug_file(fd)))
		return fd;
	close(fd);
	return -1;
}

static int fetch(const struct debug_request *request)
{
	AUTO_FREE char *path = download_debuginfo(&(struct download){
		.build_id = request->build_id, .id_size = request->build_id_size });

	return path ? open_plain_file(ROOT_RIGHTS, AT_FDCWD, path, 0) : -1;
}

static int open_next(struct debug_search *search, const struct debug_request *request)
{
	AUTO_WORDS char **folders = debug_folders();
	AUTO_FREE char *target_root = root_of(search->target);
	AUTO_FREE char *home =
		text_printf("%.*s", MAX(folder_length(search->name) - 1, 0), search->name);
	struct candidates candidates = { .request = request, .home = home };
	struct rights here;
	int fd = -1;

	list_candidates(&candidates, search, folders, target_root);
	alarm(OPENING_SECONDS);
	here = owner_rights_here(search->program);
	while (fd < 0 && search->next < candidates.count)
		fd = open_candidate(search, &candidates.items[search->next++], here);
	alarm(0);
	if (fd < 0 && search->may_fetch && request->build_id_size &&
	    search->next++ == candidates.count)
		fd = fetch(request);
	for (size_t i = 0; i < candidates.count; i++)
		free(candidates.items[i].path);
	free(candidates.items);
	return fd;
}

static void replace_text(char **text, char *replacement)
{
	free(*text);
	*text = replacement;
}

int debug_search_open(void *opener, const void *message, size_t size)
{
	const struct debug_request *request = message;
	struct debug_search *search = opener;
	int fd;

	if (size != sizeof(*request) || request->build_id_size > LONGEST_BUILD_ID ||
	    !memchr(request->link, '\0', sizeof(request->link)))
		return -1;
	if (!request->is_repeated)
		search->next = 0;
	fd = open_next(search, request);
	if (fd >= 0)
		replace_text(&search->denied, NULL);
	if (fd >= 0 && !request->is_shared)
		replace_text(&search->debug_name, name_of_descriptor(fd));
	return fd;
}

void debug_search_deinit(struct debug_search *search)
{
	free(search->debug_name);
	free(search->denied);
}
