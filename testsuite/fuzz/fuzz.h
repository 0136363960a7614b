/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The fuzzers are one program, and FUZZ_TARGET chooses among them. It runs in a folder that
 * seeds.py has filled, and writes its files there.
 */
#ifndef TAPLINE_TESTSUITE_FUZZ_FUZZ_H
#define TAPLINE_TESTSUITE_FUZZ_FUZZ_H

#include <assert.h>

#include "common/file.h"
#include "translator/base/compilation.h"
#include "translator/base/options.h"

/* @data is the target's to change. It is aligned, and has a NUL after its @size bytes. */
typedef void fuzz_target(char *data, size_t size);

/* scripts.c */
fuzz_target fuzz_syntax, fuzz_script, fuzz_regex;
/* output.c */
fuzz_target fuzz_format, fuzz_records, fuzz_module;
/* images.c */
fuzz_target fuzz_program, fuzz_vmlinux, fuzz_kernel_module, fuzz_btf, fuzz_kallsyms,
	fuzz_boot_image;
/* cache.c */
fuzz_target fuzz_function_index, fuzz_name_index, fuzz_tracepoint_index, fuzz_symbol_table,
	fuzz_prebuilt;
/* tables.c */
fuzz_target fuzz_file_tables, fuzz_table_checks;

/* The rest is in translation.c. */
struct translation {
	struct options options;
	struct compilation cx;
	char **words;
};

/* @line is tapline's command line. */
void translation_init(struct translation *translation, const char *line);
void translation_deinit(struct translation *translation);

/* Takes a script as far as C, or lists points. */
void translate(const char *line);

void save_file(const char *path, const char *data, size_t size);

#endif
