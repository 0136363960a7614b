// SPDX-License-Identifier: GPL-2.0-or-later
/* Receives a module and its command line over the connection, and then watches the connection. */
#include "stager/serve.h"

#include <errno.h>
#include <fcntl.h>
#include <paths.h>
#include <poll.h>
#include <signal.h>
#include <sys/utsname.h>

#include "common/file.h"
#include "common/remote.h"
#include "common/threads.h"
#include "stager/output/printer.h"

/* The kernel takes no larger module. */
#define LARGEST_CONTENTS (1U << 30)

static int connection, nowhere;

static bool receive_in_time(struct remote_frame *frame, int milliseconds)
{
	return poll(&(struct pollfd){ .fd = connection, .events = POLLIN }, 1, milliseconds) > 0 &&
	       read_all(connection, frame, sizeof(*frame));
}

/* sshd notices no cut cable, and would leave the probes armed for good. */
static void *watch_connection(void *first_heartbeat)
{
	struct remote_frame frame = *(const struct remote_frame *)first_heartbeat;
	int patience = 0;

	do {
		if (frame.kind == REMOTE_HEARTBEAT)
			patience = (int)MIN(frame.value, INT32_MAX);
		else if (frame.kind == REMOTE_SIGNAL)
			kill(getpid(), frame.value == SIGINT ? SIGINT : SIGTERM);
		else if (frame.kind == REMOTE_HOLD)
			hold_printers(frame.value);
	} while (receive_in_time(&frame, patience));
	/* The signal restarts a write that is stuck, which then finds these. */
	dup2(nowhere, STDOUT_FILENO);
	dup2(nowhere, STDERR_FILENO);
	hold_printers(false);
	kill(getpid(), SIGTERM);
	return NULL;
}

/* The result has a NUL after it. */
static char *receive_contents(const struct remote_frame *frame)
{
	char *contents = frame->value < LARGEST_CONTENTS ? xcalloc(frame->value + 1, 1) : NULL;

	if (contents && read_all(connection, contents, frame->value))
		return contents;
	free(contents);
	return NULL;
}

static bool receive_run(struct remote_frame *frame, char ***words, struct module_file *module)
{
	char *contents;

	while (frame->kind == REMOTE_WORD) {
		AUTO_FREE char *word = receive_contents(frame);

		if (!word || !read_all(connection, frame, sizeof(*frame)))
			return false;
		add_word(words, "%s", word);
	}
	contents = frame->kind == REMOTE_MODULE ? receive_contents(frame) : NULL;
	if (!contents)
		return false;
	module_file_adopt(module, contents, frame->value);
	return read_all(connection, frame, sizeof(*frame)) && frame->kind == REMOTE_HEARTBEAT;
}

enum serve_result serve_caller(char ***words, struct module_file *module)
{
	static struct remote_frame frame;
	struct utsname kernel;
	pthread_t watcher;

	/* Neither the script nor its command may read the frames. */
	connection = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	nowhere = open(_PATH_DEVNULL, O_RDWR | O_CLOEXEC);
	dup2(nowhere, STDIN_FILENO);
	uname(&kernel);
	dprintf(STDOUT_FILENO, REMOTE_GREETING "\t" REMOTE_VERSION "\t%s\t%s\t%s\n", kernel.machine,
		kernel.release, kernel.version);
	if (!read_all(connection, &frame, sizeof(frame)))
		return SERVE_NOTHING;
	if (!receive_run(&frame, words, module)) {
		report_error("what came on standard input is not a whole request");
		report_hint("--serve is for tapline --remote, which runs it through ssh");
		return SERVE_FAILED;
	}
	if (start_thread(&watcher, watch_connection, &frame))
		return SERVE_RUN;
	report_error("cannot start a thread: %m");
	return SERVE_FAILED;
}
