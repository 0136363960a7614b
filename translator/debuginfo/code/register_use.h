/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What one instruction does with one register. */
#ifndef TAPLINE_DEBUGINFO_CODE_REGISTER_USE_H
#define TAPLINE_DEBUGINFO_CODE_REGISTER_USE_H

#include "common/code/code_file.h"

struct register_use {
	bool reads; /* what it does depends on the register's value */
	bool changes; /* all of the register, or some */
	bool computes; /* it changes the register, and has no other purpose */
};

/* @number is DWARF's, of a general or a vector register. */
struct register_use use_of_register(const struct code_file *file, uint64_t address, uint8_t number);

/* Whether the function at @entry reads the register's first value before its first branch. */
bool is_read_at_once(const struct code_file *file, uint64_t entry, uint8_t number);

#endif
