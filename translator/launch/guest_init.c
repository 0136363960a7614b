// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The guest's first process, linked statically. It makes the host's files its root, runs the job,
 * and passes its output and status to the host. Its own complaints go to the console.
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "common/file.h"
#include "translator/launch/guest.h"

#define STREAM_COUNT GUEST_OUTPUT
#define PORT_WAIT_SECONDS 60
#define PORT_RETRY_MICROSECONDS 1000
#define STATUS_CANNOT_RUN 127
#define STATUS_SIGNAL_BASE 128

struct job {
	char **arguments, **environment, **folder;
	pid_t pid;
	int port;
	struct pollfd streams[STREAM_COUNT]; /* poll() skips those that hold() has made negative */
	bool is_held[STREAM_COUNT];
};

/* QEMU ends when its guest reboots. */
static _Noreturn void power_off(void)
{
	reboot(RB_AUTOBOOT);
	_exit(EXIT_FAILURE);
}

static void require(bool ok, const char *action, const char *object)
{
	if (ok)
		return;
	report_error("cannot %s %s: %m", action, object);
	power_off();
}

static char **read_strings(const char *path)
{
	size_t size;
	AUTO_FREE char *data = read_file(path, &size);
	char **strings = xcalloc(1, sizeof(*strings));

	require(data, "read", path);
	for (size_t at = 0; at < size; at += strlen(data + at) + 1)
		add_word(&strings, "%s", data + at);
	return strings;
}

static void load_modules(void)
{
	AUTO_WORDS char **paths = find_files(GUEST_MODULES, "*");

	for (char **path = paths; *path; path++) {
		AUTO_CLOSE int fd = open(*path, O_RDONLY | O_CLOEXEC);

		require(!syscall(SYS_finit_module, fd, "", 0), "load", *path);
	}
}

static void mount_on(const char *path, const char *type, const char *options)
{
	mkdir(path, 0755);
	require(!mount(type, path, type, 0, options), "mount", path);
}

/* The host's files there stay visible, since users keep their programs in /tmp. */
static void make_writable(const char *folder, const char *name)
{
	AUTO_FREE char *path = text_printf("/host%s", folder);
	AUTO_FREE char *upper = text_printf("/changes/%s", name);
	AUTO_FREE char *work = text_printf("/changes/%s.work", name);
	AUTO_FREE char *options =
		text_printf("lowerdir=%s,upperdir=%s,workdir=%s", path, upper, work);

	mkdir(upper, 0);
	chmod(upper, 01777);
	mkdir(work, 0700);
	if (file_exists(path))
		mount_on(path, "overlay", options);
}

static void mount_devices(void)
{
	static const char *const links[][2] = {
		{ "/proc/self/fd", "/dev/fd" },
		{ "fd/0", "/dev/stdin" },
		{ "fd/1", "/dev/stdout" },
		{ "fd/2", "/dev/stderr" },
	};

	mount_on("/dev", "devtmpfs", NULL);
	mount_on("/dev/pts", "devpts", NULL);
	mount_on("/dev/shm", "tmpfs", NULL);
	for (size_t i = 0; i < ARRAY_SIZE(links); i++)
		require(!symlink(links[i][0], links[i][1]), "make", links[i][1]);
}

static void enter_host_files(void)
{
	mkdir("/host", 0755);
	/*
	 * In an ordinary user's share, root's files belong to nobody, whom setuid would switch to.
	 */
	require(!mount(GUEST_SHARE_TAG, "/host", "virtiofs", MS_RDONLY | MS_NOSUID, NULL), "mount",
		"the host's files");
	mount_on("/changes", "tmpfs", NULL);
	make_writable("/tmp", "tmp");
	make_writable("/var/tmp", "var-tmp");
	require(!chdir("/host") && !mount(".", "/", NULL, MS_MOVE, NULL) && !chroot("."), "enter",
		"/host");
	mount_on("/proc", "proc", NULL);
	mount_on("/sys", "sysfs", NULL);
	mount_on("/run", "tmpfs", "mode=755");
	mount_devices();
	/* A kernel can do without these. */
	mount("debugfs", "/sys/kernel/debug", "debugfs", 0, NULL);
	mount("tracefs", "/sys/kernel/tracing", "tracefs", 0, NULL);
	mount("securityfs", "/sys/kernel/security", "securityfs", 0, NULL);
}

/* The port appears some time after its driver has loaded. */
static int open_port(void)
{
	double deadline = monotonic_seconds() + PORT_WAIT_SECONDS;
	int port = -1;

	while (port < 0) {
		AUTO_WORDS char **paths = find_files("/dev", "vport*");

		require(monotonic_seconds() < deadline, "open", "the port to the host");
		port = *paths ? open(*paths, O_RDWR | O_CLOEXEC) : -1;
		if (port < 0)
			usleep(10000);
	}
	return port;
}

static void send_frame(const struct job *job, uint32_t kind, uint32_t value)
{
	struct guest_frame frame = { kind, value };

	require(write_all(job->port, &frame, sizeof(frame)), "write to", "the host");
}

