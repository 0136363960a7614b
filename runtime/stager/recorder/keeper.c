// SPDX-License-Identifier: GPL-2.0-or-later
/* See keeper.h. */
#include "runtime/stager/recorder/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <syslog.h>

#include "runtime/stager/recorder/backlog.h"
#include "runtime/stager/recorder/channel.h"

#define USUAL_BACKLOG_MB 16
#define MESSAGE_BACKLOG_BYTES ((size_t)256 * 1024)

/* A caller states its business as it connects. */
#define CALLER_PATIENCE_SECONDS 5

enum visit {
	VISIT_NONE,
	VISIT_START, /* is shown the messages until the probes are armed */
	VISIT_ATTACH,
	VISIT_REMOVE, /* is shown the messages until the end */
};

struct stream {
	int pipe;
	enum packet_kind kind;
	const char *what;
	struct backlog backlog;
};

struct keeper {
	struct keeper_links links;
	struct stream output, messages;
	int visitor;
	enum visit visit;
	bool is_held; /* the visitor has no room for output */
	int status; /* -1 while the stager runs */
	bool is_armed;
	bool is_dismissed; /* by a signal, so that it waits for no reader */
	bool is_done;
};

void keeper_signals(sigset_t *signals)
{
	static const int taken[] = { SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGUSR2 };

	sigemptyset(signals);
	for (size_t i = 0; i < ARRAY_SIZE(taken); i++)
		sigaddset(signals, taken[i]);
}

static void close_descriptor(int *fd)
{
	cleanup_close(fd);
	*fd = -1;
}

static void end_visit(struct keeper *keeper)
{
	close_descriptor(&keeper->visitor);
	keeper->visit = VISIT_NONE;
	keeper->is_held = false;
}

static void signal_stager(const struct keeper *keeper, int signal)
{
	if (keeper->status < 0)
		kill(keeper->links.stager, signal);
}

static void add_message(struct keeper *keeper, char *text)
{
	backlog_add(&keeper->messages.backlog, text, strlen(text));
	free(text);
}

/* While someone reads, the stager waits for room, as it would for any reader. */
static bool takes_more(const struct keeper *keeper, const struct stream *stream)
{
	return stream->pipe >= 0 &&
	       (keeper->visit != VISIT_ATTACH || backlog_room(&stream->backlog) >= PACKET_BYTES);
}

/* Once the stager has gone, only a command that it started can be holding the pipe open. */
static void fill(struct keeper *keeper, struct stream *stream)
{
	char text[PACKET_BYTES];
	ssize_t got;

	if (!takes_more(keeper, stream))
		return;
	got = read(stream->pipe, text, sizeof(text));
	if (got > 0)
		backlog_add(&stream->backlog, text, (size_t)got);
	else if (!got || keeper->status >= 0)
		close_descriptor(&stream->pipe);
}

/* Each of these three returns whether all that it had to send has gone. */
static bool send_loss(const struct keeper *keeper, struct stream *stream)
{
	AUTO_FREE char *warning = NULL;

	if (!stream->backlog.dropped_lines)
		return true;
	warning = text_printf("WARNING: %" PRIu64 " older lines of %s made way for newer ones\n"
			      "  hint: attach sooner, keep more with -s, or write a file with -o\n",
			      stream->backlog.dropped_lines, stream->what);
	if (!packet_send(keeper->visitor, PACKET_MESSAGES, warning, strlen(warning)))
		return false;
	stream->backlog.dropped_lines = 0;
	return true;
}

static bool send_stream(const struct keeper *keeper, struct stream *stream)
{
	char text[PACKET_BYTES];

	if (!send_loss(keeper, stream))
		return false;
	while (stream->backlog.size) {
		size_t size = backlog_peek(&stream->backlog, text, sizeof(text));

		if (!packet_send(keeper->visitor, stream->kind, text, size))
			return false;
		backlog_consume(&stream->backlog, size);
	}
	return true;
}

static bool has_ended(const struct keeper *keeper)
{
	return keeper->status >= 0 && keeper->output.pipe < 0 && keeper->messages.pipe < 0;
}

