/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Puts the arguments of system calls into text. */
#ifndef TAPLINE_KERNEL_BUILTINS_SYSCALLS_DECODER_H
#define TAPLINE_KERNEL_BUILTINS_SYSCALLS_DECODER_H

#include "runtime/abi/constants.h"
#include "runtime/kernel/builtins/syscalls/syscalls.h"
#include "runtime/shared/format.h"

struct tl_decoder {
	struct tl_context *c;
	struct tl_sink sink;
	bool is_compat, has_wide_times; /* of the caller's structures */
};

/* @kind is one of TL_CONSTANT_KINDS. */
void tl_decode_constant(struct tl_sink *sink, enum tl_kind kind, s64 value);

/* If the memory cannot be read, these return false, and may have added some text. */
bool tl_decode_record(struct tl_decoder *decoder, enum tl_kind kind, u64 address);
bool tl_decode_address(struct tl_decoder *decoder, u64 address, u32 length,
		       enum tl_address_part part);

#endif
