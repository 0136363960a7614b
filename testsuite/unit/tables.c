// SPDX-License-Identifier: GPL-2.0-or-later
/* The module's checks of the stager's answers. */
#include "runtime/shared/inline_table.h"
#include "runtime/shared/line_table.h"
#include "runtime/shared/table_checks.h"
#include "testsuite/unit/unit.h"

struct line_sample {
	u32 count;
	struct tl_line_block blocks[2];
	char names[4];
	u8 rows[8];
};

struct sample {
	struct tl_file_tables header;
	struct tl_segment segment;
	struct tl_frame_row row;
	struct tl_symbol symbol;
	struct line_sample lines;
	char strings[8];
};

#define NAMES offsetof(struct line_sample, names)
#define ROWS offsetof(struct line_sample, rows)

static const struct sample sound = {
	.header = { .segments = { offsetof(struct sample, segment), 1 },
		    .rows = { offsetof(struct sample, row), 1 },
		    .symbols = { offsetof(struct sample, symbol), 1 },
		    .lines = { offsetof(struct sample, lines), sizeof(struct line_sample) },
		    .strings = { offsetof(struct sample, strings), 8 } },
	.symbol.name = 3,
	.lines = { 2, { { 0, ROWS }, { 9, ROWS + 6 } }, "a.c", { 0, 7, NAMES, 4, 1, 0 } },
	.strings = "/p\0main",
};

#define ASSERT_REFUSED(member, value)                                              \
	do {                                                                       \
		struct sample damaged = sound;                                     \
                                                                                   \
		damaged.member = value;                                            \
		assert_false(tl_file_tables_are_valid(&damaged, sizeof(damaged))); \
	} while (0)

static void tables_must_be_whole(void **state)
{
	assert_true(tl_file_tables_are_valid(&sound, sizeof(sound)));
	for (size_t size = 0; size < sizeof(sound); size++)
		assert_false(tl_file_tables_are_valid(&sound, size));
}

static void extents_must_lie_within(void **state)
{
	ASSERT_REFUSED(header.segments.count, 9);
	ASSERT_REFUSED(header.rows.count, UINT32_MAX / sizeof(struct tl_frame_row) + 1);
	ASSERT_REFUSED(header.rows.start, offsetof(struct sample, row) + 1);
	ASSERT_REFUSED(header.symbols.start, UINT32_MAX - 3);
	ASSERT_REFUSED(header.lines.count, sizeof(sound));
}

static void names_must_end(void **state)
{
	ASSERT_REFUSED(header.strings.count, 0);
	ASSERT_REFUSED(header.path, 8);
	ASSERT_REFUSED(symbol.name, 8);
	ASSERT_REFUSED(strings[7], 'x');
}

static void lines_must_lead_nowhere_else(void **state)
{
	ASSERT_REFUSED(header.lines.count, 3);
	ASSERT_REFUSED(lines.count, 0);
	ASSERT_REFUSED(lines.count, 1U << 29);
	ASSERT_REFUSED(lines.names[3], 'x');
	ASSERT_REFUSED(lines.blocks[1].rows, ROWS - 1);
	ASSERT_REFUSED(lines.blocks[1].rows, ROWS + 5);
	ASSERT_REFUSED(lines.blocks[1].rows, ROWS + 9);
	ASSERT_REFUSED(lines.rows[2], ROWS);
	ASSERT_REFUSED(lines.rows[2], 0x7f);
	ASSERT_REFUSED(lines.rows[5], 0x80);
}

static void exits_must_be_whole_and_of_a_kind(void **state)
{
	struct tl_exit exit = { .kind = TL_EXIT_RETURN };

	assert_true(tl_exits_are_valid(&exit, sizeof(exit)));
	assert_false(tl_exits_are_valid(&exit, sizeof(exit) - 1));
	assert_false(tl_exits_are_valid(NULL, 0));
	exit.kind = TL_EXIT_FAR_JUMP + 1;
	assert_false(tl_exits_are_valid(&exit, sizeof(exit)));
}

static void inlined_calls_must_lead_outward(void **state)
{
	struct {
		struct tl_inline_table header;
		struct tl_inline_range range;
		struct tl_inlined_call calls[2];
		char names[4];
	} const good = { { 1, 2, 4 }, { 8, 2 }, { { 0, 0 }, { 2, 1 } }, "a\0b" };
	u32 words[sizeof(good) / sizeof(u32)];

	assert_true(tl_inline_table_is_valid(&good, sizeof(good)));
	assert_false(tl_inline_table_is_valid(&good, sizeof(good) - 1));
	/* Only the range's address may be anything. */
	for (size_t i = 0; i < sizeof(good) / sizeof(u32); i++) {
		memcpy(words, &good, sizeof(good));
		words[i] += 1U << 30;
		assert_int_equal(tl_inline_table_is_valid(words, sizeof(words)),
				 i == sizeof(good.header) / sizeof(u32));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tables_must_be_whole),
		cmocka_unit_test(extents_must_lie_within),
		cmocka_unit_test(names_must_end),
		cmocka_unit_test(lines_must_lead_nowhere_else),
		cmocka_unit_test(exits_must_be_whole_and_of_a_kind),
		cmocka_unit_test(inlined_calls_must_lead_outward),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
