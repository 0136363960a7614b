/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Putting the arguments of system calls into text. */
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

/* constants.c. For a kind of TL_CONSTANT_KINDS. */
void tl_decode_constant(struct tl_sink *sink, enum tl_kind kind, s64 value);

/* records.c. Each is false, and may have added some text, if the memory cannot be read. */
bool tl_decode_record(struct tl_decoder *decoder, enum tl_kind kind, u64 address);
bool tl_decode_address(struct tl_decoder *decoder, u64 address, u32 length,
		       enum tl_address_part part);

#endif
