/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Code that is hardened against speculation makes its indirect branches and its returns through
 * thunks, in line or shared. They are known by their instructions, since stripping takes their
 * names.
 */
#ifndef TAPLINE_COMMON_CODE_THUNKS_H
#define TAPLINE_COMMON_CODE_THUNKS_H

#include "common/code/x86_64.h"

/*
 * If @instruction starts a thunk, or jumps to one, makes it the indirect jump or the return that it
 * stands for, and returns true. Its end is then past all that is in line. For programs only: the
 * kernel rewrites its thunks. Not for a jump within a function.
 */
bool see_through_thunk(const struct code_file *file, struct instruction *instruction);

#endif
