// SPDX-License-Identifier: GPL-2.0-or-later
/* Functions and statements of the kernel and its modules, and kprobe points, which use no DWARF. */
#include "runtime/kernel/traits.h"
#include "translator/debuginfo/assembly.h"
#include "translator/debuginfo/modules.h"
#include "translator/debuginfo/vmlinux.h"
#include "translator/options.h"
#include "translator/providers/code.h"
#include "translator/providers/kernel_address.h"
#include "translator/syntax/printer.h"

#define MOST_PENDING_RETURNS 1000000

struct placer {
	struct resolution *resolution;
	struct compilation *cx;
	struct image *image;
	int64_t pending_returns;
	struct dictionary split; /* a struct split_function for each name that has a .part */
};

struct split_function {
	symbol_list bodies; /* all its code but the parts */
	struct scope *scope; /* at its own entry; NULL if it has none */
};

static void add_address(const struct placer *placer, struct site *site, uint64_t linked)
{
	struct kernel_address address =
		kernel_address_of(placer->cx, placer->resolution->state, placer->image, linked);

	add_trait(placer->cx, site, address.object);
	add_trait(placer->cx, site, address.offset);
}

static void find_split_functions(struct placer *placer, code_site_list found)
{
	struct compilation *cx = placer->cx;
	struct split_function *function;
	symbol_list symbols = { 0 };

	FOR_EACH(code, found) {
		if (!code.place.is_part)
			continue;
		dictionary_put(cx, &placer->split, code.place.function,
			       NEW(cx, struct split_function));
		symbols = image_symbols(cx, placer->image);
	}
	FOR_EACH(code, found) {
		if (!code.place.is_part &&
		    (function = dictionary_get(&placer->split, code.place.function)))
			function->scope = code.site.scope;
	}
	FOR_EACH(symbol, symbols) {
		if (symbol.is_function && role_of_symbol(symbol.name) != SYMBOL_PART &&
		    (function =
			     dictionary_get(&placer->split, function_of_symbol(cx, symbol.name))))
			PUSH(cx, function->bodies, symbol);
	}
}

/* See runtime/kernel/providers/guards.h. */
static void add_guard(const struct placer *placer, const struct code_place *place,
		      struct site *site)
{
	struct compilation *cx = placer->cx;
	const struct split_function *split = dictionary_get(&placer->split, place->function);
	enum tl_guard guard = place->callers ? TL_GUARD_CALLERS : TL_GUARD_NONE;
	int64_t count = 0;

	if (split && split->scope && place->is_call_entry)
		guard = place->is_part ? TL_GUARD_PART : TL_GUARD_WHOLE;
	for (const struct call_chain *call = place->callers; call; call = call->outer)
		count++;
	add_trait(cx, site, guard);
	add_trait(cx, site, guard == TL_GUARD_PART ? (int64_t)split->bodies.count : count);
	for (const struct call_chain *call = place->callers; call; call = call->outer)
		add_address(placer, site, call->address);
	for (size_t i = 0; guard == TL_GUARD_PART && i < split->bodies.count; i++) {
		add_address(placer, site, split->bodies.items[i].address);
		add_trait(cx, site, (int64_t)split->bodies.items[i].size);
	}
	if (guard == TL_GUARD_PART)
		site->fuller_scope = split->scope;
	if (guard != TL_GUARD_NONE)
		site->flags |= TL_SITE_GUARDED | TL_SITE_USES_REGISTERS;
}

static bool is_fragile(const struct image *image, const struct code_place *place)
{
	bool is_c = place->file && (ends_with(place->file, ".c") || ends_with(place->file, ".h"));

	return !image->module_name && !is_c && is_fragile_assembly(place->function);
}

static struct problem explain_unprobed(const struct placer *placer, const struct code_place *place)
{
	if (is_fragile(placer->image, place))
		return (struct problem){
			arena_printf(placer->cx, "a probe in %s could crash the kernel",
				     place->function),
			"probe a C function near it",
		};
	return (struct problem){
		arena_printf(placer->cx, "%s runs only while the kernel boots, and is then freed",
			     place->function),
		"probe a function that is not marked __init",
	};
}

