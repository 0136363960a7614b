// SPDX-License-Identifier: GPL-2.0-or-later
/* The stager's merging and decoding of records. */
#include "stager/output/reader.h"
#include "testsuite/unit/unit.h"

#define STREAMS 5

/* A record's type serves as its label. */
struct one_record {
	struct tl_chunk chunk;
	struct tl_record record;
};

struct batch {
	struct tl_batch header;
	struct one_record records[16];
	size_t count;
};

static void add(struct batch *batch, u32 stream, u64 stamp, char label)
{
	batch->records[batch->count++] = (struct one_record){
		{ stream, sizeof(struct tl_record) },
		{ stamp, sizeof(struct tl_record), (u32)label },
	};
}

static bool submit(struct merger *merger, struct batch *batch, u64 watermark)
{
	size_t size = sizeof(batch->header) + batch->count * sizeof(batch->records[0]);

	batch->header = (struct tl_batch){ .watermark = watermark,
					   .header_size = sizeof(batch->header),
					   .stream_count = STREAMS };
	batch->count = 0;
	return merger_add_batch(merger, &batch->header, size);
}

static void expect_labels(struct merger *merger, const char *labels)
{
	const struct tl_record *record;
	char found[32] = "";

	for (size_t i = 0; i + 1 < sizeof(found) && (record = merger_next(merger)); i++)
		found[i] = (char)record->type;
	assert_string_equal(found, labels);
}

static void streams_merge_up_to_the_watermark(void **state)
{
	struct merger merger = { 0 };
	struct batch batch = { 0 };

	add(&batch, 1, 30, 'c');
	add(&batch, 1, 70, 'g');
	add(&batch, 2, 40, 'd');
	add(&batch, 3, 20, 'b');
	add(&batch, 4, 10, 'a');
	add(&batch, 4, 50, 'e');
	assert_true(submit(&merger, &batch, 50));
	expect_labels(&merger, "abcde");
	add(&batch, 2, 60, 'f');
	add(&batch, 1, 80, 'h');
	assert_true(submit(&merger, &batch, UINT64_MAX));
	expect_labels(&merger, "fgh");
	merger_deinit(&merger);
}

static void held_records_outlive_their_batches(void **state)
{
	struct merger merger = { 0 };
	struct batch batch = { 0 };
	const char *labels = "abcdefghijklmnopqrstuvwxyz";

	for (u64 i = 0; labels[i]; i++) {
		add(&batch, 1 + i % 2, 10 + i, labels[i]);
		if (i % 3 != 1)
			continue;
		assert_true(submit(&merger, &batch, i == 13 ? 12 : 0));
		expect_labels(&merger, i == 13 ? "abc" : "");
		assert_true(merger.is_holding);
		batch = (struct batch){ 0 };
	}
	assert_true(submit(&merger, &batch, UINT64_MAX));
	expect_labels(&merger, labels + 3);
	assert_false(merger.is_holding);
	merger_deinit(&merger);
}

static void equal_stamps_keep_each_handler_whole(void **state)
{
	struct merger merger = { 0 };
	struct batch batch = { 0 };

	add(&batch, 2, 5, 'x');
	add(&batch, 1, 5, 'a');
	add(&batch, 2, 5, 'y');
	add(&batch, 1, 5, 'b');
	assert_true(submit(&merger, &batch, 5));
	expect_labels(&merger, "abxy");
	merger_deinit(&merger);
}

static void malformed_batches_are_refused(void **state)
{
	struct merger merger = { 0 };
	struct batch batch = { 0 };

	add(&batch, STREAMS, 1, 'a');
	assert_false(submit(&merger, &batch, 1));
	add(&batch, 1, 1, 'a');
	batch.records[0].record.size = 0;
	assert_false(submit(&merger, &batch, 1));
	add(&batch, 1, 1, 'a');
	batch.records[0].chunk.size = 4096;
	assert_false(submit(&merger, &batch, 1));
	merger_deinit(&merger);
}

static void values_are_checked_against_their_format(void **state)
{
	static struct printer printer;
	const char *formats[] = { "%s=%d\n" };
	const struct module_info info = { .formats = { formats, 1 } };
	struct {
		struct tl_record header;
		u64 length;
		char text[8];
		s64 number;
	} record = { { 0, sizeof(record), TL_RECORD_FORMAT }, 3, "abc", -7 };

	assert_true(printer_init(&printer, &info, &(struct run_options){ 0 }));
	assert_true(printer_print(&printer, &record.header, TL_THREAD_STREAM));
	assert_string_equal(printer.buffer, "abc=-7\n");
	record.length = UINT64_MAX;
	assert_false(printer_print(&printer, &record.header, TL_THREAD_STREAM));
	record.length = 3;
	record.header.size -= sizeof(s64);
	assert_false(printer_print(&printer, &record.header, TL_THREAD_STREAM));
	record.header = (struct tl_record){ 0, sizeof(record), TL_RECORD_FORMAT + 1 };
	assert_false(printer_print(&printer, &record.header, TL_THREAD_STREAM));
	printer_deinit(&printer);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(streams_merge_up_to_the_watermark),
		cmocka_unit_test(held_records_outlive_their_batches),
		cmocka_unit_test(equal_stamps_keep_each_handler_whole),
		cmocka_unit_test(malformed_batches_are_refused),
		cmocka_unit_test(values_are_checked_against_their_format),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
