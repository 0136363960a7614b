// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * replay record MODULE: runs a module until it exits, and writes what it sends to standard output.
 * replay play MODULE RECORDING STREAMS OUTPUT: passes a recording through the stager's own code
 * for a second, with no module loaded. Prints the number of records, and the CPU nanoseconds of
 * the fastest pass. Unless STREAMS is 0, runs of handlers are dealt out at random among
 * that many streams, as a machine with so many CPUs would send them.
 */
#include <inttypes.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <time.h>
#include <xxhash.h>

#include "common/file.h"
#include "stager/module/loader.h"
#include "stager/output/reader.h"

#define READ_INTERVAL_MS 50
#define MOST_STREAMS 4096
#define PLAYING_SECONDS 1.0

/* A recording is a series of these. */
struct recorded_batch {
	uint64_t size; /* from batch on */
	struct tl_batch batch;
};

struct recording {
	char *data;
	size_t size;
};

static const struct recorded_batch *next_batch(struct recording recording, size_t *offset)
{
	const struct recorded_batch *recorded = (const void *)(recording.data + *offset);

	if (*offset >= recording.size)
		return NULL;
	*offset += sizeof(recorded->size) + recorded->size;
	return recorded;
}

static bool record_session(int control)
{
	struct tl_start start = { 0 };
	AUTO_FREE struct recorded_batch *recorded = NULL;

	if (ioctl(control, TL_IOCTL_START, &start))
		return false;
	recorded = xmalloc(sizeof(*recorded) + start.read_size);
	do {
		ssize_t size;

		poll(&(struct pollfd){ control, POLLIN }, 1, READ_INTERVAL_MS);
		size = read(control, &recorded->batch, start.read_size);
		recorded->size = (uint64_t)size;
		if (size < 0 ||
		    !write_all(STDOUT_FILENO, recorded, sizeof(recorded->size) + recorded->size))
			return false;
	} while (recorded->batch.state != TL_FINISHED);
	return true;
}

static bool record(struct module_file *module)
{
	struct loaded_module loaded;
	bool ok;

	if (!module_load(&loaded, module))
		return false;
	ok = record_session(loaded.control);
	if (!ok)
		report_error("cannot record: %m");
	return module_unload(&loaded) && ok;
}

/* The records of one run share a stamp, and so stay together. */
static uint32_t stream_for(const struct tl_record *record, uint32_t streams)
{
	return (uint32_t)(XXH3_64bits(&record->stamp, sizeof(record->stamp)) % streams);
}

/* Writes a batch that has the records that are due. Returns how many. */
static size_t deal_batch(FILE *out, struct merger *merger, struct recorded_batch header,
			 uint32_t streams)
{
	AUTO_FREE struct recording *hands = xcalloc(streams, sizeof(*hands));
	const struct tl_record *record;
	size_t count = 0;

	header.size = sizeof(header.batch);
	header.batch.stream_count = 1 + streams;
	for (; (record = merger_next(merger)); count++) {
		struct recording *hand = &hands[stream_for(record, streams)];

		header.size += record->size + (hand->size ? 0 : sizeof(struct tl_chunk));
		hand->data = xrealloc(hand->data, hand->size + record->size);
		memcpy(hand->data + hand->size, record, record->size);
		hand->size += record->size;
	}
	fwrite(&header, sizeof(header), 1, out);
	for (uint32_t i = 0; i < streams; i++) {
		if (!hands[i].size)
			continue;
		fwrite(&(struct tl_chunk){ 1 + i, (u32)hands[i].size }, sizeof(struct tl_chunk), 1,
		       out);
		fwrite(hands[i].data, hands[i].size, 1, out);
		free(hands[i].data);
	}
	return count;
}

/* Returns the number of records, or 0 if the recording is damaged. */
static size_t deal(struct recording recording, uint32_t streams, struct recording *dealt)
{
	FILE *out = open_memstream(&dealt->data, &dealt->size);
	const struct recorded_batch *recorded;
	struct merger merger = { 0 };
	size_t offset = 0, count = 0;
	bool is_intact = true;

	while (is_intact && (recorded = next_batch(recording, &offset))) {
		is_intact = offset <= recording.size &&
			    merger_add_batch(&merger, &recorded->batch, recorded->size);
		if (is_intact)
			count += deal_batch(out, &merger, *recorded, streams);
	}
	fclose(out);
	merger_deinit(&merger);
	return is_intact ? count : 0;
}

static int64_t cpu_nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* The copy stands for read(). Returns the CPU time, or -1. */
static int64_t play_once(struct recording recording, const struct module_info *info,
			 const struct run_options *options)
{
	AUTO_FREE struct tl_batch *batch = xmalloc(recording.size);
	static struct printer printer;
	const struct recorded_batch *recorded;
	struct reader reader = { 0 };
	bool ok = printer_init(&printer, info, options);
	int64_t start = cpu_nanoseconds(), spent;

	for (size_t offset = 0; ok && (recorded = next_batch(recording, &offset));) {
		memcpy(batch, &recorded->batch, recorded->size);
		ok = reader_print(&reader, &printer, batch, recorded->size);
	}
	ok = ok && printer_finish(&printer);
	spent = cpu_nanoseconds() - start;
	printer_deinit(&printer);
	reader_deinit(&reader);
	return ok ? spent : -1;
}

static bool play(const struct module_info *info, const char *path, uint32_t streams,
		 const char *output)
{
	struct recording recording = { 0 }, dealt = { 0 };
	struct run_options options = { 0 };
	int64_t least = INT64_MAX;
	size_t count = 0;
	double start;

	recording.data = read_file(path, &recording.size);
	if (recording.data && run_options_take(&options, 'o', output))
		count = deal(recording, streams ?: 1, &dealt);
	for (start = monotonic_seconds();
	     count && least >= 0 && monotonic_seconds() - start < PLAYING_SECONDS;) {
		int64_t spent = play_once(streams ? dealt : recording, info, &options);

		least = spent < least ? spent : least;
	}
	if (count)
		printf("%zu %" PRId64 "\n", count, least);
	else
		report_error("%s is missing, damaged or empty", path);
	run_options_deinit(&options);
	free(recording.data);
	free(dealt.data);
	return count && least >= 0;
}

int main(int argc, char **argv)
{
	bool records = argc == 3 && streq(argv[1], "record");
	struct module_info info;
	struct module_file module;
	int64_t streams = 0;
	bool ok;

	if (!records && !(argc == 6 && streq(argv[1], "play") &&
			  parse_integer(argv[4], 0, MOST_STREAMS, &streams))) {
		report_error(
			"usage: replay record MODULE, or play MODULE RECORDING STREAMS OUTPUT");
		return EXIT_FAILURE;
	}
	if (!module_file_init(&module, argv[2])) {
		report_error("cannot read %s: %m", argv[2]);
		return EXIT_FAILURE;
	}
	ok = module_info_init(&info, &module, argv[2]) &&
	     (records ? record(&module) : play(&info, argv[3], (uint32_t)streams, argv[5]));
	module_info_deinit(&info);
	module_file_deinit(&module);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
