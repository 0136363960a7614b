// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes the sites for an edge of the flow graph, and for an inlined return. */
#include "translator/providers/paths.h"

#include "common/arch/arch.h"
#include "runtime/abi/site_data.h"
#include "translator/debuginfo/search/lines.h"
#include "translator/debuginfo/values/variables.h"

/* A site for an edge comes after all that count at the instruction itself. */
#define ORDER_OF_EDGE (INT64_C(1) << 56)

struct path_maker {
	struct resolution *resolution;
	struct compilation *cx;
	struct image *image;
	const struct code_file *code;
	code_site_list *sites;
};

/* A token is found by its frame. False if that is not known there, or may move, as Go's do. */
static bool find_frame(const struct path_maker *maker, struct code_site *code)
{
	uint64_t end;
	struct tl_frame_row row = frame_row_at(maker->code, probed_address(&code->place), &end);
	Dwarf_Die die;

	code->path.frame_base = row.base;
	code->path.frame_offset = row.offset;
	return row.kind == TL_FRAME_PLAIN && image_die(maker->image, code->place.die, &die) &&
	       die_language(&die) != DW_LANG_Go;
}

static uint32_t new_token(const struct path_maker *maker)
{
	return ++maker->resolution->state->token_count;
}

static void add(const struct path_maker *maker, struct code_site code)
{
	if (code.path.is_conditional || code.path.takes || code.path.leaves)
		code.site.flags |= TL_SITE_ON_PATH | TL_SITE_USES_REGISTERS;
	if (code.place.site && !maker->image->is_kernel && maker->resolution->needs_scopes &&
	    !code.site.scope->at_entry)
		code.site.scope = code_scope(maker->cx, maker->image, &code.place, false);
	PUSH(maker->cx, *maker->sites, code);
}

/* Whether a handler would find all that it looks at the same before @instruction as after it. */
static bool goes_unnoticed(const struct path_maker *maker, const struct instruction *instruction)
{
	if (instruction->kind == INSTRUCTION_JUMP || instruction->kind == INSTRUCTION_PADDING)
		return true;
	return instruction->kind != INSTRUCTION_CALL && !maker->resolution->needs_scopes &&
	       !maker->resolution->needs_registers &&
	       !effects_of_instruction(maker->code, instruction->address).writes_memory;
}

/* Returns the site that is hit on the edge, and adds any other that this takes. */
static struct code_site site_on_edge(const struct path_maker *maker, struct code_site code)
{
	struct code_site before = code, after = code;
	struct instruction from;

	if (!code.place.from || !decode_instruction(maker->code, code.place.from, &from))
		return code;
	before.place.site = from.address;
	before.path.is_conditional = from.kind == INSTRUCTION_JUMP &&
				     from.exit.condition != TL_ALWAYS;
	before.path.condition = code.place.is_taken ?
					from.exit.condition :
					maker->cx->arch->opposite_condition(from.exit.condition);
	before.site.order += ORDER_OF_EDGE;
	if (goes_unnoticed(maker, &from))
		return before;
	if (!find_frame(maker, &before) || !find_frame(maker, &after)) {
		code.site.doubt |= DOUBT_JOINED;
		return code;
	}
	before.path.leaves = after.path.takes = new_token(maker);
	add(maker, before);
	return after;
}

void add_arrival_sites(struct resolution *resolution, struct image *image, struct code_site code,
		       code_site_list *sites)
{
	struct path_maker maker = {
		.resolution = resolution, .cx = resolution->cx, .image = image, .sites = sites
	};

	if (!code.place.from) {
		PUSH(resolution->cx, *sites, code);
		return;
	}
	maker.code = image_code(maker.cx, image);
	add(&maker, site_on_edge(&maker, code));
}

/* The innermost call ends first. */
static int64_t order_of_end(struct departure departure)
{
	return order_at(departure.after ? departure.after + 1 : 0) - 1 -
	       MIN(departure.depth, ORDERS_PER_POSITION / 2);
}

/* By then the return address has left the stack. */
static void move_to_return(const struct arch *arch, struct code_site *code,
			   struct departure departure)
{
	code->place = (struct code_place){ .function = code->place.function,
					   .file = code->place.file,
					   .line = code->place.line,
					   .address = departure.address,
					   .die = departure.holder };
	code->site.flags |= TL_SITE_RETURN;
	code->path.frame_offset -= arch->frame_at_entry;
}

void add_inlined_return_sites(struct resolution *resolution, struct image *image,
			      struct code_site code, code_site_list *sites)
{
	struct compilation *cx = resolution->cx;
	struct path_maker maker = { .resolution = resolution,
				    .cx = cx,
				    .image = image,
				    .code = image_code(cx, image),
				    .sites = sites };
	struct arrival entry = { .address = code.place.address,
				 .from = code.place.from,
				 .is_on_call = code.place.is_on_call,
				 .position = code.place.position };
	departure_list departures =
		find_departures(cx, image, code.place.die, &entry, &code.site.doubt);
	size_t count = sites->count;
	struct code_site start = site_on_edge(&maker, code);
	bool has_frames = departures.count && find_frame(&maker, &start);

	start.path.leaves = new_token(&maker);
	start.path.saves = true;
	start.site.order++;
	if (start.place.site && resolution->needs_scopes)
		start.site.scope = code_scope(cx, image, &start.place, true);
	add(&maker, start);
	FOR_EACH(departure, departures) {
		struct code_site end = { code.place, start.site, { .takes = start.path.leaves } };

		end.place.site = departure.address;
		end.place.is_on_call = false;
		end.site.order = order_of_end(departure);
		has_frames = has_frames && find_frame(&maker, &end);
		if (departure.holder)
			move_to_return(cx->arch, &end, departure);
		add(&maker, end);
	}
	if (!has_frames)
		sites->count = count;
}
