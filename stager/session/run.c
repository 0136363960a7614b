// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Stopping is only ever a request to the module: the stager goes on reading until the module says
 * that the end probes have run.
 */
#include "stager/session/run.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>

#include "common/file.h"
#include "common/threads.h"
#include "stager/losses/loss_watch.h"
#include "stager/losses/metrics.h"
#include "stager/module/loader.h"
#include "stager/module/settings.h"
#include "stager/output/reader.h"
#include "stager/session/calibration_loop.h"
#include "stager/session/child.h"
#include "stager/session/input.h"
#include "stager/session/service.h"
#include "stager/symbols/symbol_server.h"

/* Signals that come this close together are one request, as timeout(1) sends it. */
#define REPEAT_SIGNAL_SECONDS 1.0

struct run {
	const struct run_options *options;
	struct loaded_module loaded;
	struct child child;
	struct symbol_server server;
	struct input input;
	struct loss_watch losses;
	struct metrics metrics;
	struct reader reader;
	struct printer printer;
	struct settings settings;
	unsigned int needs; /* enum tl_need */
	int armed;
	bool has_started; /* hits are being admitted */
	bool command_failed;
};

static volatile sig_atomic_t signal_control = -1;
static volatile sig_atomic_t stop_requested, switch_requested, child_has_ended;

/* Acts at once, because the main loop may be stuck writing to a slow pipe. */
static void request_stop(int signal)
{
	int saved_errno = errno;

	stop_requested = true;
	ioctl(signal_control, TL_IOCTL_STOP);
	errno = saved_errno;
}

/* A second Ctrl-C gives up on the end probes. Closing the control file stops everything. */
static void on_interrupt(int signal)
{
	static const char message[] =
		"\nInterrupted again: leaving without the rest of the output\n";
	static double first;
	double now = monotonic_seconds();

	if (first == 0)
		first = now;
	if (now - first > REPEAT_SIGNAL_SECONDS) {
		/* stderr may be the very pipe that is stuck. */
		if (poll(&(struct pollfd){ .fd = STDERR_FILENO, .events = POLLOUT }, 1, 0) > 0)
			TEMP_FAILURE_RETRY(write(STDERR_FILENO, message, sizeof(message) - 1));
		input_restore_terminal();
		_exit(EXIT_FAILURE);
	}
	request_stop(signal);
}

static void note_child_end(int signal)
{
	child_has_ended = true;
}

static void request_switch(int signal)
{
	switch_requested = true;
}

static void handle_signals(void)
{
	handle_signal(SIGINT, on_interrupt);
	handle_signal(SIGTERM, request_stop);
	handle_signal(SIGALRM, request_stop);
	handle_signal(SIGCHLD, note_child_end);
	handle_signal(SIGPIPE, SIG_IGN);
	handle_signal(SIGUSR2, request_switch);
	handle_unless_ignored(SIGHUP, request_stop);
}

static void start_time_limit(const char *limit)
{
	int64_t microseconds = (int64_t)(strtod(limit, NULL) * 1e6);
	struct itimerval timer = { .it_value = { microseconds / 1000000, microseconds % 1000000 } };

	setitimer(ITIMER_REAL, &timer, NULL);
}

static void on_running(struct run *run)
{
	run->has_started = true;
	if (!metrics_start(&run->metrics, run->options, run->loaded.name, &run->losses)) {
		run->printer.script_failed = true;
		request_stop(0);
		return;
	}
	if (run->options->verbosity)
		report_progress("probes are armed");
	if (run->options->time_limit)
		start_time_limit(run->options->time_limit);
	if (run->armed >= 0)
		write_all(run->armed, "", 1);
	service_announce_ready();
	input_start(&run->input, run->loaded.name);
	child_release(&run->child);
}

static void on_command_end(struct run *run)
{
	int status = run->child.status;

	/* Ctrl-C reaches the command too, and is no failure of it. */
	run->command_failed = status && !stop_requested;
	if (!(run->needs & TL_NEED_WHOLE_FAMILY))
		request_stop(0);
}

