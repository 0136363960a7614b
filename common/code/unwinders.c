// SPDX-License-Identifier: GPL-2.0-or-later
/* See unwinders.h. */
#include "common/code/unwinders.h"

#include "common/code/listing.h"

/* The inner ones are here for scripts that probe the returns of the C library's own functions. */
static bool is_unwinder(const char *name)
{
	static const char *const names[] = {
		"_Unwind_ForcedUnwind",
		"_Unwind_RaiseException",
		"_Unwind_Resume",
		"_Unwind_Resume_or_Rethrow",
		"____longjmp_chk",
		"__longjmp",
		"__longjmp_chk",
		"_longjmp",
		"longjmp",
		"pthread_exit",
		"setcontext",
		"siglongjmp",
	};
	size_t length = strcspn(name, "@");

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strncmp(name, names[i], length) && !names[i][length])
			return true;
	}
	return false;
}

struct exit_list find_unwinders(const struct code_file *file)
{
	int count = dwfl_module_getsymtab(file->module);
	struct exit_list entries = { 0 };

	for (int i = 1; i < count; i++) {
		struct tl_exit entry = { .kind = TL_EXIT_ENTRY };
		GElf_Addr address;
		GElf_Sym symbol;
		const char *name = dwfl_module_getsym_info(file->module, i, &symbol, &address, NULL,
							   NULL, NULL);

		if (name && symbol.st_shndx != SHN_UNDEF &&
		    GELF_ST_TYPE(symbol.st_info) == STT_FUNC && is_unwinder(name) &&
		    offset_of_address(file->elf, place_for_uprobe(file, address), PF_X,
				      &entry.offset))
			APPEND(entries.items, entries.count, entry);
	}
	return entries;
}
