// SPDX-License-Identifier: GPL-2.0-or-later
/* Sends and receives a recorder's packets, and manages the sockets in its folder. */
#include "stager/recorder/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/un.h>

#include "common/file.h"

#define SUFFIX ".socket"
#define WAITING_CALLERS 16

bool packet_send(int socket, enum packet_kind kind, const void *contents, size_t size)
{
	char first = (char)kind;
	struct iovec parts[] = { { &first, 1 }, { (void *)contents, size } };
	const struct msghdr message = { .msg_iov = parts, .msg_iovlen = ARRAY_SIZE(parts) };

	return sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0;
}

bool packet_receive(int socket, struct packet *packet)
{
	const struct iovec parts[] = { { &packet->kind, 1 }, { packet->contents, PACKET_BYTES } };
	ssize_t got;

	/* A peer that closes with packets unread causes one ECONNRESET, ahead of its last words. */
	do
		got = readv(socket, parts, ARRAY_SIZE(parts));
	while (got < 0 && (errno == EINTR || errno == ECONNRESET));
	if (got <= 0)
		return false;
	packet->size = (size_t)got - 1;
	packet->contents[packet->size] = '\0';
	return true;
}

static struct sockaddr_un address_of(const char *name)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path, sizeof(address.sun_path), RECORDER_FOLDER "/%s" SUFFIX, name);
	return address;
}

static int open_socket(const char *name, bool listens)
{
	const struct sockaddr_un address = address_of(name);
	const struct sockaddr *generic = (const struct sockaddr *)&address;
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0), error;

	if (listens ? !bind(fd, generic, sizeof(address)) && !listen(fd, WAITING_CALLERS) :
		      !connect(fd, generic, sizeof(address)))
		return fd;
	error = errno;
	close(fd);
	errno = error;
	return -1;
}

int channel_connect(const char *name)
{
	return open_socket(name, false);
}

/* The lock keeps a socket that is about to listen from being taken for a dead recorder's. */
int channel_listen(const char *name)
{
	AUTO_CLOSE int folder =
		make_folders(RECORDER_FOLDER) ? open(RECORDER_FOLDER, O_RDONLY | O_CLOEXEC) : -1;
	AUTO_CLOSE int living = -1;

	if (folder < 0 || flock(folder, LOCK_EX))
		return -1;
	living = channel_connect(name);
	if (living < 0 && errno == ECONNREFUSED)
		channel_remove(name);
	return open_socket(name, true);
}

void channel_remove(const char *name)
{
	unlink(address_of(name).sun_path);
}

char **channel_names(const char *pattern)
{
	AUTO_FREE char *files = text_printf("%s" SUFFIX, pattern);
	char **names = find_files(RECORDER_FOLDER, files);

	for (char **name = names; *name; name++) {
		const char *base = lbasename(*name);
		size_t length = strlen(base) - strlen(SUFFIX);

		memmove(*name, base, length);
		(*name)[length] = '\0';
	}
	return names;
}
