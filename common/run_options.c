// SPDX-License-Identifier: GPL-2.0-or-later
/* See run_options.h. */
#include "common/run_options.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <time.h>

#include "common/command.h"

static bool take_pid(struct run_options *options, const char *argument)
{
	int64_t pid;

	if (!parse_integer(argument, 1, INT_MAX, &pid)) {
		report_error("-x needs a process id, not '%s'", argument);
		report_hint("pgrep NAME prints the ids of running programs");
		return false;
	}
	options->pid = (pid_t)pid;
	return true;
}

static bool take_time_limit(struct run_options *options, const char *argument)
{
	char *end;
	double seconds = strtod(argument, &end);

	if (*end || !(seconds >= 1e-3 && seconds <= INT_MAX)) {
		report_error("-T needs a positive number of seconds, not '%s'", argument);
		report_hint("write it without a unit, as in -T 10 or -T 0.5");
		return false;
	}
	options->time_limit = argument;
	return true;
}

bool run_options_take(struct run_options *options, int letter, const char *argument)
{
	switch (letter) {
	case 'c':
		options->command = argument;
		break;
	case 'x':
		if (!take_pid(options, argument))
			return false;
		break;
	case 'o':
		options->output = argument;
		break;
	case 'T':
		return take_time_limit(options, argument);
	case 'v':
		options->verbosity++;
		break;
	default:
		options->no_warnings = true;
	}
	if (options->command && options->pid) {
		report_error("-c and -x both name the target");
		report_hint("use -c to start a command, or -x to trace a running process");
		return false;
	}
	return true;
}

void report_bad_option(int result, char *const *argv)
{
	char letter[] = { '-', (char)optopt, '\0' };
	const char *name = optopt > 0 && optopt <= CHAR_MAX ? letter : argv[optind - 1];

	if (result == ':')
		report_error("option %s needs an argument", name);
	else
		report_error("unknown option %s", name);
	report_hint("%s -h lists the options; put -- before other words that start with '-'",
		    program_invocation_short_name);
}

bool run_options_check_target(const struct run_options *options)
{
	if (options->command) {
		AUTO_WORDS char **words = command_words(options->command);

		return words != NULL;
	}
	if (options->pid && kill(options->pid, 0) && errno == ESRCH) {
		report_error("no process has pid %d", options->pid);
		report_hint("find it with pgrep NAME, or start it under the script with -c");
		return false;
	}
	return true;
}

void run_options_add_words(const struct run_options *options, char ***words)
{
	if (options->command) {
		add_word(words, "-c");
		add_word(words, "%s", options->command);
	}
	if (options->pid)
		add_word(words, "-x%d", options->pid);
	if (options->output) {
		add_word(words, "-o");
		add_word(words, "%s", options->output);
	}
	if (options->time_limit)
		add_word(words, "-T%s", options->time_limit);
	if (options->no_warnings)
		add_word(words, "-w");
	for (int i = 0; i < options->verbosity; i++)
		add_word(words, "-v");
}

int run_options_open_output(const struct run_options *options)
{
	char path[PATH_MAX] = "";
	time_t now = time(NULL);
	struct tm local;
	int fd;

	if (!options->output)
		return STDOUT_FILENO;
	strftime(path, sizeof(path), options->output, localtime_r(&now, &local));
	fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	if (fd < 0) {
		report_error("cannot write to %s: %m", path);
		report_hint("give -o a file in a folder that exists and is writable");
	}
	return fd;
}
