// SPDX-License-Identifier: GPL-2.0-or-later
/* The recorder daemon's loop, which reads the stager's pipes and serves one client at a time. */
#include "stager/recorder/daemon.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <syslog.h>

#include "stager/recorder/backlog.h"
#include "stager/recorder/channel.h"

#define USUAL_BACKLOG_MB 16
#define MESSAGE_BACKLOG_BYTES ((size_t)256 * 1024)

/* A client sends its request as soon as it connects. */
#define CLIENT_TIMEOUT_SECONDS 5

enum client_kind {
	CLIENT_NONE,
	CLIENT_START, /* is shown the messages until the probes are armed */
	CLIENT_ATTACH,
	CLIENT_REMOVE, /* is shown the messages until the end */
};

struct stream {
	int pipe;
	enum packet_kind kind;
	const char *what;
	struct backlog backlog;
};

struct recorder_daemon {
	struct daemon_links links;
	struct stream output, messages;
	int client;
	enum client_kind client_kind;
	bool is_held; /* the client has no room for output */
	int status; /* -1 while the stager runs */
	bool is_armed;
	bool is_dismissed; /* by a signal, so that it waits for no reader */
	bool is_done;
};

void daemon_signals(sigset_t *signals)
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

static void drop_client(struct recorder_daemon *daemon)
{
	close_descriptor(&daemon->client);
	daemon->client_kind = CLIENT_NONE;
	daemon->is_held = false;
}

static void signal_stager(const struct recorder_daemon *daemon, int signal)
{
	if (daemon->status < 0)
		kill(daemon->links.stager, signal);
}

static void add_message(struct recorder_daemon *daemon, char *text)
{
	backlog_add(&daemon->messages.backlog, text, strlen(text));
	free(text);
}

/* While someone reads, the stager waits for room, as it would for any reader. */
static bool takes_more(const struct recorder_daemon *daemon, const struct stream *stream)
{
	return stream->pipe >= 0 && (daemon->client_kind != CLIENT_ATTACH ||
				     backlog_room(&stream->backlog) >= PACKET_BYTES);
}

/* Once the stager has gone, only a command that it started can be holding the pipe open. */
static void fill(struct recorder_daemon *daemon, struct stream *stream)
{
	char text[PACKET_BYTES];
	ssize_t got;

	if (!takes_more(daemon, stream))
		return;
	got = read(stream->pipe, text, sizeof(text));
	if (got > 0)
		backlog_add(&stream->backlog, text, (size_t)got);
	else if (!got || daemon->status >= 0)
		close_descriptor(&stream->pipe);
}

/* Each of these three returns whether all that it had to send has gone. */
static bool send_loss(const struct recorder_daemon *daemon, struct stream *stream)
{
	AUTO_FREE char *warning = NULL;

	if (!stream->backlog.dropped_lines)
		return true;
	warning = text_printf("WARNING: %" PRIu64 " older lines of %s made way for newer ones\n"
			      "  hint: attach sooner, keep more with -s, or write a file with -o\n",
			      stream->backlog.dropped_lines, stream->what);
	if (!packet_send(daemon->client, PACKET_MESSAGES, warning, strlen(warning)))
		return false;
	stream->backlog.dropped_lines = 0;
	return true;
}

static bool send_stream(const struct recorder_daemon *daemon, struct stream *stream)
{
	char text[PACKET_BYTES];

	if (!send_loss(daemon, stream))
		return false;
	while (stream->backlog.size) {
		size_t size = backlog_peek(&stream->backlog, text, sizeof(text));

		if (!packet_send(daemon->client, stream->kind, text, size))
			return false;
		backlog_consume(&stream->backlog, size);
	}
	return true;
}

static bool has_ended(const struct recorder_daemon *daemon)
{
	return daemon->status >= 0 && daemon->output.pipe < 0 && daemon->messages.pipe < 0;
}

static void discard_output(struct recorder_daemon *daemon)
{
	struct backlog *backlog = &daemon->output.backlog;

	if (backlog->size)
		add_message(daemon, text_printf("WARNING: %zu bytes of output were never read\n"
						"  hint: to see a recorder's last output, stop it "
						"with tapline-run -A and Ctrl-C\n",
						backlog->size));
	backlog_consume(backlog, backlog->size);
}