static void add_sites_in(struct placer placer, bool explains)
{
	struct resolution *resolution = placer.resolution;
	struct compilation *cx = placer.cx;
	struct image *image = placer.image;
	bool is_kprobe = find_component(resolution->point, "kprobe");
	code_site_list found = find_code_sites(
		resolution, image, WANT_PARTS | (is_kprobe ? WANT_SYMBOLS : 0), explains);
	uint64_t start = image->module_name ? 0 : image_address_of(cx, image, "_stext");
	uint64_t end = image->module_name ? UINT64_MAX : image_address_of(cx, image, "_etext");

	find_split_functions(&placer, found);
	FOR_EACH(code, found) {
		struct kernel_address address;

		if (code.place.address < start || code.place.address >= end ||
		    is_fragile(image, &code.place))
			continue;
		address = kernel_address_of(cx, resolution->state, image,
					    code.place.jump ? code.place.jump : code.place.address);
		code.site.object = address.object;
		code.site.address = address.offset;
		code.site.flags |= TL_SITE_IN_KERNEL;
		add_trait(cx, &code.site, placer.pending_returns);
		add_guard(&placer, &code.place, &code.site);
		PUSH(cx, resolution->sites, code.site);
	}
	if (found.count && !resolution->sites.count)
		resolution->problem = explain_unprobed(&placer, &found.items->place);
}

static void add_sites_in_modules(struct placer placer, const char *text)
{
	struct resolution *resolution = placer.resolution;
	const struct probe_point *point = resolution->point;
	image_list modules = modules_open(placer.cx, text, &resolution->problem);

	FOR_EACH(module, modules) {
		placer.image = module;
		if (!strchr(text, '/'))
			resolution->point =
				point_with_text(placer.cx, point, "module", module->module_name);
		add_sites_in(placer, modules.count == 1);
	}
	resolution->point = point;
	if (modules.count > 1 && !resolution->sites.count && !resolution->problem.message)
		resolution->problem = (struct problem){
			arena_printf(placer.cx, "no module that matches %s has such a place", text),
			"name one module, to learn why",
		};
}

static void add_absolute_site(struct resolution *resolution)
{
	struct compilation *cx = resolution->cx;
	struct site site = {
		.name = point_text(cx, resolution->point),
		.detail = "",
		.address = find_component(resolution->point, "statement")->argument->number,
		.object = TL_OBJECT_ABSOLUTE,
		.flags = TL_SITE_IN_KERNEL,
	};

	if (!cx->options->guru) {
		resolution->problem = (struct problem){
			"an absolute address cannot be checked, so it needs guru mode",
			"add -g, or name the place as FUNCTION+OFFSET",
		};
		return;
	}
	add_trait(cx, &site, 0);
	PUSH(cx, resolution->sites, site);
}

static void resolve_kernel_code(struct resolution *resolution)
{
	struct compilation *cx = resolution->cx;
	const struct probe_point *point = resolution->point;
	const struct component *module = find_component(point, "module");
	struct placer placer = { resolution, cx, NULL,
				 component_number(resolution, "maxactive", 0) };

	if (!check_range(resolution, "maxactive", 1, MOST_PENDING_RETURNS) ||
	    !check_range(resolution, "callees", 1, TL_MOST_GUARDED_CALLERS))
		return;
	if (find_component(point, "absolute")) {
		add_absolute_site(resolution);
	} else if (module) {
		add_sites_in_modules(placer, module->argument->text);
	} else {
		placer.image = find_component(point, "kprobe") ?
				       vmlinux_open(cx, &resolution->problem) :
				       vmlinux_open_for_code(cx, &resolution->problem);
		if (placer.image)
			add_sites_in(placer, true);
	}
}

#define CALL_FORMS(start) start, start ".call", start ".return", start ".return.maxactive(N)"
#define CODE_FORMS(start)                                                                \
	CALL_FORMS(start ".function(S)"), CALL_FORMS(start ".function(N)"),              \
		CALL_FORMS(start ".function(S).callee(S)"), start ".function(S).inline", \
		start ".function(S).exported", start ".function(S).label(S)",            \
		start ".function(S).callees", start ".function(S).callees(N)",           \
		start ".statement(S)", start ".statement(S).nearest", start ".statement(N)"

const struct provider kernel_code_provider = {
	.runtime_name = "tl_provider_kernel_code",
	.timing = RUNS_AT_HIT,
	.forms = (const char *const[]){ CODE_FORMS("kernel"), CODE_FORMS("module(S)"),
					CALL_FORMS("kprobe.function(S)"),
					CALL_FORMS("kprobe.module(S).function(S)"),
					"kernel.statement(N).absolute",
					"kprobe.statement(N).absolute", NULL },
	.resolve = resolve_kernel_code,
};
