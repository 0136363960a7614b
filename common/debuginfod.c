// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Fetches files from debuginfod servers. The client library is loaded on need, as libdw loads it,
 * since it brings in all of curl. It runs in a child: to cancel a query would have its cache say
 * that no server has the file.
 */
#include "common/debuginfod.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "common/file.h"

#define USUAL_PATIENCE_SECONDS 6
/* The child sends this, or a path, or nothing. */
#define SILENCE "?"

struct client;

static struct {
	struct client *(*begin)(void);
	void (*set_progress)(struct client *, int (*)(struct client *, long, long));
	const char *(*url_of)(struct client *);
	int (*find)(struct client *, const void *, int, char **);
	const struct download *download;
	double deadline;
	int out;
	bool has_answer, has_warned;
} query;

static long patience_seconds(void)
{
	const char *chosen = getenv("DEBUGINFOD_TIMEOUT");

	return chosen ? strtol(chosen, NULL, 10) : USUAL_PATIENCE_SECONDS;
}

static void warn_of_silence(bool goes_on)
{
	report_warning("no answer in %ld s from the debuginfod server %s; %s", patience_seconds(),
		       getenv("DEBUGINFOD_URLS"),
		       goes_on ? "still waiting" : "going on without it");
	report_hint("correct or unset DEBUGINFOD_URLS, or give a slow server more seconds with "
		    "DEBUGINFOD_TIMEOUT");
}

/* The client calls this every second, and has a URL once a server is sending. */
static int note_progress(struct client *client, long done, long total)
{
	const char *url = query.url_of(client);

	if (url && query.download->shows_progress && !query.has_answer)
		fprintf(stderr, "Downloading from %s\n", url);
	if (url && query.download->shows_progress && total > 0 && isatty(STDERR_FILENO))
		fprintf(stderr, "%ld of %ld MB\r", done >> 20, total >> 20);
	query.has_answer |= !!url;
	if (query.has_answer || query.has_warned || patience_seconds() <= 0 ||
	    monotonic_seconds() < query.deadline)
		return 0;
	query.has_warned = true;
	warn_of_silence(query.download->is_patient);
	if (query.download->is_patient)
		return 0;
	write_all(query.out, SILENCE, strlen(SILENCE));
	_exit(EXIT_FAILURE);
}

static _Noreturn void ask_servers(const struct download *download, int out)
{
	void *library = dlopen("libdebuginfod.so.1", RTLD_LAZY);
	struct client *client = NULL;
	char *path = NULL;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (!library)
		_exit(EXIT_FAILURE);
	query.begin = dlsym(library, "debuginfod_begin");
	query.set_progress = dlsym(library, "debuginfod_set_progressfn");
	query.url_of = dlsym(library, "debuginfod_get_url");
	query.find = dlsym(library, "debuginfod_find_debuginfo");
	if (!query.begin || !query.set_progress || !query.url_of || !query.find ||
	    !(client = query.begin()))
		_exit(EXIT_FAILURE);
	query.download = download;
	query.deadline = monotonic_seconds() + (double)patience_seconds();
	query.out = out;
	query.set_progress(client, note_progress);
	if (query.find(client, download->build_id, (int)download->id_size, &path) >= 0 && path)
		write_all(out, path, strlen(path));
	_exit(EXIT_SUCCESS);
}

char *download_debuginfo(const struct download *download)
{
	static bool is_silent;
	const char *servers = getenv("DEBUGINFOD_URLS");
	char reply[PATH_MAX] = "";
	int ends[2];
	pid_t child;

	if (!servers || !*servers || !download->id_size || (is_silent && !download->is_patient) ||
	    pipe2(ends, O_CLOEXEC))
		return NULL;
	child = fork();
	if (!child)
		ask_servers(download, ends[1]);
	close(ends[1]);
	read_all(ends[0], reply, sizeof(reply) - 1);
	close(ends[0]);
	if (child > 0)
		TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
	is_silent |= streq(reply, SILENCE);
	return *reply && !streq(reply, SILENCE) ? xstrdup(reply) : NULL;
}
