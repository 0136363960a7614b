// SPDX-License-Identifier: GPL-2.0-or-later
/* What holds of locations, wherever they come from. */
#include "translator/debuginfo/values/location.h"

#include <inttypes.h>

#define WORDS_IN_VECTOR 8

struct location location_of_whole(struct compilation *cx, enum piece_kind kind,
				  const struct formula *formula)
{
	struct location location = { 0 };

	PUSH(cx, location.pieces,
	     ((struct piece){ .kind = kind, .bit_count = WHOLE_VARIABLE, .formula = formula }));
	return location;
}

struct location location_behind(const struct problem *obstacle)
{
	return (struct location){ .obstacle = obstacle };
}

const struct formula *value_word(struct compilation *cx, const struct formula *first, uint64_t word)
{
	if (!word)
		return first;
	return first->step == TL_STEP_VECTOR &&
			       word < WORDS_IN_VECTOR - (uint64_t)(first->number >> 8) ?
		       formula_leaf(cx, TL_STEP_VECTOR, first->number + tl_vector_key(0, word)) :
		       NULL;
}

bool location_exists(const struct location *location)
{
	FOR_EACH(piece, location->pieces) {
		if (piece.kind != PIECE_MISSING)
			return true;
	}
	return false;
}

uint64_t location_bits_within(const struct location *location, uint64_t start, uint64_t end)
{
	uint64_t count = 0, reached = 0;

	FOR_EACH(piece, location->pieces) {
		uint64_t next = reached + MIN(piece.bit_count, end - reached);

		if (piece.kind != PIECE_MISSING && next > start)
			count += next - MAX(reached, start);
		reached = next;
	}
	return count;
}

void key_add_location(struct compilation *cx, word_key *key, const struct location *location)
{
	key_add(cx, key, location ? location->pieces.count : 0);
	if (!location)
		return;
	FOR_EACH(piece, location->pieces) {
		key_add(cx, key, piece.kind);
		key_add(cx, key, piece.bit_count);
		key_add(cx, key, (uint64_t)piece.pointee_offset);
		key_add_formula(cx, key, piece.formula);
		key_add_location(cx, key, piece.pointee);
	}
}

static void find_per_cpu_range(struct compilation *cx, struct image *image,
			       struct image_types *types)
{
	GElf_Shdr header;

	if (!image->module_name) {
		types->per_cpu_start = image_address_of(cx, image, "__per_cpu_start");
		types->per_cpu_end = image_address_of(cx, image, "__per_cpu_end");
	} else if (image_section(image, ".data..percpu", &header)) {
		types->per_cpu_start = header.sh_addr;
		types->per_cpu_end = header.sh_addr + header.sh_size;
	}
	types->has_per_cpu_range = true;
}

bool is_per_cpu_address(struct compilation *cx, struct image *image, uint64_t address)
{
	struct image_types *types = image_types(cx, image);

	if (image->is_kernel && !types->has_per_cpu_range)
		find_per_cpu_range(cx, image, types);
	return address >= types->per_cpu_start && address < types->per_cpu_end;
}
