// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A write to the module waits for the handlers, which may wait for their output to be read. So the
 * input has a thread of its own.
 */
#include "stager/session/input.h"

#include <fcntl.h>
#include <signal.h>
#include <termios.h>

#include "common/file.h"
#include "common/threads.h"
#include "runtime/abi/abi.h"

/* The module takes as much of a line as a string holds, and the rest is dropped. */
#define LONGEST_LINE 65536

static struct termios terminal;
static volatile sig_atomic_t terminal_is_changed;

/* A key is then seen as it is pressed, and Ctrl-C still works. */
static void stop_line_editing(void)
{
	struct termios raw;

	if (tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetattr(STDIN_FILENO, &terminal))
		return;
	raw = terminal;
	raw.c_lflag &= ~(tcflag_t)ICANON;
	raw.c_cc[VMIN] = 1;
	raw.c_cc[VTIME] = 0;
	terminal_is_changed = true;
	tcsetattr(STDIN_FILENO, TCSANOW, &raw);
}

void input_restore_terminal(void)
{
	if (terminal_is_changed)
		tcsetattr(STDIN_FILENO, TCSANOW, &terminal);
	terminal_is_changed = false;
}

static bool deliver(int file, const char *text, size_t size)
{
	return file < 0 || !size || write(file, text, size) >= 0;
}

static void *forward_input(void *argument)
{
	static char line[LONGEST_LINE];
	const struct input *input = argument;
	size_t length = 0;
	char byte;

	while (read(STDIN_FILENO, &byte, 1) == 1 && deliver(input->bytes, &byte, 1)) {
		if (length < sizeof(line))
			line[length++] = byte;
		if (byte != '\n')
			continue;
		if (!deliver(input->lines, line, length))
			return NULL;
		length = 0;
	}
	deliver(input->lines, line, length);
	return NULL;
}

static int open_module_file(const char *module, const char *name)
{
	AUTO_FREE char *path = text_printf("/proc/" TL_PROCFS_FOLDER "/%s/%s", module, name);

	return open(path, O_WRONLY | O_CLOEXEC);
}

void input_start(struct input *input, const char *module)
{
	input->bytes = open_module_file(module, TL_INPUT_BYTES_FILE);
	input->lines = open_module_file(module, TL_INPUT_LINES_FILE);
	if (input->bytes < 0 && input->lines < 0)
		return;
	if (input->bytes >= 0)
		stop_line_editing();
	input->is_running = start_thread(&input->thread, forward_input, input);
	if (!input->is_running)
		report_warning("the script will get no input: %m");
}

void input_stop(struct input *input)
{
	input_restore_terminal();
	if (!input->is_running)
		return;
	pthread_cancel(input->thread);
	pthread_join(input->thread, NULL);
	cleanup_close(&input->bytes);
	cleanup_close(&input->lines);
}