static bool send_news(struct recorder_daemon *daemon)
{
	const char *name = daemon->links.name;
	uint8_t status = daemon->client_kind == CLIENT_REMOVE ? EXIT_SUCCESS :
								(uint8_t)daemon->status;

	/* A script that ends before its probes are armed was never a recorder. */
	if (daemon->client_kind == CLIENT_START && !daemon->is_armed && daemon->status >= 0)
		daemon->client_kind = CLIENT_ATTACH;
	if (daemon->client_kind == CLIENT_REMOVE && has_ended(daemon))
		discard_output(daemon);
	if ((daemon->client_kind == CLIENT_ATTACH && !daemon->is_held &&
	     !send_stream(daemon, &daemon->output)) ||
	    !send_stream(daemon, &daemon->messages))
		return false;
	if (daemon->client_kind == CLIENT_START && daemon->is_armed) {
		if (!packet_send(daemon->client, PACKET_STARTED, name, strlen(name)))
			return false;
		drop_client(daemon);
	} else if (has_ended(daemon) && !daemon->is_held) {
		/* Whoever has the status may at once start another under this name. */
		if (daemon->links.listener >= 0)
			channel_remove(name);
		close_descriptor(&daemon->links.listener);
		daemon->is_done = packet_send(daemon->client, PACKET_STATUS, &status, 1);
		return daemon->is_done;
	}
	return true;
}

static void describe(const struct recorder_daemon *daemon, int caller)
{
	const char *state = daemon->status > 0			 ? "failed" :
			    !daemon->status			 ? "ended" :
			    !daemon->is_armed			 ? "starting" :
			    daemon->client_kind == CLIENT_ATTACH ? "attached" :
								   "running";
	AUTO_FREE char *line = text_printf("%s\t%d\t%s\t%zu\n", daemon->links.name, getpid(), state,
					   daemon->output.backlog.size);

	packet_send(caller, PACKET_OUTPUT, line, strlen(line));
	packet_send(caller, PACKET_STATUS, &(uint8_t){ EXIT_SUCCESS }, 1);
}

static void accept_client(struct recorder_daemon *daemon)
{
	const struct timeval patience = { .tv_sec = CLIENT_TIMEOUT_SECONDS };
	AUTO_CLOSE int caller = accept4(daemon->links.listener, NULL, NULL, SOCK_CLOEXEC);
	struct packet request;

	if (setsockopt(caller, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)) ||
	    !packet_receive(caller, &request))
		return;
	if (request.kind == PACKET_DESCRIBE) {
		describe(daemon, caller);
	} else if (daemon->client_kind != CLIENT_NONE) {
		packet_send(caller, PACKET_BUSY, NULL, 0);
	} else if (request.kind == PACKET_ATTACH || request.kind == PACKET_REMOVE) {
		daemon->client_kind = request.kind == PACKET_ATTACH ? CLIENT_ATTACH : CLIENT_REMOVE;
		daemon->client = dup(caller);
		if (daemon->client_kind == CLIENT_REMOVE)
			signal_stager(daemon, SIGTERM);
	}
}

static void read_client(struct recorder_daemon *daemon)
{
	struct packet packet;

	if (!packet_receive(daemon->client, &packet))
		drop_client(daemon);
	else if (packet.kind == PACKET_SIGNAL)
		signal_stager(daemon, packet.contents[0]);
	else if (packet.kind == PACKET_HOLD)
		daemon->is_held = packet.contents[0];
}

static void reap_stager(struct recorder_daemon *daemon)
{
	int status;

	if (waitpid(daemon->links.stager, &status, WNOHANG) <= 0)
		return;
	daemon->status = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
	if (WIFSIGNALED(status))
		add_message(daemon, text_printf("ERROR: the recorder's stager was ended by a "
						"signal: %s\n",
						strsignal(WTERMSIG(status))));
}

