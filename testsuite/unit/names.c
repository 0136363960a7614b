// SPDX-License-Identifier: GPL-2.0-or-later
/* Matching what users type: releases, places in code, and misspelt names. */
#include "testsuite/unit/unit.h"
#include "translator/arch/backends.h"
#include "translator/base/options.h"
#include "translator/debuginfo/elf/pattern.h"
#include "translator/kernel/kernel.h"

static struct compilation cx;

static struct code_pattern parsed(const char *text)
{
	struct code_pattern pattern;
	struct problem problem;

	assert_true(pattern_parse(&cx, text, &pattern, &problem));
	return pattern;
}

static void a_release_matches_by_whole_parts(void **state)
{
	assert_true(release_matches("6.1.0-59-cloud-amd64", "6.1"));
	assert_true(release_matches("6.1.0-59-cloud-amd64", "6.1."));
	assert_true(release_matches("6.12.3+deb12", "6.12.3+deb12"));
	assert_false(release_matches("6.12.3+deb12", "6.1"));
	assert_false(release_matches("6.1.0", ""));
}

static void files_match_from_any_folder_on(void **state)
{
	struct code_pattern pattern = parsed("f@namei.c"), folder = parsed("f@fs/*");

	assert_true(pattern_has_file(&pattern, "fs/namei.c"));
	assert_false(pattern_has_file(&pattern, "fs/vfat_namei.c"));
	assert_true(pattern_has_file(&folder, "/src/fs/ext4/file.c"));
	assert_false(pattern_has_file(&folder, "debugfs/file.c"));
	assert_string_equal(parsed("f@g++/a.c").file, "g++/a.c");
}

static void lines_are_lists_ranges_or_offsets(void **state)
{
	struct code_pattern listed = parsed("f@a.c:3,10-12"), relative = parsed("f@a.c+2");

	assert_true(pattern_has_lines(&listed, 1, 3, 3));
	assert_true(pattern_has_lines(&listed, 1, 12, 99));
	assert_false(pattern_has_lines(&listed, 1, 4, 9));
	assert_true(pattern_has_lines(&relative, 40, 42, 42));
	assert_false(pattern_has_lines(&relative, 40, 2, 41));
}

static void malformed_patterns_are_refused(void **state)
{
	static const char *const texts[] = {
		"", "@a.c", "f@", "f@a.c:", "f@a.c:9-3", "f@a.c:1,", "f@a.c:99999999999"
	};
	struct code_pattern pattern;
	struct problem problem;

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		assert_false(pattern_parse(&cx, texts[i], &pattern, &problem));
}

static void the_nearest_names_come_first(void **state)
{
	static const char *const names[] = { "vfs_readv", "schedule", "vfs_raed2", "vfs_read",
					     "vfs_read" };
	struct suggestions near = { .wanted = "vfs_raed" }, far = { .wanted = "x" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		suggestions_offer(&near, names[i]);
	assert_string_equal(suggestions_hint(&cx, &near, ""),
			    "did you mean vfs_raed2, vfs_read or vfs_readv?");
	suggestions_offer(&far, "y");
	assert_string_equal(suggestions_hint(&cx, &far, "none"), "none");
}

int main(void)
{
	const struct options options = { .backend = native_backend() };
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_release_matches_by_whole_parts),
		cmocka_unit_test(files_match_from_any_folder_on),
		cmocka_unit_test(lines_are_lists_ranges_or_offsets),
		cmocka_unit_test(malformed_patterns_are_refused),
		cmocka_unit_test(the_nearest_names_come_first),
	};
	int failures;

	compilation_init(&cx, &options);
	failures = cmocka_run_group_tests(tests, NULL, NULL);
	compilation_deinit(&cx);
	return failures;
}
