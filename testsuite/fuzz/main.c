// SPDX-License-Identifier: GPL-2.0-or-later
/* What libFuzzer calls. */
#include <elf.h>

#include "testsuite/fuzz/fuzz.h"

#define LONGEST_WINDOW 64

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const struct access_path {
	const char *name;
	fuzz_target *run;
	bool has_offsets; /* so that moving bytes would spoil all that follows them */
} targets[] = {
	{ "syntax", fuzz_syntax },
	{ "script", fuzz_script },
	{ "regex", fuzz_regex },
	{ "format", fuzz_format },
	{ "records", fuzz_records, true },
	{ "module", fuzz_module, true },
	{ "program", fuzz_program, true },
	{ "vmlinux", fuzz_vmlinux, true },
	{ "kernel_module", fuzz_kernel_module, true },
	{ "btf", fuzz_btf, true },
	{ "kallsyms", fuzz_kallsyms, true },
	{ "boot_image", fuzz_boot_image, true },
	{ "function_index", fuzz_function_index, true },
	{ "name_index", fuzz_name_index, true },
	{ "tracepoint_index", fuzz_tracepoint_index },
	{ "symbol_table", fuzz_symbol_table, true },
	{ "prebuilt", fuzz_prebuilt },
	{ "file_tables", fuzz_file_tables, true },
	{ "table_checks", fuzz_table_checks, true },
}, *chosen;

/* Without a choice, lists them. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	const char *name = getenv("FUZZ_TARGET");

	for (chosen = targets; chosen < targets + ARRAY_SIZE(targets); chosen++) {
		if (!name)
			puts(chosen->name);
		else if (streq(chosen->name, name))
			return 0;
	}
	if (name)
		report_error("there is no target %s", name);
	exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_FREE char *copy = xmemdup(data, size, size + 1);

	chosen->run(copy, size);
	return 0;
}

/* One section of an ELF file, so that small ones get their turn; or else all of the input. */
static Elf64_Shdr choose_section(const uint8_t *data, size_t size, unsigned int *seed)
{
	Elf64_Shdr section = { 0 };
	Elf64_Ehdr header = { 0 };

	memcpy(&header, data, MIN(size, sizeof(header)));
	if (header.e_shnum && header.e_shoff <= size &&
	    header.e_shnum * sizeof(section) <= size - header.e_shoff && rand_r(seed) % 4)
		memcpy(&section,
		       data + header.e_shoff + rand_r(seed) % header.e_shnum * sizeof(section),
		       sizeof(section));
	if (!section.sh_size || section.sh_offset > size ||
	    section.sh_size > size - section.sh_offset)
		return (Elf64_Shdr){ .sh_size = size };
	return section;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed)
{
	Elf64_Shdr section;
	size_t start, length;

	if (!chosen->has_offsets || !size || rand_r(&seed) % 16 == 0)
		return LLVMFuzzerMutate(data, size, room);
	section = choose_section(data, size, &seed);
	start = rand_r(&seed) % section.sh_size;
	length = 1 + rand_r(&seed) % MIN(section.sh_size - start, LONGEST_WINDOW);
	LLVMFuzzerMutate(data + section.sh_offset + start, length, length);
	return size;
}
