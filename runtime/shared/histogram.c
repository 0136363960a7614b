// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Draws a histogram. A linear one has an extra bucket at each end, for values out of its range;
 * those two are shown only when they hold something.
 */
#include "runtime/shared/format.h"

#define LABEL_SIZE 24
#define MARGIN 2

struct histogram_layout {
	u32 first, last; /* the buckets shown */
	s64 label_width;
	s64 scale; /* values for each '@' */
	s64 count_width;
};

static s64 bucket_start(const struct tl_histogram *shape, u32 bucket)
{
	if (shape->step)
		return (s64)((u64)shape->low + (u64)shape->step * (bucket - 1));
	if (bucket > TL_LOG_ZERO_BUCKET)
		return (s64)(1ULL << (bucket - TL_LOG_ZERO_BUCKET - 1));
	if (bucket < TL_LOG_ZERO_BUCKET)
		return (s64) - (1ULL << (TL_LOG_ZERO_BUCKET - bucket - 1));
	return 0;
}

static struct tl_value format_label(char buffer[LABEL_SIZE], const char *format, s64 number)
{
	struct tl_sink sink = { .next = buffer, .end = buffer + LABEL_SIZE };

	tl_format(&sink, format, &(struct tl_value){ .number = number });
	return (struct tl_value){ .length = (size_t)(sink.next - buffer), .text = buffer };
}

static struct tl_value bucket_label(char buffer[LABEL_SIZE], const struct tl_histogram *shape,
				    u32 bucket)
{
	if (shape->step && bucket == 0)
		return format_label(buffer, "<%d", shape->low);
	if (shape->step && bucket == shape->buckets - 1)
		return format_label(buffer, ">%d", bucket_start(shape, bucket - 1));
	return format_label(buffer, "%d", bucket_start(shape, bucket));
}

/* Chooses from the first to the last bucket in use, with a margin of empty ones. */
static void choose_buckets(const struct tl_histogram *shape, const s64 *counts,
			   struct histogram_layout *layout)
{
	u32 lowest = shape->step && !counts[0] ? 1 : 0;
	u32 highest = shape->buckets - (shape->step && !counts[shape->buckets - 1] ? 2 : 1);
	u32 first = lowest, last = highest;

	while (first < highest && !counts[first])
		first++;
	while (last > first && !counts[last])
		last--;
	if (!shape->step && first >= TL_LOG_ZERO_BUCKET)
		lowest = TL_LOG_ZERO_BUCKET;
	layout->first = first - lowest > MARGIN ? first - MARGIN : lowest;
	layout->last = highest - last > MARGIN ? last + MARGIN : highest;
}

static void plan_layout(const struct tl_histogram *shape, const s64 *counts,
			struct histogram_layout *layout)
{
	char buffer[LABEL_SIZE];
	s64 largest = 1;

	choose_buckets(shape, counts, layout);
	layout->label_width = sizeof("value") - 1;
	for (u32 i = layout->first; i <= layout->last; i++) {
		s64 length = (s64)bucket_label(buffer, shape, i).length;

		if (length > layout->label_width)
			layout->label_width = length;
		if (counts[i] > largest)
			largest = counts[i];
	}
	layout->scale = (largest - 1) / shape->width + 1;
	layout->count_width = (s64)format_label(buffer, "%d", largest).length;
}

/* An empty bucket is left out when no bucket in use lies within shape->elision of it. */
static bool is_elided(const struct tl_histogram *shape, const s64 *counts, u32 bucket)
{
	if (shape->elision < 0)
		return false;
	for (s64 i = (s64)bucket - shape->elision; i <= (s64)bucket + shape->elision; i++) {
		if (i >= 0 && i < shape->buckets && counts[i])
			return false;
	}
	return true;
}

static void draw_bucket(struct tl_sink *sink, const struct tl_histogram *shape,
			const struct histogram_layout *layout, u32 bucket, s64 count)
{
	char buffer[LABEL_SIZE];
	s64 bar = count > 0 ? count / layout->scale : 0;

	tl_format(sink, "%*s |",
		  (struct tl_value[]){ { .number = layout->label_width },
				       bucket_label(buffer, shape, bucket) });
	tl_sink_repeat(sink, '@', bar);
	tl_format(sink, "%*d\n",
		  (struct tl_value[]){ { .number = shape->width - bar + 1 + layout->count_width },
				       { .number = count } });
}

void tl_format_histogram(struct tl_sink *sink, const struct tl_histogram *shape, const s64 *counts)
{
	struct histogram_layout layout;
	bool in_gap = false;

	plan_layout(shape, counts, &layout);
	tl_sink_repeat(sink, ' ', layout.label_width - 5);
	tl_format(sink, "value |", NULL);
	tl_sink_repeat(sink, '-', shape->width);
	tl_format(sink, " count\n", NULL);
	for (u32 i = layout.first; i <= layout.last; i++) {
		bool elided = is_elided(shape, counts, i);

		if (in_gap && !elided) {
			tl_sink_repeat(sink, ' ', layout.label_width);
			tl_format(sink, " ~\n", NULL);
		}
		if (!elided)
			draw_bucket(sink, shape, &layout, i, counts[i]);
		in_gap = elided;
	}
	tl_format(sink, "\n", NULL);
}
