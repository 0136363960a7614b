// SPDX-License-Identifier: GPL-2.0-or-later
/* See landings.h. */
#include "translator/hazards/landings.h"

#include "translator/debuginfo/code/references.h"
#include "translator/debuginfo/elf/symbols.h"
#include "translator/hazards/findings.h"
#include "translator/hazards/x86_64.h"

/* Bytes that only look like a jump cost a probe some speed, and nothing more. */
static void add_jumps_from(struct compilation *cx, struct image *image,
			   const struct symbol *fragment, address_list *landings)
{
	uint8_t *code = NEW_ARRAY(cx, uint8_t, fragment->size + LONGEST_REFERENCE);

	if (!image_read(image, fragment->address, code, fragment->size))
		return;
	for (size_t at = 0; at < fragment->size; at++) {
		uint64_t target = branch_target_at(code + at, fragment->address + at);

		if (target && target - fragment->address >= fragment->size)
			PUSH(cx, *landings, target);
	}
}

static void add_targets(struct compilation *cx, reference_list references, address_list *landings)
{
	FOR_EACH(reference, references)
		PUSH(cx, *landings, reference.to);
}

/* A module's fragments are in a section of their own, so each jump out has a relocation. */
static struct file_bytes find_landings(struct compilation *cx, struct image *image)
{
	symbol_list symbols = image_symbols(cx, image);
	address_list landings = { 0 };

	FOR_EACH(symbol, symbols) {
		if (!image->module_name && strstr(symbol.name, ".cold"))
			add_jumps_from(cx, image, &symbol, &landings);
	}
	add_targets(cx, list_relocated_references(cx, image), &landings);
	add_targets(cx, list_jump_labels(cx, image), &landings);
	SORT(landings, compare_addresses);
	return (struct file_bytes){ landings.items, landings.count * sizeof(*landings.items) };
}

static int compare_with_jump(const void *key, const void *item)
{
	uint64_t probe = *(const uint64_t *)key, landing = *(const uint64_t *)item;

	return landing <= probe ? 1 : -(landing >= probe + JUMP_BYTES);
}

bool may_have_hidden_landing(struct compilation *cx, struct image *image, uint64_t address)
{
	const struct symbol *function = function_symbol_at(cx, image, address);

	if (!image->elf || !function || strstr(function->name, ".cold"))
		return true;
	if (!image->landings.data)
		image->landings = cached_findings(cx, image, "landings", find_landings);
	return image->landings.size &&
	       bsearch(&address, image->landings.data, image->landings.size / sizeof(address),
		       sizeof(address), compare_with_jump);
}