static void report_command_failure(int status)
{
	if (WIFSIGNALED(status))
		fprintf(stderr, "WARNING: Child process exited with signal %d (%s)\n",
			WTERMSIG(status), strsignal(WTERMSIG(status)));
	else
		fprintf(stderr, "WARNING: Child process exited with status %d\n",
			WEXITSTATUS(status));
}

/* A pipe whose reader has gone shows an error even while we have nothing to write. */
static void wait_for_event(struct run *run)
{
	struct pollfd sources[] = {
		{ .fd = run->loaded.control, .events = POLLIN },
		{ .fd = run->printer.failed ? -1 : run->printer.output.fd },
	};
	const struct timespec *timeout = reader_prepare_wait(&run->reader, run->loaded.control);
	sigset_t news, usual, waiting;

	/* A signal that comes between the test and the wait must still interrupt that. */
	sigemptyset(&news);
	sigaddset(&news, SIGCHLD);
	sigaddset(&news, SIGUSR2);
	sigprocmask(SIG_BLOCK, &news, &usual);
	/* We may have been started with these signals blocked. */
	waiting = usual;
	sigdelset(&waiting, SIGCHLD);
	sigdelset(&waiting, SIGUSR2);
	if (!child_has_ended && !switch_requested &&
	    ppoll(sources, ARRAY_SIZE(sources), timeout, &waiting) > 0 &&
	    sources[1].revents & POLLERR)
		run->printer.output.error = EPIPE;
	child_has_ended = false;
	sigprocmask(SIG_SETMASK, &usual, NULL);
}

static bool print_batch(struct run *run, const struct tl_batch *batch, size_t size)
{
	bool ok;

	loss_watch_hold_news(&run->losses);
	ok = reader_print(&run->reader, &run->printer, batch, size);
	loss_watch_release_news(&run->losses);
	return ok;
}

static bool watch_losses(struct run *run)
{
	bool ok = loss_watch_start(&run->losses, run->loaded.control, run->printer.output.fd,
				   run->options->is_detached ? run->loaded.name : NULL);

	if (run->losses.shares_output)
		run->printer.news = &run->losses;
	return ok;
}

/* A script that could not start has been given the reason, and has no results to doubt. */
static void report_losses(struct run *run, const struct tl_batch *last)
{
	struct losses totals;

	loss_watch_stop(&run->losses, last);
	totals = loss_watch_totals(&run->losses);
	if (run->has_started || !run->printer.script_failed) {
		loss_watch_report_totals(&run->losses);
		printer_print_losses(&run->printer, &totals);
	}
	run->printer.script_failed |= totals.counts[TL_LOST_ERROR_REPORT] > 0;
}

static bool relay_output(struct run *run, size_t read_size)
{
	AUTO_FREE struct tl_batch *batch = xmalloc(read_size);

	for (;;) {
		ssize_t size = TEMP_FAILURE_RETRY(read(run->loaded.control, batch, read_size));

		if (size < 0) {
			report_error("cannot read from the module: %m");
			return false;
		}
		if (!print_batch(run, batch, (size_t)size))
			return false;
		if (batch->state == TL_FINISHED)
			break;
		if (batch->state == TL_RUNNING && !run->has_started && !stop_requested)
			on_running(run);
		if (child_reap(&run->child))
			on_command_end(run);
		if (switch_requested) {
			switch_requested = false;
			printer_switch_files(&run->printer);
		}
		symbol_server_revive(&run->server);
		shells_reap(&run->printer.shells);
		if (stop_requested || run->printer.failed)
			request_stop(0);
		wait_for_event(run);
	}
	report_losses(run, batch);
	return true;
}

static bool describe_environment(const struct run *run)
{
	struct tl_environment environment = { .namespaces = run->options->namespaces };
	time_t now = time(NULL);
	struct tm local;

	localtime_r(&now, &local);
	environment.seconds_west = (s32)-local.tm_gmtoff;
	snprintf(environment.zone, sizeof(environment.zone), "%s", local.tm_zone);
	if (!ioctl(run->loaded.control, TL_IOCTL_ENVIRONMENT, &environment))
		return true;
	report_error("cannot use the namespaces of process %d: %m", environment.namespaces);
	report_hint("name a process that is running in them");
	return false;
}

