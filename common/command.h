/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command of -c. */
#ifndef TAPLINE_COMMON_COMMAND_H
#define TAPLINE_COMMON_COMMAND_H

#include "common/base.h"

/*
 * What to execute for @text: its words if they are enough, so that the target is the program
 * itself, or else a shell. Reports and returns NULL if it cannot be run.
 */
char **command_words(const char *text);

/* The path of the first program that @text runs, or NULL. Runs nothing. */
char *command_program(const char *text);

#endif
