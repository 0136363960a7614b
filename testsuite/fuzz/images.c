// SPDX-License-Identifier: GPL-2.0-or-later
/* Targets for the translator's walk over ELF, DWARF and BTF. */
#include <bpf/btf.h>
#include <bpf/libbpf.h>

#include "testsuite/fuzz/fuzz.h"
#include "translator/debuginfo/elf/kallsyms.h"
#include "translator/debuginfo/elf/stripped_kernel.h"
#include "translator/debuginfo/types/equivalence.h"
#include "translator/debuginfo/values/description.h"

#define ROOM_FOR_TEXT 512

/* Each is a probe point after the file's, and a handler. One is chosen by the input's bytes. */
static const char *const probes[] = {
	"function(\"*\") { println(pp(), $$vars$$) }",
	"function(\"*\").return { println($$return$, @entry($$parms$)) }",
	"statement(\"*@*:*\") { println(pp(), $$vars) }",
	"function(\"*\").callees(2)?, $1.function(\"*\").label(\"*\")? { println($$locals$) }",
	"function(\"*::*\")?, $1.function(\"*(*)\")?, $1.function(\"main\")? { println(pp()) }",
	"mark(\"*\")?, $1.plt?, $1.plt.return? { println($$parms, $$name) }",
	"trace(\"*\")?, $1.function(\"*\").call { println($$parms$, symfileline(addr())) }",
	"function(\"main\") { println(@var(\"stock\")$$, @cast(8, \"Item\")->id, @enum(\"RED\")) }",
};

static void probe_file(const char *kernel, const char *file, const char *data, size_t size)
{
	AUTO_FREE char *line =
		text_printf("-r %s -p3 --disable-cache script.stp '%s'", kernel, file);
	AUTO_FREE char *script = NULL;

	script = text_printf(
		"probe $1.%s",
		probes[xcrc32((const uint8_t *)data, (int)size, 0) % ARRAY_SIZE(probes)]);
	save_file("script.stp", script, strlen(script));
	translate(line);
}

void fuzz_program(char *data, size_t size)
{
	save_file("input", data, size);
	probe_file("./tree", "process(\"/input\")", data, size);
}

void fuzz_vmlinux(char *data, size_t size)
{
	save_file("input-tree/vmlinux", data, size);
	probe_file("./input-tree", "kernel", data, size);
}

void fuzz_kernel_module(char *data, size_t size)
{
	save_file("input.ko", data, size);
	probe_file("./tree", "module(\"/input.ko\")", data, size);
}

static void describe_type(struct compilation *cx, struct ctype *type)
{
	struct description description = { .room = ROOM_FOR_TEXT };
	struct datum datum = datum_in_memory(cx, type, formula_number(cx, 0));
	struct type_classes classes = { .prints_records = true };
	struct ctype copy = *type;
	struct cmember member;

	describe_datum(cx, &description, &datum, DETAIL_NESTED);
	canonical_ctype(cx, &classes, type);
	canonical_ctype(cx, &classes, &copy);
	ctype_find_member(cx, type, "absent", &member);
	FOR_EACH(enumerator, ctype_enumerators(cx, type))
		puts(enumerator.name);
	FOR_EACH(parameter, ctype_members(cx, type))
		puts(parameter.type->spelling);
}

/* Raw BTF. Each type is sought by its name. */
void fuzz_btf(char *data, size_t size)
{
	struct image image = { "input", .is_kernel = true };
	struct translation translation;
	struct compilation *cx = &translation.cx;
	int64_t value;

	translation_init(&translation, "script.stp");
	libbpf_set_print(NULL);
	image_adopt_btf(cx, &image, btf__new(data, (uint32_t)size));
	for (uint32_t id = 1; image.btf && id < btf__type_cnt(image.btf); id++) {
		const char *name =
			btf__name_by_offset(image.btf, btf__type_by_id(image.btf, id)->name_off) ?:
												   "";
		struct ctype *types[] = { find_ctype(cx, &image, name),
					  btf_find_function(cx, &image, name),
					  btf_find_variable(cx, &image, name) };

		for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
			if (types[i])
				describe_type(cx, types[i]);
		}
	}
	btf_find_enumerator(cx, &image, "absent", &value);
	translation_deinit(&translation);
}

/* A stripped kernel. Its symbols must survive the form in which they are cached. */
void fuzz_kallsyms(char *data, size_t size)
{
	struct translation translation;
	struct compilation *cx = &translation.cx;
	struct image image = { "input", .is_kernel = true };
	symbol_list symbols;

	translation_init(&translation, "script.stp");
	elf_version(EV_CURRENT);
	image.elf = elf_memory(data, size);
	symbols = kallsyms_in_image(cx, &image);
	if (symbols.count)
		assert(symbol_table_in_block(pack_symbols(cx, symbols)).count == symbols.count);
	elf_end(image.elf);
	translation_deinit(&translation);
}

/* A bzImage, which is unpacked in search of its symbols. */
void fuzz_boot_image(char *data, size_t size)
{
	struct translation translation;
	struct problem problem;

	save_file("input-tree/arch/x86/boot/bzImage", data, size);
	translation_init(&translation, "-r ./input-tree --disable-cache script.stp");
	stripped_kernel_open(&translation.cx, &problem);
	translation_deinit(&translation);
}
