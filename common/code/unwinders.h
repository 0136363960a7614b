/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The functions by which a program abandons calls on purpose: it throws, or jumps out of them. */
#ifndef TAPLINE_COMMON_CODE_UNWINDERS_H
#define TAPLINE_COMMON_CODE_UNWINDERS_H

#include "common/code/exits.h"

/*
 * A TL_EXIT_ENTRY for each one that the file defines: at its start, or if it has no name, near its
 * end.
 */
struct exit_list find_unwinders(const struct code_file *file);

#endif
