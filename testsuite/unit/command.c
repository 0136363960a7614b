// SPDX-License-Identifier: GPL-2.0-or-later
/* How the command of -c is run. */
#include "common/command.h"

#include "testsuite/unit/unit.h"

static void expect_words(const char *command, const char *first, const char *second,
			 const char *third)
{
	AUTO_WORDS char **words = command_words(command);

	assert_int_equal(countargv(words), 3);
	assert_string_equal(words[0], first);
	assert_string_equal(words[1], second);
	assert_string_equal(words[2], third);
}

static void expect_program(const char *command, const char *path)
{
	AUTO_FREE char *program = command_program(command);

	assert_string_equal(program ? program : "none", path);
}

static void plain_words_need_no_shell(void **state)
{
	setenv("WORD", "two", 1);
	expect_words("/bin/echo 'a | b' \"$WORD words\"", "/bin/echo", "a | b", "two words");
}

static void redirections_keep_the_pid(void **state)
{
	expect_words("/bin/echo a >b 2>&1", "/bin/sh", "-c", "exec /bin/echo a >b 2>&1");
}

static void other_syntax_goes_to_the_shell(void **state)
{
	static const char *const commands[] = {
		"/bin/echo a | cat",	  "/bin/echo a; b", "/bin/echo & wait",
		"A=1 /bin/echo",	  "exit 3",	    "/bin/echo $(a)",
		"for i in 1; do :; done",
	};

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		expect_words(commands[i], "/bin/sh", "-c", commands[i]);
}

static void the_first_program_is_found(void **state)
{
	expect_program("A=1 B='x y' /bin/cat>out", "/bin/cat");
	expect_program("( '/bin/cat' a | b )", "/bin/cat");
	expect_program("exec /bin/cat", "/bin/cat");
	expect_program("/no/such/program", "none");
	expect_program("$(echo /bin/cat)", "none");
	expect_program("A=1", "none");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(plain_words_need_no_shell),
		cmocka_unit_test(redirections_keep_the_pid),
		cmocka_unit_test(other_syntax_goes_to_the_shell),
		cmocka_unit_test(the_first_program_is_found),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
