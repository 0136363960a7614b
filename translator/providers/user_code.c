// SPDX-License-Identifier: GPL-2.0-or-later
/* Functions and statements of programs and libraries. */
#include <inttypes.h>

#include "common/code/listing.h"
#include "common/code/stubs.h"
#include "common/mappings.h"
#include "runtime/abi/site_data.h"
#include "translator/base/options.h"
#include "translator/debuginfo/values/variables.h"
#include "translator/providers/call_filters.h"
#include "translator/providers/user_sites.h"
#include "translator/syntax/printer.h"

struct placer {
	struct resolution *resolution;
	struct compilation *cx;
	const struct binary *binary;
	const struct code_file *code;
	struct filter_maker filters;
	size_t refusal_count;
	struct problem first_refusal;
};

static void refuse(struct placer *placer, const struct code_site *code, const char *what,
		   const char *reason, const char *hint)
{
	if (!placer->refusal_count++)
		placer->first_refusal =
			(struct problem){ arena_printf(placer->cx, "%s %s cannot be probed: %s",
						       what, code->place.function, reason),
					  hint };
}

/* Without DWARF, they are the symbols that add a suffix to the function's. */
static address_list pieces_by_symbols(const struct placer *placer, uint64_t entry)
{
	struct compilation *cx = placer->cx;
	struct image *image = placer->binary->image;
	const struct symbol *function = function_symbol_at(cx, image, entry);
	const char *prefix = function ? arena_printf(cx, "%s.", function->name) : NULL;
	symbol_list symbols = prefix ? symbols_starting_with(cx, image, prefix) :
				       (symbol_list){ 0 };
	address_list starts = { 0 };

	FOR_EACH(symbol, symbols) {
		if (symbol.size && role_of_symbol(symbol.name) == SYMBOL_FRAGMENT)
			PUSH(cx, starts, symbol.address);
	}
	return starts;
}

static address_list pieces_of(const struct placer *placer, const struct code_place *place)
{
	Dwarf_Addr bias, base, start, end;
	address_list starts = { 0 };
	Dwarf_Die die;

	if (!image_die(placer->binary->image, place->die, &die))
		return pieces_by_symbols(placer, place->address);
	image_dwarf(placer->binary->image, &bias);
	for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;) {
		if (start < end && start + bias != place->address)
			PUSH(placer->cx, starts, start + bias);
	}
	return starts;
}

/* A piece that only a switch's table or an exception leads to is not found from the entry. */
static const char *find_all_exits(const struct placer *placer, const struct code_place *place,
				  struct exit_list *exits)
{
	address_list pieces = pieces_of(placer, place);

	return find_exits_with_pieces(placer->code, place->address, pieces.items, pieces.count,
				      exits);
}

static bool is_instruction(const struct code_file *code, uint64_t address)
{
	struct listing listing;
	bool is_found = !listing_init(&listing, code, address);

	listing_deinit(&listing);
	return is_found;
}

/* Returns where the uprobe goes, or 0 if it has been refused. */
static uint64_t settle_place(struct placer *placer, struct code_site *code)
{
	uint64_t wanted = probed_address(&code->place);
	uint64_t address = uprobe_address(placer->code, wanted);

	if (code->place.is_chosen && !is_instruction(placer->code, wanted)) {
		refuse(placer, code, "that place in", "no instruction is known to start there",
		       "take an address from objdump -d");
		return 0;
	}
	if (!address) {
		refuse(placer, code, "a place in",
		       "the kernel cannot put a uprobe on its instruction",
		       "probe the next line, or the function's caller");
		return 0;
	}
	if (address != (code->place.site ?: code->place.address)) {
		code->place.site = address;
		code->site.scope = code_scope(placer->cx, placer->binary->image, &code->place,
					      code->site.scope->at_entry);
	}
	return address;
}

/* An entry's first frame is on top of the stack, and any other takes the tables. */
static bool filter_unwinds(const struct code_site *code)
{
	return code->place.callers &&
	       (code->place.callers->outer || !(code->site.flags & TL_SITE_ENTRY));
}

static void add_site(struct placer *placer, struct code_site code)
{
	struct resolution *resolution = placer->resolution;
	struct tl_user_site data = { .code.path = code.path };
	struct exit_list exits = { 0 };
	const char *failure = NULL;
	uint64_t address;
	size_t size;

	if (!code_at(placer->code, code.place.address, &size) ||
	    !(address = settle_place(placer, &code)))
		return;
	data.counts_calls = code.place.is_on_call ||
			    (code.site.flags & TL_SITE_ENTRY && !code.place.label &&
			     find_component(resolution->point, "function"));
	if (code.site.flags & TL_SITE_RETURN)
		failure = find_all_exits(placer, &code.place, &exits);
	else if (data.counts_calls && placer->cx->options->task == TASK_SCRIPT)
		find_loops(placer->code, code.place.address, &exits);
	if (failure) {
		refuse(placer, &code, "the return of", failure,
		       "probe the line after its call, or the return of its caller");
		free(exits.items);
		return;
	}
	data.code.filter = make_call_filter(&placer->filters, &code, address);
	if (filter_unwinds(&code))
		resolution->state->needs |= TL_NEED_FRAMES | TL_NEED_MAPPINGS;
	add_user_site(resolution, placer->binary, code.site, address, data, exits);
}

