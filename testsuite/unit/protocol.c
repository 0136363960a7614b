// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What users' precompiled modules have built into them. A list may grow at its end. Any other
 * change needs a new TL_ABI_VERSION, and a stager that still speaks this one.
 */
#include <string.h>
#include <sys/ioctl.h>

#include "runtime/abi/abi.h"
#include "testsuite/unit/unit.h"

#define assert_layout(type, last_member, offset, size)                          \
	do {                                                                    \
		assert_int_equal(offsetof(struct type, last_member), (offset)); \
		assert_int_equal(sizeof(struct type), (size));                  \
	} while (0)

static void structures_keep_their_layout(void **state)
{
	assert_layout(tl_reply, size, 8, 16);
	assert_layout(tl_batch, stream_count, 12, 16);
	assert_layout(tl_batch_v1, lost, 16, 144);
	assert_layout(tl_chunk, size, 4, 8);
	assert_layout(tl_calibration_loop, addresses, 0, 40);
	assert_layout(tl_exit, depth, 30, 32);
	assert_layout(tl_file_tables, strings, 44, 52);
	assert_layout(tl_frame_row, rbx_slot, 11, 12);
	assert_layout(tl_histogram, elision, 22, 24);
	assert_layout(tl_losses, count, 8, 16);
	assert_layout(tl_upcall, offset, 8, 16);
	assert_layout(tl_record, type, 12, 16);
	assert_layout(tl_segment, address, 8, 12);
	assert_layout(tl_setting, value, 8, 16);
	assert_layout(tl_start, read_size, 32, 40);
	assert_layout(tl_environment, zone, 8, 32);
	assert_layout(tl_symbol, name, 8, 12);
}

static void requests_keep_their_numbers(void **state)
{
	assert_int_equal(TL_IOCTL_START, 0xc02874a0);
	assert_int_equal(TL_IOCTL_STOP, 0x74a1);
	assert_int_equal(TL_IOCTL_UPCALL, 0x801074a2);
	assert_int_equal(TL_IOCTL_REPLY, 0x401074a3);
	assert_int_equal(TL_IOCTL_EXPECT, 0x74a4);
	assert_int_equal(TL_IOCTL_CALIBRATE, 0x402874a5);
	assert_int_equal(TL_IOCTL_CALIBRATED, 0x74a6);
	assert_int_equal(TL_IOCTL_ENVIRONMENT, 0x402074a7);
	assert_int_equal(TL_IOCTL_IDLE, 0x74a8);
	assert_int_equal(TL_IOCTL_LOSSES, 0x401074a9);
}

static void lists_grow_only_at_their_ends(void **state)
{
	assert_int_equal(TL_UPCALL_EXITS, 2);
	assert_int_equal(TL_CAUSE_OVERLOAD, 19);
	assert_int_equal(TL_CELL_GENERATED_FRAME, 14);
	assert_int_equal(TL_EXIT_FAR_JUMP, 5);
	assert_int_equal(TL_FINISHED, 4);
	assert_int_equal(TL_FRAME_POPPED, 8);
	assert_int_equal(TL_LOST_LOOKUP, 15);
	assert_int_equal(TL_LOST_INVALID_TABLES, 31);
	assert_int_equal(TL_RECORD_FORMAT, 16);
	assert_int_equal(TL_RECORD_SWITCH, 8);
	assert_int_equal(TL_REFUSAL_LATE, 2);
}

/* Version 1 had 32 bits of state, where the header's size now takes the upper half. */
static void a_batch_of_version_1_has_the_long_header(void **state)
{
	const uint32_t old[] = { 0, 0, TL_FINISHED, 3 };
	struct tl_batch batch;

	memcpy(&batch, old, sizeof(batch));
	assert_int_equal(batch.state, TL_FINISHED);
	assert_int_equal(batch.stream_count, 3);
	assert_int_equal(tl_batch_header_size(&batch), 144);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(structures_keep_their_layout),
		cmocka_unit_test(requests_keep_their_numbers),
		cmocka_unit_test(lists_grow_only_at_their_ends),
		cmocka_unit_test(a_batch_of_version_1_has_the_long_header),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
