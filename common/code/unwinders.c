// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the functions that abandon calls, by name or else by their last instructions. */
#include "common/code/unwinders.h"

#include "common/code/listing.h"

#define FEWEST_BYTES_TRUSTED 8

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

static void add_entry(struct exit_list *entries, const struct code_file *file, uint64_t address)
{
	struct tl_exit entry = { .kind = TL_EXIT_ENTRY };

	if (offset_of_address(file->elf, uprobe_address(file, address), PF_X, &entry.offset))
		APPEND(entries->items, entries->count, entry);
}

/* A breakpoint inside an instruction would corrupt it. musl describes no frames. */
static bool starts_instruction(const struct code_file *file, uint64_t address, size_t known_bytes)
{
	struct code_range range;
	struct listing listing;
	bool starts;

	if (!listed_range_at(file, address, &range))
		return known_bytes >= FEWEST_BYTES_TRUSTED;
	starts = !listing_init(&listing, file, address);
	listing_deinit(&listing);
	return starts;
}

static void add_matches(struct exit_list *entries, const struct code_file *file,
			const GElf_Shdr *section, const char *pattern)
{
	size_t size, length = strlen(pattern);
	const uint8_t *start = code_at(file, section->sh_addr, &size), *end;

	if (!start)
		return;
	end = start + MIN(size, section->sh_size);
	for (const uint8_t *at = start; (at = memmem(at, (size_t)(end - at), pattern, length));
	     at++) {
		uint64_t address = section->sh_addr + (uint64_t)(at - start);

		if (starts_instruction(file, address, length))
			add_entry(entries, file, address);
	}
}

/*
 * Stripping takes the names of those that are linked in. Each ends by changing the stack pointer.
 */
static void add_nameless(struct exit_list *entries, const struct code_file *file)
{
	GElf_Shdr text;

	if (!section_named(file->elf, ".text", &text))
		return;
	for (const char *const *ending = file->arch->unwinder_endings; *ending; ending++)
		add_matches(entries, file, &text, *ending);
}

struct exit_list find_unwinders(const struct code_file *file)
{
	int count = dwfl_module_getsymtab(file->module);
	struct exit_list entries = { 0 };
	bool imports_unwinder = false;

	for (int i = 1; i < count; i++) {
		GElf_Addr address;
		GElf_Sym symbol;
		const char *name = dwfl_module_getsym_info(file->module, i, &symbol, &address, NULL,
							   NULL, NULL);

		if (!name || !is_unwinder(name))
			continue;
		if (symbol.st_shndx == SHN_UNDEF)
			imports_unwinder |= !strncmp(name, "_Unwind_", strlen("_Unwind_"));
		else if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
			add_entry(&entries, file, address);
	}
	if (!entries.count && !imports_unwinder)
		add_nameless(&entries, file);
	return entries;
}
