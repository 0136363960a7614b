// SPDX-License-Identifier: GPL-2.0-or-later
/* See parser.h. The process ends with its one file, so little is freed. */
#include "runtime/stager/parser.h"

#include <assert.h>
#include <elfutils/libdwelf.h>
#include <malloc.h>
#include <zlib.h>

#include "common/code/exits.h"
#include "common/code/inflate.h"
#include "common/code/unwinders.h"
#include "common/identity.h"
#include "runtime/stager/debug_search.h"
#include "runtime/stager/file_tables.h"

#define HEAP_STEP_BYTES (16 << 20)

static_assert(sizeof(struct parser_request) <= LONGEST_SANDBOX_REQUEST &&
		      sizeof(struct debug_request) <= LONGEST_SANDBOX_REQUEST,
	      "a request is one message");

char *parse_for_identity(int file, const void *request, size_t *size)
{
	char *identity = elf_identity(elf_begin(file, ELF_C_READ_MMAP, NULL));

	*size = identity ? strlen(identity) : 0;
	return identity;
}

/* Without a build id, the checksum in the link tells. */
static bool is_wanted(int fd, const struct debug_request *request, GElf_Word checksum)
{
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	const void *bytes;
	size_t size;
	bool matches;

	if (request->build_id_size)
		matches = elf && dwelf_elf_gnu_build_id(elf, &bytes) == request->build_id_size &&
			  !memcmp(bytes, request->build_id, request->build_id_size);
	else
		matches = (bytes = elf_rawfile(elf, &size)) &&
			  (!checksum || crc32_z(0, bytes, size) == checksum);
	elf_end(elf);
	return matches;
}

/* Once libdw has the debuginfo, it calls again for the file that dwz has shared out. */
static int find_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			  const char *file, const char *link, GElf_Word checksum, char **found)
{
	struct debug_request request = { 0 };
	const unsigned char *id;
	Dwarf_Addr bias;
	ssize_t id_size;
	int fd;

	dwfl_module_info(module, NULL, NULL, NULL, &bias, NULL, NULL, NULL);
	request.is_shared = bias != (Dwarf_Addr)-1;
	id_size = request.is_shared ?
			  dwelf_dwarf_gnu_debugaltlink(dwfl_module_getdwarf(module, &bias), &link,
						       (const void **)&id) :
			  dwfl_module_build_id(module, &id, &bias);
	if (id_size > 0 && id_size <= LONGEST_BUILD_ID) {
		request.build_id_size = (uint8_t)id_size;
		memcpy(request.build_id, id, request.build_id_size);
	}
	snprintf(request.link, sizeof(request.link), "%s", link ? link : "");
	while ((fd = sandbox_ask_for_file(&request, sizeof(request))) >= 0 &&
	       !is_wanted(fd, &request, checksum)) {
		close(fd);
		request.is_repeated = true;
	}
	return fd;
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

static bool is_x86_64(Dwfl_Module *module)
{
	GElf_Addr bias;
	Elf *elf = module ? dwfl_module_getelf(module, &bias) : NULL;
	GElf_Ehdr header;

	return gelf_getehdr(elf, &header) && header.e_machine == EM_X86_64 &&
	       header.e_ident[EI_CLASS] == ELFCLASS64;
}

static bool reads_dwarf(const struct parser_request *request, Dwfl_Module *module)
{
	GElf_Shdr header;
	GElf_Addr bias;

	return request->question.kind == TL_ASK_INLINES ||
	       (request->question.kind == TL_ASK_TABLES && request->needs & TL_NEED_LINES) ||
	       section_named(dwfl_module_getelf(module, &bias), ".debug_frame", &header);
}

char *parse_for_answer(int fd, const void *message, size_t *size)
{
	static const Dwfl_Callbacks callbacks = { dwfl_build_id_find_elf, find_debuginfo,
						  dwfl_offline_section_address };
	const struct parser_request *request = message;
	Dwfl *session = dwfl_begin(&callbacks);
	Dwfl_Module *module = dwfl_report_elf(session, request->name, request->name, fd, 0, true);
	struct code_file file;

	/* Every page is new to this process, so one that has been freed is worth using again. */
	mallopt(M_MMAP_THRESHOLD, HEAP_STEP_BYTES);
	mallopt(M_TRIM_THRESHOLD, HEAP_STEP_BYTES);
	dwfl_report_end(session, NULL, NULL);
	if (!is_x86_64(module))
		return NULL;
	if (reads_dwarf(request, module))
		inflate_module(module, false);
	code_file_init(&file, module);
	if (request->question.kind == TL_ASK_INLINES)
		return make_inline_table(&file, size);
	if (request->question.kind == TL_ASK_UNWINDERS) {
		struct exit_list entries = find_unwinders(&file);

		*size = entries.count * sizeof(*entries.items);
		return (char *)entries.items;
	}
	return request->question.kind == TL_ASK_EXITS ?
		       exits_at(&file, request->question.offset, size) :
		       make_file_tables(&file, request->name, request->needs, size);
}
