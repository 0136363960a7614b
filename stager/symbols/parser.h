/* SPDX-License-Identifier: GPL-2.0-or-later */
/* All that the stager does with libelf and libdw to a program's file. It runs in a sandbox. */
#ifndef TAPLINE_STAGER_SYMBOLS_PARSER_H
#define TAPLINE_STAGER_SYMBOLS_PARSER_H

#include <limits.h>

#include "runtime/abi/abi.h"
#include "stager/sandbox/sandbox.h"

struct parser_request {
	struct tl_upcall upcall;
	unsigned int needs; /* enum tl_need */
	char name[PATH_MAX];
};

/* Takes a struct parser_request, and asks for files with a struct debug_request. */
sandbox_work parse_for_reply;
/* Takes no request. The result is that of elf_identity(), without its NUL. */
sandbox_work parse_for_identity;

#endif