static void discard_output(struct keeper *keeper)
{
	struct backlog *backlog = &keeper->output.backlog;

	if (backlog->size)
		add_message(keeper, text_printf("WARNING: %zu bytes of output were never read\n"
						"  hint: to see a recorder's last output, stop it "
						"with tapline-run -A and Ctrl-C\n",
						backlog->size));
	backlog_consume(backlog, backlog->size);
}

static bool send_news(struct keeper *keeper)
{
	const char *name = keeper->links.name;
	uint8_t status = keeper->visit == VISIT_REMOVE ? EXIT_SUCCESS : (uint8_t)keeper->status;

	/* A script that ends before its probes are armed was never a recorder. */
	if (keeper->visit == VISIT_START && !keeper->is_armed && keeper->status >= 0)
		keeper->visit = VISIT_ATTACH;
	if (keeper->visit == VISIT_REMOVE && has_ended(keeper))
		discard_output(keeper);
	if ((keeper->visit == VISIT_ATTACH && !keeper->is_held &&
	     !send_stream(keeper, &keeper->output)) ||
	    !send_stream(keeper, &keeper->messages))
		return false;
	if (keeper->visit == VISIT_START && keeper->is_armed) {
		if (!packet_send(keeper->visitor, PACKET_STARTED, name, strlen(name)))
			return false;
		end_visit(keeper);
	} else if (has_ended(keeper) && !keeper->is_held) {
		/* Whoever has the status may at once start another under this name. */
		if (keeper->links.listener >= 0)
			channel_remove(name);
		close_descriptor(&keeper->links.listener);
		keeper->is_done = packet_send(keeper->visitor, PACKET_STATUS, &status, 1);
		return keeper->is_done;
	}
	return true;
}

static void describe(const struct keeper *keeper, int caller)
{
	const char *state = keeper->status > 0		  ? "failed" :
			    !keeper->status		  ? "ended" :
			    !keeper->is_armed		  ? "starting" :
			    keeper->visit == VISIT_ATTACH ? "attached" :
							    "running";
	AUTO_FREE char *line = text_printf("%s\t%d\t%s\t%zu\n", keeper->links.name, getpid(), state,
					   keeper->output.backlog.size);

	packet_send(caller, PACKET_OUTPUT, line, strlen(line));
	packet_send(caller, PACKET_STATUS, &(uint8_t){ EXIT_SUCCESS }, 1);
}

static void admit_caller(struct keeper *keeper)
{
	const struct timeval patience = { CALLER_PATIENCE_SECONDS };
	AUTO_CLOSE int caller = accept4(keeper->links.listener, NULL, NULL, SOCK_CLOEXEC);
	struct packet request;

	if (setsockopt(caller, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)) ||
	    !packet_receive(caller, &request))
		return;
	if (request.kind == PACKET_DESCRIBE) {
		describe(keeper, caller);
	} else if (keeper->visit != VISIT_NONE) {
		packet_send(caller, PACKET_BUSY, NULL, 0);
	} else if (request.kind == PACKET_ATTACH || request.kind == PACKET_REMOVE) {
		keeper->visit = request.kind == PACKET_ATTACH ? VISIT_ATTACH : VISIT_REMOVE;
		keeper->visitor = dup(caller);
		if (keeper->visit == VISIT_REMOVE)
			signal_stager(keeper, SIGTERM);
	}
}

static void hear_visitor(struct keeper *keeper)
{
	struct packet packet;

	if (!packet_receive(keeper->visitor, &packet))
		end_visit(keeper);
	else if (packet.kind == PACKET_SIGNAL)
		signal_stager(keeper, packet.contents[0]);
	else if (packet.kind == PACKET_HOLD)
		keeper->is_held = packet.contents[0];
}

static void reap_stager(struct keeper *keeper)
{
	int status;

	if (waitpid(keeper->links.stager, &status, WNOHANG) <= 0)
		return;
	keeper->status = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
	if (WIFSIGNALED(status))
		add_message(keeper, text_printf("ERROR: the recorder's stager was ended by a "
						"signal: %s\n",
						strsignal(WTERMSIG(status))));
}

