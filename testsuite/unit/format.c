// SPDX-License-Identifier: GPL-2.0-or-later
/* printf and histograms. The expected text is what SystemTap 5.6 prints. */
#include "runtime/shared/format.h"

#include <inttypes.h>
#include <stdio.h>

#include "testsuite/unit/unit.h"

static char text[4096];

static struct tl_sink fresh_sink(size_t room)
{
	memset(text, 0, sizeof(text));
	return (struct tl_sink){ text, text + room };
}

static const char *number(const char *format, s64 value)
{
	struct tl_sink sink = fresh_sink(sizeof(text) - 1);

	tl_format(&sink, format, &(struct tl_value){ .number = value });
	return text;
}

static void integers_at_their_limits(void **state)
{
	assert_string_equal(number("%d", INT64_MIN), "-9223372036854775808");
	assert_string_equal(number("%u", -1), "18446744073709551615");
	assert_string_equal(number("%o", -1), "1777777777777777777777");
	assert_string_equal(number("%lX", 0xbeef), "BEEF");
}

static void numbers_of_every_length(void **state)
{
	char expected[32];

	for (u64 power = 1; power <= INT64_MAX; power *= 10) {
		for (s64 value = (s64)power - 1; value <= (s64)power + 1; value++) {
			snprintf(expected, sizeof(expected), "%" PRId64, value);
			assert_string_equal(number("%d", value), expected);
			snprintf(expected, sizeof(expected), "%" PRId64, -value);
			assert_string_equal(number("%d", -value), expected);
		}
	}
}

static void text_of_every_length_stops_at_the_end_of_the_sink(void **state)
{
	const char *letters = "abcdefghijklmnopqrstuvwxyz";

	for (size_t length = 0; length <= strlen(letters); length++) {
		for (size_t room = 0; room <= length + 1; room++) {
			struct tl_sink sink = fresh_sink(room);

			tl_format(&sink, "%s",
				  &(struct tl_value){ .length = length, .text = letters });
			assert_int_equal(strlen(text), room < length ? room : length);
			assert_memory_equal(text, letters, strlen(text));
		}
	}
}

static void any_other_flag_cancels_zero_padding(void **state)
{
	assert_string_equal(number("%06d", -5), "-00005");
	assert_string_equal(number("%+06d", 5), "    +5");
	assert_string_equal(number("%-06d|", 5), "5     |");
	assert_string_equal(number("%#08x", 255), "    0xff");
	assert_string_equal(number("%06.3d", 5), "000005");
	assert_string_equal(number("%012p", 0xabc), "0x0000000abc");
}

static void zero_keeps_its_prefix(void **state)
{
	assert_string_equal(number("%#x", 0), "0x0");
	assert_string_equal(number("%#o", 0), "00");
	assert_string_equal(number("%p", 0), "0x0");
}

static void characters_and_bytes(void **state)
{
	assert_string_equal(number("%#c", '\n'), "\\n");
	assert_string_equal(number("%#c", 0x1ff), "\\377");
	assert_string_equal(number("%3c%%", 'x'), "  x%");
	assert_string_equal(number("%2b", 0x434241), "AB");
	assert_memory_equal(number("%4.2b", 0x434241), "\0\0AB", 5);
}

static void fields_taken_from_values(void **state)
{
	struct tl_sink sink = fresh_sink(sizeof(text) - 1);
	const struct tl_value word = { .length = 6, .text = "abcdef" };

	tl_format(&sink, "[%*.*s][%*s][%M]",
		  (struct tl_value[]){
			  { .number = 5 }, { .number = 3 }, word, { .number = -9 }, word, word });
	assert_string_equal(text, "[  abc][abcdef][616263646566]");
}

static void a_full_sink_cuts_the_text(void **state)
{
	struct tl_sink sink = fresh_sink(4);

	tl_format(&sink, "ab%60000d", &(struct tl_value){ .number = 1 });
	assert_string_equal(text, "ab  ");
}

static void log_histogram_with_a_gap_and_negatives(void **state)
{
	const struct tl_histogram shape = { .buckets = TL_LOG_BUCKETS, .width = 4, .elision = 2 };
	s64 counts[TL_LOG_BUCKETS] = { [44] = 100, [62] = 25 };
	struct tl_sink sink = fresh_sink(sizeof(text) - 1);

	tl_format_histogram(&sink, &shape, counts);
	assert_string_equal(text, "   value |---- count\n"
				  "-2097152 |       0\n"
				  "-1048576 |       0\n"
				  " -524288 |@@@@ 100\n"
				  " -262144 |       0\n"
				  " -131072 |       0\n"
				  "         ~\n"
				  "      -8 |       0\n"
				  "      -4 |       0\n"
				  "      -2 |@     25\n"
				  "      -1 |       0\n"
				  "       0 |       0\n\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(integers_at_their_limits),
		cmocka_unit_test(numbers_of_every_length),
		cmocka_unit_test(text_of_every_length_stops_at_the_end_of_the_sink),
		cmocka_unit_test(any_other_flag_cancels_zero_padding),
		cmocka_unit_test(zero_keeps_its_prefix),
		cmocka_unit_test(characters_and_bytes),
		cmocka_unit_test(fields_taken_from_values),
		cmocka_unit_test(a_full_sink_cuts_the_text),
		cmocka_unit_test(log_histogram_with_a_gap_and_negatives),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
