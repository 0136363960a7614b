// SPDX-License-Identifier: GPL-2.0-or-later
/* Collects the targets of jumps that the kernel's own check would miss. */
#include "translator/hazards/landings.h"

#include "translator/debuginfo/code/references.h"
#include "translator/debuginfo/elf/symbols.h"
#include "translator/hazards/findings.h"
#include "translator/hazards/hazard_rules.h"

struct fragment_scan {
	struct compilation *cx;
	struct code_range fragment;
	address_list *landings;
};

static void note_branch(void *data, const struct code_reference *reference)
{
	const struct fragment_scan *scan = data;

	if (reference->kind != REFERENCE_ADDRESS && !range_holds(scan->fragment, reference->target))
		PUSH(scan->cx, *scan->landings, reference->target);
}

/* Bytes that only look like a jump cost a probe some speed, and nothing more. */
static void add_jumps_from(struct compilation *cx, struct image *image,
			   const struct symbol *fragment, address_list *landings)
{
	uint8_t *code = NEW_ARRAY(cx, uint8_t, fragment->size);
	struct fragment_scan scan = {
		.cx = cx,
		.fragment = { fragment->address, fragment->address + fragment->size },
		.landings = landings,
	};

	if (image_read(image, fragment->address, code, fragment->size))
		cx->arch->scan_references(&(struct reference_scan){
			.code = code,
			.size = fragment->size,
			.address = fragment->address,
			.targets = { 0, UINT64_MAX },
			.visit = note_branch,
			.data = &scan,
		});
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

static int compare_with_range(const void *key, const void *item)
{
	const struct code_range *range = key;
	uint64_t landing = *(const uint64_t *)item;

	return landing < range->start ? 1 : -(landing >= range->end);
}

bool may_have_hidden_landing(struct compilation *cx, struct image *image, uint64_t address)
{
	const struct symbol *function = function_symbol_at(cx, image, address);
	struct code_range covered = { address + 1,
				      address + cx->backend->hazards->kprobe_jump_size };

	if (!image->elf || !function || strstr(function->name, ".cold"))
		return true;
	if (!image->landings.data)
		image->landings = cached_findings(cx, image, "landings", find_landings);
	return image->landings.size &&
	       bsearch(&covered, image->landings.data, image->landings.size / sizeof(address),
		       sizeof(address), compare_with_range);
}