static void report_refusals(const struct placer *placer)
{
	struct compilation *cx = placer->cx;

	if (!placer->refusal_count || cx->options->task != TASK_SCRIPT)
		return;
	diag_warning(cx, placer->resolution->point->span, "%s%s", placer->first_refusal.message,
		     placer->refusal_count > 1 ? arena_printf(cx, "; nor can %zu more places",
							      placer->refusal_count - 1) :
						 "");
	diag_hint(cx, "%s", placer->first_refusal.hint);
}

/* Improves the hint, if the function that is not there is one that the file calls in a library. */
static void point_to_library(struct resolution *resolution, struct image *image)
{
	const struct component *function = find_component(resolution->point, "function");
	struct compilation *cx = resolution->cx;
	const struct stub *stubs;
	size_t count;

	if (!function || function->argument->kind != EXPR_STRING || !resolution->problem.message ||
	    !strstr(resolution->problem.message, " has no function "))
		return;
	stubs = arena_adopt(cx, find_stubs(image_code(cx, image), &count));
	for (size_t i = 0; i < count; i++) {
		if (streq(stubs[i].name, function->argument->text))
			resolution->problem.hint =
				arena_printf(cx,
					     "it is in a library: write "
					     ".library(\"*\").function(\"%s\") for every "
					     "call, or .plt(\"%s\") for this file's",
					     stubs[i].name, stubs[i].name);
	}
}

static void add_sites_in(struct resolution *resolution, const struct binary *binary, bool is_alone)
{
	struct compilation *cx = resolution->cx;
	code_site_list found = find_code_sites(resolution, binary->image, WANT_PARTS, is_alone);
	size_t earlier = resolution->sites.count;
	struct placer placer = { .resolution = resolution, .cx = cx, .binary = binary };

	if (!found.count) {
		if (is_alone)
			point_to_library(resolution, binary->image);
		return;
	}
	placer.code = image_code(cx, binary->image);
	placer.filters = filter_maker_for(resolution, binary->image, found);
	FOR_EACH(code, found)
		add_site(&placer, code);
	if (resolution->sites.count > earlier || !is_alone)
		report_refusals(&placer);
	else if (placer.refusal_count)
		resolution->problem = placer.first_refusal;
	else
		resolution_fails(
			resolution,
			arena_printf(cx, "%s does not hold the code of %s", binary->image->name,
				     found.items->place.function),
			"name the program itself and not its debug file, and check that the "
			"linker kept the function");
}

/* A uprobe belongs to a file, so the address becomes a place in the one that is mapped there. */
static void add_absolute_site(struct resolution *resolution, const struct binary *process,
			      bool is_alone)
{
	struct compilation *cx = resolution->cx;
	uint64_t address = (uint64_t)component_number(resolution, "statement", 0), linked;
	struct file_view view = file_view_of(cx, &resolution->state->images, process->pid);
	struct binary binary = { .pid = process->pid };
	struct mappings mappings;
	uint64_t offset = 0;

	resolution_fails(resolution,
			 arena_printf(cx, "process %d has no instruction of any file at %#" PRIx64,
				      process->pid, address),
			 "take an address from gdb, or from uaddr()");
	mappings_init(&mappings, process->pid);
	for (const struct mapping *at = mappings.items; at < mappings.items + mappings.count;
	     at++) {
		if (address < at->start || address >= at->end)
			continue;
		offset = address - at->start + at->offset;
		binary.image = open_program_file(&view, arena_printf(cx, "%s", at->name),
						 &resolution->problem);
	}
	mappings_deinit(&mappings);
	if (binary.image && address_of_offset(binary.image->elf, offset, PF_X, &linked) &&
	    is_instruction(image_code(cx, binary.image), linked))
		add_user_site(resolution, &binary,
			      (struct site){ .name = point_text(cx, resolution->point),
					     .detail = "" },
			      uprobe_address(image_code(cx, binary.image), linked),
			      (struct tl_user_site){ 0 }, (struct exit_list){ 0 });
}

static void resolve_user_code(struct resolution *resolution)
{
	if (check_range(resolution, "callees", 1, TL_MOST_FILTER_CALLERS))
		resolve_binaries(resolution, find_component(resolution->point, "absolute") ?
						     add_absolute_site :
						     add_sites_in);
}

static void add_user_entry(struct resolution *resolution, struct image *image, uint64_t entry,
			   struct site site)
{
	const struct code_file *code = image_code(resolution->cx, image);
	struct exit_list loops = { 0 };

	find_loops(code, entry, &loops);
	add_user_site(resolution, &(struct binary){ .image = image }, site,
		      uprobe_address(code, entry), (struct tl_user_site){ .counts_calls = true },
		      loops);
}

const struct provider user_code_provider = {
	.runtime_name = "tl_provider_user_code",
	.timing = RUNS_AT_HIT,
	.in_programs = ALWAYS_IN_PROGRAMS,
	.forms = (const char *const[]){ PROGRAM_FORMS(CODE_FORMS),
					"process(N).statement(N).absolute", NULL },
	.resolve = resolve_user_code,
	.add_entry = add_user_entry,
};
