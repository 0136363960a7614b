// SPDX-License-Identifier: GPL-2.0-or-later
/* Targets for what the stager reads from a module's file, and from the module. */
#include "stager/output/reader.h"
#include "testsuite/fuzz/fuzz.h"

#define LARGEST_SINK 600

/* These stand in for stager/output/shell.c, since an input must never reach a shell. */
void shells_start(struct shells *shells, const char *command)
{
	puts(command);
}

void shells_reap(struct shells *shells)
{
}

void shells_deinit(struct shells *shells)
{
}

static size_t take_values(const char *format, const char *rest, size_t size,
			  struct tl_value *values)
{
	struct tl_directive directive;
	size_t count = 0;

	while ((format = tl_next_conversion(format, &directive))) {
		size_t wanted = 1 + !!(directive.flags & TL_FLAG_WIDTH_VALUE) +
				!!(directive.flags & TL_FLAG_PRECISION_VALUE);

		while (wanted--) {
			size_t taken = MIN(size, sizeof(values->number));

			memcpy(&values[count++].number, rest, taken);
			rest += taken;
			size -= taken;
		}
		if (tl_conversion_takes_text(directive.conversion))
			values[count - 1] = (struct tl_value){ .length = size, .text = rest };
	}
	return count;
}

/* A format, a NUL and values. A small buffer must get the start of what a large one gets. */
void fuzz_format(char *data, size_t size)
{
	size_t used = MIN(strlen(data) + 1, size), room = size % LARGEST_SINK;
	AUTO_FREE struct tl_value *values = xcalloc(used, sizeof(*values));
	AUTO_FREE char *small = xmalloc(room), *large = xmalloc(LARGEST_SINK);
	struct tl_sink cut = { small, small + room }, whole = { large, large + LARGEST_SINK };
	size_t count = take_values(data, data + used, size - used, values);

	values = xrealloc(values, count * sizeof(*values));
	tl_format(&cut, data, values);
	tl_format(&whole, data, values);
	assert((size_t)(cut.next - small) == MIN(room, (size_t)(whole.next - large)));
	assert(!memcmp(small, large, (size_t)(cut.next - small)));
}

/* Each batch has a block of its own, so that a pointer into an earlier one is caught. */
static void play(const struct module_info *info, enum report_format format, const char *data,
		 size_t size)
{
	const struct run_options options = { .format = format, .verbosity = 1 };
	static struct printer printer;
	struct reader reader = { 0 };
	bool ok = printer_init(&printer, info, &options);

	for (uint64_t length; ok && size >= sizeof(length); size -= length) {
		AUTO_FREE struct tl_batch *batch = NULL;

		memcpy(&length, data, sizeof(length));
		data += sizeof(length);
		size -= sizeof(length);
		length = MIN(length, size);
		batch = xmemdup(data, length, length);
		ok = reader_print(&reader, &printer, batch, length);
		data += length;
	}
	printer_finish(&printer);
	printer_deinit(&printer);
	reader_deinit(&reader);
}

/* A word that chooses the output's format, and then a recording as replay.c makes them. */
void fuzz_records(char *data, size_t size)
{
	static const char *formats[] = { "%s=%d\n", "%*.*s%#c%4b", "%M %-#30.20o\n", "" };
	static const char *places[] = { "a.stp:1:2\n 1 | x\n", "bare" };
	const struct module_info info = { .formats = { formats, ARRAY_SIZE(formats) },
					  .locations = { places, ARRAY_SIZE(places) },
					  .points = { places, ARRAY_SIZE(places) } };

	/* A report opens the sources that its cells name, and must not leave our folder. */
	for (char *slash; (slash = memchr(data, '/', size));)
		*slash = '_';
	if (size >= sizeof(uint64_t))
		play(&info, (uint8_t)data[0] % (FORMAT_HTML + 1), data + sizeof(uint64_t),
		     size - sizeof(uint64_t));
}

/* A module's file. */
void fuzz_module(char *data, size_t size)
{
	struct module_file module;
	struct module_info info;

	module_file_adopt(&module, xmemdup(data, size, size + 1), size);
	module_is_signed(&module);
	if (module_info_init(&info, &module, "input")) {
		module_info_check_kernel(&info, "input");
		play(&info, FORMAT_TEXT, "", 0);
	}
	module_info_deinit(&info);
	module_rename(&module, "renamed");
	module_file_deinit(&module);
}