static _Noreturn void execute(const struct job *job, int pipes[STREAM_COUNT][2])
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	setsid();
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	for (int i = 0; i < STREAM_COUNT; i++)
		dup2(pipes[i][1], GUEST_STDOUT + i);
	environ = job->environment;
	if (chdir(job->folder[0]))
		report_warning("the virtual machine cannot enter %s: %m", job->folder[0]);
	execvp(job->arguments[0], job->arguments);
	report_error("cannot run %s in the virtual machine: %m", job->arguments[0]);
	_exit(STATUS_CANNOT_RUN);
}

static void start_job(struct job *job)
{
	int pipes[STREAM_COUNT][2];

	for (int i = 0; i < STREAM_COUNT; i++)
		require(!pipe2(pipes[i], O_CLOEXEC), "make", "a pipe");
	job->pid = fork();
	require(job->pid >= 0, "start", job->arguments[0]);
	if (!job->pid)
		execute(job, pipes);
	for (int i = 0; i < STREAM_COUNT; i++) {
		close(pipes[i][1]);
		job->streams[i] = (struct pollfd){ .fd = pipes[i][0], .events = POLLIN };
	}
}

static void pass_output(const struct job *job, int stream)
{
	static struct {
		struct guest_frame frame;
		char bytes[GUEST_LARGEST_FRAME - sizeof(struct guest_frame)];
	} message;
	ssize_t size = read(job->streams[stream].fd, message.bytes, sizeof(message.bytes));

	if (size <= 0)
		return;
	message.frame = (struct guest_frame){ (uint32_t)(GUEST_STDOUT + stream), (uint32_t)size };
	require(write_all(job->port, &message, sizeof(message.frame) + (size_t)size), "write to",
		"the host");
}

static void hold(struct job *job, uint32_t stream, bool is_held)
{
	uint32_t i = stream - GUEST_STDOUT;

	if (i >= STREAM_COUNT || job->is_held[i] == is_held)
		return;
	job->is_held[i] = is_held;
	/* This leaves the -1 of one that has ended as it is. */
	job->streams[i].fd = -2 - job->streams[i].fd;
}

/* SIGINT goes to the whole job, as it would from a terminal. */
static void obey_host(struct job *job, int events)
{
	struct guest_frame frame;

	/* After a suspend, the port seems closed until the host has said that it is not. */
	if (events & POLLHUP) {
		usleep(PORT_RETRY_MICROSECONDS);
		return;
	}
	require(read_all(job->port, &frame, sizeof(frame)), "read from", "the host");
	if (frame.kind == GUEST_SIGNAL)
		kill(frame.value == SIGINT ? -job->pid : job->pid, (int)frame.value);
	else
		hold(job, frame.value, frame.kind == GUEST_HOLD);
}

/* Returns whether there was any. */
static bool pass_waiting_output(struct job *job)
{
	bool any = false;

	poll(job->streams, STREAM_COUNT, 0);
	for (int i = 0; i < STREAM_COUNT; i++) {
		if (job->streams[i].revents & POLLIN) {
			pass_output(job, i);
			any = true;
		} else if (job->streams[i].revents) {
			job->streams[i].fd = -1;
		}
	}
	return any;
}

static void wake_up(int signal)
{
}

/* As init, we also inherit every orphan. */
static bool reap(const struct job *job, int *status)
{
	pid_t pid;

	while ((pid = waitpid(-1, status, WNOHANG)) > 0) {
		if (pid == job->pid)
			return true;
	}
	return false;
}

static uint32_t attend(struct job *job)
{
	struct pollfd sources[STREAM_COUNT + 1] = { { .fd = job->port, .events = POLLIN } };
	sigset_t none;
	int status;

	sigemptyset(&none);
	while (!reap(job, &status)) {
		memcpy(sources + 1, job->streams, sizeof(job->streams));
		if (ppoll(sources, ARRAY_SIZE(sources), NULL, &none) > 0 && sources[0].revents)
			obey_host(job, sources[0].revents);
		pass_waiting_output(job);
	}
	kill(-1, SIGKILL);
	for (uint32_t stream = GUEST_STDOUT; stream <= GUEST_OUTPUT; stream++)
		hold(job, stream, false);
	while (pass_waiting_output(job))
		continue;
	return (uint32_t)(WIFEXITED(status) ? WEXITSTATUS(status) :
					      STATUS_SIGNAL_BASE + WTERMSIG(status));
}

int main(void)
{
	struct job job = {
		.arguments = read_strings(GUEST_ARGUMENTS),
		.environment = read_strings(GUEST_ENVIRONMENT),
		.folder = read_strings(GUEST_FOLDER),
	};
	sigset_t children;

	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	sigprocmask(SIG_BLOCK, &children, NULL);
	signal(SIGCHLD, wake_up);
	load_modules();
	enter_host_files();
	job.port = open_port();
	start_job(&job);
	send_frame(&job, GUEST_STARTED, 0);
	send_frame(&job, GUEST_EXITED, attend(&job));
	/* The host ends the machine once it has read everything. */
	for (;;)
		pause();
}
