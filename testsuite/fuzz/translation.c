// SPDX-License-Identifier: GPL-2.0-or-later
/* The translator's first three passes, for the targets that go through them. */
#include <fcntl.h>

#include "testsuite/fuzz/fuzz.h"
#include "translator/command_line.h"
#include "translator/emit/emit.h"
#include "translator/kernel/kernel.h"
#include "translator/sema/elaborate.h"
#include "translator/sema/listing.h"

/* The sysroot keeps the paths in a script to the fuzzer's own folder. */
void translation_init(struct translation *translation, const char *line)
{
	AUTO_FREE char *whole = text_printf("tapline --sysroot=. %s", line);
	struct compilation *cx = &translation->cx;
	enum options_result result;

	optind = 0;
	translation->words = buildargv(whole);
	result = options_init(&translation->options, countargv(translation->words),
			      translation->words);
	assert(result == OPTIONS_READY);
	compilation_init(cx, &translation->options);
	cx->kernel = kernel_find(cx, translation->options.kernel ?: "./tree", false);
	assert(cx->kernel);
}

void translation_deinit(struct translation *translation)
{
	compilation_deinit(&translation->cx);
	options_deinit(&translation->options);
	freeargv(translation->words);
}

void translate(const char *line)
{
	struct translation translation;
	struct compilation *cx = &translation.cx;
	struct library library = { 0 };
	struct program program = { 0 };

	translation_init(&translation, line);
	parse_script(cx, &library);
	if (!cx->error_count)
		elaborate(cx, &library, &program);
	if (!cx->error_count && cx->options->task == TASK_LIST_POINTS) {
		list_points(cx, stdout, &program);
	} else if (!cx->error_count) {
		print_program(cx, stdout, &program);
		emit_program(cx, &program);
	}
	translation_deinit(&translation);
}

void save_file(const char *path, const char *data, size_t size)
{
	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0700);
	bool is_saved = write_all(fd, data, size) && !ftruncate(fd, (off_t)size);

	assert(is_saved);
}