static void take_signal(struct recorder_daemon *daemon, int signals)
{
	struct signalfd_siginfo signal;

	if (read(signals, &signal, sizeof(signal)) != sizeof(signal))
		return;
	if (signal.ssi_signo == SIGCHLD) {
		reap_stager(daemon);
	} else if (signal.ssi_signo == SIGUSR2) {
		signal_stager(daemon, SIGUSR2);
	} else {
		daemon->is_dismissed = true;
		signal_stager(daemon, SIGTERM);
	}
}

static void log_messages(struct recorder_daemon *daemon)
{
	struct backlog *backlog = &daemon->messages.backlog;
	char text[PACKET_BYTES + 1];

	discard_output(daemon);
	openlog("tapline-run", LOG_PID, LOG_DAEMON);
	while (backlog->size) {
		size_t size = backlog_peek(backlog, text, PACKET_BYTES);
		char *rest = text;

		text[size] = '\0';
		backlog_consume(backlog, size);
		while (rest && *rest)
			syslog(LOG_WARNING, "%s: %s", daemon->links.name, strsep(&rest, "\n"));
	}
}

static bool awaits_reader(const struct recorder_daemon *daemon)
{
	return daemon->links.listener >= 0 && !daemon->is_dismissed &&
	       (daemon->status || daemon->output.backlog.size || daemon->messages.backlog.size);
}

static void take_turn(struct recorder_daemon *daemon, int signals)
{
	bool is_blocked = daemon->client_kind != CLIENT_NONE && !send_news(daemon);
	bool takes_output = takes_more(daemon, &daemon->output);
	bool takes_messages = takes_more(daemon, &daemon->messages);
	struct pollfd sources[] = {
		{ daemon->links.armed, POLLIN },
		{ signals, POLLIN },
		{ daemon->client, is_blocked ? POLLIN | POLLOUT : POLLIN },
		{ daemon->links.listener, POLLIN },
		{ takes_output ? daemon->output.pipe : -1, POLLIN },
		{ takes_messages ? daemon->messages.pipe : -1, POLLIN },
	};
	bool is_draining = daemon->status >= 0 && (takes_output || takes_messages);

	daemon->is_done |= daemon->client_kind == CLIENT_NONE && has_ended(daemon) &&
			   !awaits_reader(daemon);
	if (daemon->is_done || poll(sources, ARRAY_SIZE(sources), is_draining ? 0 : -1) < 0)
		return;
	if (sources[0].revents) {
		daemon->is_armed = read(daemon->links.armed, &(char){ 0 }, 1) > 0;
		close_descriptor(&daemon->links.armed);
	}
	if (sources[1].revents)
		take_signal(daemon, signals);
	if (sources[2].revents & ~POLLOUT)
		read_client(daemon);
	if (sources[3].revents)
		accept_client(daemon);
	fill(daemon, &daemon->output);
	fill(daemon, &daemon->messages);
}

static void stream_init(struct stream *stream, size_t capacity)
{
	fcntl(stream->pipe, F_SETFL, O_NONBLOCK);
	backlog_init(&stream->backlog, capacity);
}

void run_daemon(const struct daemon_links *links, const struct run_options *options)
{
	struct recorder_daemon daemon = {
		.links = *links,
		.output = { links->output, PACKET_OUTPUT, "output" },
		.messages = { links->messages, PACKET_MESSAGES, "messages" },
		.client = links->starter,
		.client_kind = CLIENT_START,
		.status = -1,
	};
	sigset_t taken;
	int signals;

	daemon_signals(&taken);
	signals = signalfd(-1, &taken, SFD_CLOEXEC);
	stream_init(&daemon.output,
		    (size_t)(options->buffer_mb ? options->buffer_mb : USUAL_BACKLOG_MB) << 20);
	stream_init(&daemon.messages, MESSAGE_BACKLOG_BYTES);
	while (!daemon.is_done)
		take_turn(&daemon, signals);
	if (daemon.links.listener >= 0)
		channel_remove(links->name);
	log_messages(&daemon);
	backlog_deinit(&daemon.output.backlog);
	backlog_deinit(&daemon.messages.backlog);
}