static bool start_session(const struct run *run, struct tl_start *start)
{
	if (!ioctl(run->loaded.control, TL_IOCTL_START, start)) {
		if (run->needs & TL_NEED_CALIBRATION_LOOP)
			run_calibration_loop(run->loaded.control);
		return true;
	}
	if (errno == TL_ERROR_NO_FTRACE) {
		report_error(
			"the script needs ftrace, which is switched off or not in this kernel");
		report_hint("switch it on with: sysctl kernel.ftrace_enabled=1");
	} else if (errno == ESRCH) {
		report_error("process %d ended before the script could start", start->target);
		report_hint("start it under the script with -c");
	} else {
		report_error("cannot start the script: %m");
		report_hint(
			errno == ENOMEM ?
				"free some memory, or lower the -D limits or the buffers' size" :
				"dmesg may give the kernel's reason");
	}
	return false;
}

/* Debuginfo names the source files, so they are read with no more rights than its authors have. */
static struct rights rights_for_sources(const struct module_info *info, const int32_t *programs)
{
	struct rights rights = info->needs & TL_NEED_LINES ? NOBODY_RIGHTS : ROOT_RIGHTS;

	for (size_t i = 0; i < info->programs.count; i++)
		rights = common_rights(rights, owner_rights_here(programs[i]));
	return rights;
}

static bool run_session(struct run *run, const struct module_info *info, const int32_t *programs)
{
	struct tl_start start = {
		.target = run->child.pid ? run->child.pid : run->options->pid,
		.program_count = (u32)info->programs.count,
		.program_fds = (uintptr_t)programs,
		.buffer_mb = (u32)run->options->buffer_mb,
		.setting_count = (u32)run->settings.count,
		.settings = (uintptr_t)run->settings.items,
	};
	struct printer *printer = &run->printer;
	bool ok;

	run->server = (struct symbol_server){ .control = run->loaded.control,
					      .needs = info->needs,
					      .target = start.target,
					      .programs = programs,
					      .program_count = info->programs.count,
					      .tally = run->losses.tally };
	symbol_server_expect(&run->server, run->options->command);
	ok = printer_init(printer, info, run->options);
	printer->report.page.sources.rights = rights_for_sources(info, programs);
	ok = ok && describe_environment(run) && start_session(run, &start) &&
	     symbol_server_start(&run->server) && watch_losses(run) &&
	     relay_output(run, start.read_size) && printer_finish(printer) &&
	     !printer->script_failed;
	loss_watch_stop(&run->losses, NULL);
	symbol_server_stop(&run->server);
	printer_deinit(printer);
	reader_deinit(&run->reader);
	return ok;
}

static bool load_and_run(struct run *run, struct module_file *module,
			 const struct module_info *info)
{
	AUTO_FREE int32_t *programs = xcalloc(info->programs.count, sizeof(*programs));
	bool ok;

	/* The child comes first, so that it inherits neither the control file nor our handlers. */
	if (!module_info_open_programs(info, run->options->pid, programs) ||
	    (run->options->command && !child_create(&run->child, run->options->command)))
		return false;
	handle_signals();
	ok = module_load(&run->loaded, module);
	if (ok) {
		signal_control = run->loaded.control;
		ok = run_session(run, info, programs);
		signal_control = -1;
		ok = module_unload(&run->loaded) && ok;
		input_stop(&run->input);
		metrics_stop(&run->metrics);
	}
	/* The module sees the command go before we do. */
	if (ok && run->needs & TL_NEED_WHOLE_FAMILY && child_reap(&run->child))
		on_command_end(run);
	if (run->command_failed)
		report_command_failure(run->child.status);
	child_destroy(&run->child);
	return ok && !run->command_failed;
}

bool run_module(struct module_file *module, const struct module_info *info,
		const struct run_options *options, int armed)
{
	AUTO_FREE struct run *run = xcalloc(1, sizeof(*run));
	bool ok;

	run->options = options;
	run->armed = armed;
	run->needs = info->needs;
	run->child.gate = -1;
	loss_watch_init(&run->losses, info->abi_version);
	ok = settings_init(&run->settings, options, info) && load_and_run(run, module, info);
	settings_deinit(&run->settings);
	loss_watch_deinit(&run->losses);
	return ok;
}
