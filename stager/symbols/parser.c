// SPDX-License-Identifier: GPL-2.0-or-later
/* Parses one file for one upcall. The process then ends, so little is freed. */
#include "stager/symbols/parser.h"

#include <assert.h>
#include <malloc.h>

#include "common/code/exits.h"
#include "common/code/unwinders.h"
#include "common/identity.h"
#include "stager/arch/arch.h"
#include "stager/symbols/file_tables.h"
#include "stager/symbols/parser_dwarf.h"

#define HEAP_STEP_BYTES (16 << 20)

static_assert(sizeof(struct parser_request) <= LONGEST_SANDBOX_REQUEST, "a request is one message");

char *parse_for_identity(int file, const void *request, size_t *size)
{
	char *identity = elf_identity(elf_begin(file, ELF_C_READ_MMAP, NULL));

	*size = identity ? strlen(identity) : 0;
	return identity;
}

static char *exits_at(const struct code_file *file, uint64_t offset, size_t *size)
{
	struct exit_list exits = { 0 };
	uint64_t address;

	if (!address_of_offset(file->elf, offset, PF_X, &address) ||
	    find_exits(file, address, &exits))
		exits.count = 0;
	*size = exits.count * sizeof(*exits.items);
	return (char *)exits.items;
}

static bool is_native(Dwfl_Module *module)
{
	GElf_Addr bias;
	Elf *elf = module ? dwfl_module_getelf(module, &bias) : NULL;
	GElf_Ehdr header;

	return gelf_getehdr(elf, &header) && header.e_machine == stager_arch.code->elf_machine &&
	       header.e_ident[EI_CLASS] == ELFCLASS64;
}

static bool reads_dwarf(const struct parser_request *request, Dwfl_Module *module)
{
	GElf_Shdr header;
	GElf_Addr bias;

	return request->upcall.kind == TL_UPCALL_INLINES ||
	       (request->upcall.kind == TL_UPCALL_TABLES && request->needs & TL_NEED_LINES) ||
	       section_named(dwfl_module_getelf(module, &bias), ".debug_frame", &header);
}

char *parse_for_reply(int fd, const void *message, size_t *size)
{
	const struct parser_request *request = message;
	Dwfl *session = dwfl_begin(&parser_callbacks);
	Dwfl_Module *module = dwfl_report_elf(session, request->name, request->name, fd, 0, true);
	struct line_source source = { 0 };
	struct code_file file;

	/* Every page is new to this process, so one that has been freed is worth using again. */
	mallopt(M_MMAP_THRESHOLD, HEAP_STEP_BYTES);
	mallopt(M_TRIM_THRESHOLD, HEAP_STEP_BYTES);
	dwfl_report_end(session, NULL, NULL);
	if (!is_native(module))
		return NULL;
	if (reads_dwarf(request, module))
		source = open_parser_dwarf(module);
	code_file_init(&file, module, stager_arch.code);
	if (request->upcall.kind == TL_UPCALL_INLINES)
		return make_inline_table(&file, source, size);
	if (request->upcall.kind == TL_UPCALL_UNWINDERS) {
		struct exit_list entries = find_unwinders(&file);

		*size = entries.count * sizeof(*entries.items);
		return (char *)entries.items;
	}
	return request->upcall.kind == TL_UPCALL_EXITS ?
		       exits_at(&file, request->upcall.offset, size) :
		       make_file_tables(&file, source, request->name, request->needs, size);
}