static void take_signal(struct keeper *keeper, int signals)
{
	struct signalfd_siginfo signal;

	if (read(signals, &signal, sizeof(signal)) != sizeof(signal))
		return;
	if (signal.ssi_signo == SIGCHLD) {
		reap_stager(keeper);
	} else if (signal.ssi_signo == SIGUSR2) {
		signal_stager(keeper, SIGUSR2);
	} else {
		keeper->is_dismissed = true;
		signal_stager(keeper, SIGTERM);
	}
}

static void log_messages(struct keeper *keeper)
{
	struct backlog *backlog = &keeper->messages.backlog;
	char text[PACKET_BYTES + 1];

	discard_output(keeper);
	openlog("tapline-run", LOG_PID, LOG_DAEMON);
	while (backlog->size) {
		size_t size = backlog_peek(backlog, text, PACKET_BYTES);
		char *rest = text;

		text[size] = '\0';
		backlog_consume(backlog, size);
		while (rest && *rest)
			syslog(LOG_WARNING, "%s: %s", keeper->links.name, strsep(&rest, "\n"));
	}
}

static bool awaits_reader(const struct keeper *keeper)
{
	return keeper->links.listener >= 0 && !keeper->is_dismissed &&
	       (keeper->status || keeper->output.backlog.size || keeper->messages.backlog.size);
}

static void take_turn(struct keeper *keeper, int signals)
{
	bool is_blocked = keeper->visit != VISIT_NONE && !send_news(keeper);
	bool takes_output = takes_more(keeper, &keeper->output);
	bool takes_messages = takes_more(keeper, &keeper->messages);
	struct pollfd sources[] = {
		{ keeper->links.armed, POLLIN },
		{ signals, POLLIN },
		{ keeper->visitor, is_blocked ? POLLIN | POLLOUT : POLLIN },
		{ keeper->links.listener, POLLIN },
		{ takes_output ? keeper->output.pipe : -1, POLLIN },
		{ takes_messages ? keeper->messages.pipe : -1, POLLIN },
	};
	bool is_draining = keeper->status >= 0 && (takes_output || takes_messages);

	keeper->is_done |= keeper->visit == VISIT_NONE && has_ended(keeper) &&
			   !awaits_reader(keeper);
	if (keeper->is_done || poll(sources, ARRAY_SIZE(sources), is_draining ? 0 : -1) < 0)
		return;
	if (sources[0].revents) {
		keeper->is_armed = read(keeper->links.armed, &(char){ 0 }, 1) > 0;
		close_descriptor(&keeper->links.armed);
	}
	if (sources[1].revents)
		take_signal(keeper, signals);
	if (sources[2].revents & ~POLLOUT)
		hear_visitor(keeper);
	if (sources[3].revents)
		admit_caller(keeper);
	fill(keeper, &keeper->output);
	fill(keeper, &keeper->messages);
}

static void stream_init(struct stream *stream, size_t capacity)
{
	fcntl(stream->pipe, F_SETFL, O_NONBLOCK);
	backlog_init(&stream->backlog, capacity);
}

void keep(const struct keeper_links *links, const struct run_options *options)
{
	struct keeper keeper = {
		.links = *links,
		.output = { links->output, PACKET_OUTPUT, "output" },
		.messages = { links->messages, PACKET_MESSAGES, "messages" },
		.visitor = links->starter,
		.visit = VISIT_START,
		.status = -1,
	};
	sigset_t taken;
	int signals;

	keeper_signals(&taken);
	signals = signalfd(-1, &taken, SFD_CLOEXEC);
	stream_init(&keeper.output,
		    (size_t)(options->buffer_mb ? options->buffer_mb : USUAL_BACKLOG_MB) << 20);
	stream_init(&keeper.messages, MESSAGE_BACKLOG_BYTES);
	while (!keeper.is_done)
		take_turn(&keeper, signals);
	if (keeper.links.listener >= 0)
		channel_remove(links->name);
	log_messages(&keeper);
	backlog_deinit(&keeper.output.backlog);
	backlog_deinit(&keeper.messages.backlog);
}
