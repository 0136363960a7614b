// SPDX-License-Identifier: GPL-2.0-or-later
/* See kernel_address.h. An address becomes its distance from an anchor: a symbol near it. */
#include "translator/providers/kernel_address.h"

#include <elfutils/libdwelf.h>

#include "translator/debuginfo/modules.h"

/* It is exported, and moves with the rest of the kernel. */
#define KERNEL_ANCHOR "_printk"

struct anchor {
	uint64_t start, size; /* of what it serves */
	uint64_t address;
	uint32_t object;
};

struct anchors {
	VECTOR(struct anchor) all;
};

static uint32_t add_object(struct compilation *cx, struct provider_state *state,
			   const struct image *image, const char *anchor, bool is_init)
{
	const void *build_id;
	bool has_build_id = dwelf_elf_gnu_build_id(image->elf, &build_id) > 0;
	struct module_object object = { image->module_name, anchor,
					has_build_id ? image->identity : "", is_init };
	size_t number = string_set_add(cx, &state->object_keys,
				       arena_printf(cx, "%s %s", image->identity, anchor));

	if (number == state->objects.count)
		PUSH(cx, state->objects, object);
	return TL_FIRST_MODULE_OBJECT + (uint32_t)number;
}

uint32_t kernel_object_of(struct compilation *cx, struct provider_state *state, struct image *image)
{
	if (image->module_name)
		return add_object(cx, state, image, "", false);
	state->kernel_build_id = image->identity;
	return TL_OBJECT_KERNEL;
}

static bool has_namesake(symbol_list symbols, const struct symbol *wanted)
{
	FOR_EACH(symbol, symbols) {
		if (symbol.address != wanted->address && streq(symbol.name, wanted->name))
			return true;
	}
	return false;
}

/* The runtime looks it up in the loaded module's kallsyms. */
static struct anchor anchor_in_module(struct compilation *cx, struct provider_state *state,
				      struct image *image, uint64_t address)
{
	symbol_list symbols = image_symbols(cx, image);
	const char *section = "";
	GElf_Shdr header;

	if (!module_section_at(image, address, &header, &section))
		header = (GElf_Shdr){ .sh_addr = address };
	FOR_EACH(symbol, symbols) {
		if (symbol.address - header.sh_addr < header.sh_size && symbol.name[0] != '.' &&
		    !has_namesake(symbols, &symbol))
			return (struct anchor){ header.sh_addr, header.sh_size, symbol.address,
						add_object(cx, state, image, symbol.name,
							   starts_with(section, ".init")) };
	}
	/* No symbol has this name, so what is in this section cannot be read. */
	return (struct anchor){ header.sh_addr, header.sh_size, header.sh_addr,
				add_object(cx, state, image, "?", false) };
}

struct kernel_address kernel_address_of(struct compilation *cx, struct provider_state *state,
					struct image *image, uint64_t address)
{
	struct anchor found = { 0, UINT64_MAX };

	if (!image->anchors)
		image->anchors = NEW(cx, struct anchors);
	FOR_EACH(anchor, image->anchors->all) {
		if (address - anchor.start < anchor.size)
			return (struct kernel_address){ anchor.object,
							(int64_t)(address - anchor.address) };
	}
	if (image->module_name) {
		found = anchor_in_module(cx, state, image, address);
	} else {
		found.address = image_address_of(cx, image, KERNEL_ANCHOR);
		found.object = kernel_object_of(cx, state, image);
	}
	PUSH(cx, image->anchors->all, found);
	return (struct kernel_address){ found.object, (int64_t)(address - found.address) };
}
