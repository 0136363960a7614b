// SPDX-License-Identifier: GPL-2.0-or-later
/* Steps from data to its members, elements and value. */
#include <dwarf.h>
#include <sys/param.h>

#include "translator/debuginfo/values/datum.h"

#include "translator/debuginfo/values/array_layout.h"

static const struct problem unknown_layout = {
	"has no known place here: DWARF does not give the size or the bounds of its array",
	"try a later line of the function, or work out the element's address and read it with @cast"
};

static const struct problem unknown_offset = {
	"has no known place: DWARF gives no fixed offset for a member on the way to it",
	"work out its address, and read it with @cast"
};

/* Some bits of a datum that lie within one word. */
struct slice {
	enum piece_kind kind;
	const struct formula *word;
	uint64_t shift, bit_count; /* in the word */
	uint64_t position; /* in the datum */
};

typedef VECTOR(struct slice) slice_list;

static bool is_whole_memory(const struct location *location)
{
	return location->pieces.count == 1 && location->pieces.items->kind == PIECE_MEMORY &&
	       location->pieces.items->bit_count == WHOLE_VARIABLE;
}

/* Every datum that is an irregular array comes through here. */
static struct datum laid_out(struct compilation *cx, struct datum datum)
{
	const struct formula *object, *elements;

	if (!datum.type->irregular.addr || !location_exists(&datum.location))
		return datum;
	elements = object = datum_address(cx, &datum);
	if (!object && dwarf_hasattr(&datum.type->irregular, DW_AT_data_location))
		return (struct datum){ .type = datum.type,
				       .location = location_behind(&unknown_layout) };
	datum.type = lay_out_array(cx, datum.point, datum.type, &elements);
	if (elements == object)
		return datum;
	return (struct datum){ .type = datum.type,
			       .location = elements ?
						   location_of_whole(cx, PIECE_MEMORY, elements) :
						   location_behind(&unknown_layout) };
}

struct datum datum_of_variable(struct compilation *cx, struct image *image,
			       const struct code_point *point, struct ctype *type,
			       struct location location)
{
	const struct formula *address =
		is_whole_memory(&location) ? location.pieces.items->formula : NULL;
	bool is_per_cpu = image && address &&
			  (address->step == TL_STEP_STATIC || address->step == TL_STEP_NUMBER) &&
			  is_per_cpu_address(cx, image, (uint64_t)address->number);

	return laid_out(cx, (struct datum){ .type = type,
					    .location = location,
					    .is_per_cpu = is_per_cpu,
					    .point = point });
}

struct datum datum_in_memory(struct compilation *cx, struct ctype *type,
			     const struct formula *address)
{
	return laid_out(cx,
			(struct datum){ .type = type,
					.location = location_of_whole(cx, PIECE_MEMORY, address) });
}

struct datum datum_with_value(struct compilation *cx, struct ctype *type,
			      const struct formula *value)
{
	return (struct datum){ .type = type,
			       .location = location_of_whole(cx, PIECE_VALUE, value) };
}

static uint64_t bits_of(const struct datum *datum)
{
	return datum->bit_count ? datum->bit_count : 8 * datum->type->size;
}

/* The piece that holds the bit at *@offset, which becomes an offset in that piece. */
static const struct piece *piece_at(const struct location *location, uint64_t *offset)
{
	for (size_t i = 0; i < location->pieces.count; i++) {
		if (*offset < location->pieces.items[i].bit_count)
			return &location->pieces.items[i];
		*offset -= location->pieces.items[i].bit_count;
	}
	return NULL;
}

static const struct formula *byte_address(struct compilation *cx, const struct piece *piece,
					  uint64_t bit_offset, bool is_per_cpu)
{
	const struct formula *start = piece->formula;

	if (is_per_cpu)
		start = formula_of(cx, (struct formula){ .step = TL_STEP_THIS_CPU,
							 .operands = { start } });
	return formula_with(cx, TL_STEP_ADD, start, (int64_t)(bit_offset / 8));
}

/* A power of two, so that the word can be written too, and no byte beyond the datum is touched. */
static uint64_t bytes_to_load(uint64_t bit_count)
{
	uint64_t bytes = sizeof(uint64_t);

	while (bytes > howmany(bit_count, 8))
		bytes /= 2;
	return bytes;
}

/* Empty if any of the datum is missing, or it is wider than a word. */
static slice_list slices_of(struct compilation *cx, const struct datum *datum)
{
	uint64_t total = bits_of(datum);
	slice_list slices = { 0 };

	for (uint64_t position = 0; total <= 64 && position < total;) {
		uint64_t offset = datum->bit_offset + position, word_bits = 64;
		const struct piece *piece = piece_at(&datum->location, &offset);
		struct slice slice;

		if (!piece || !piece->formula)
			return (slice_list){ 0 };
		slice = (struct slice){ .kind = piece->kind,
					.word = piece->formula,
					.shift = offset,
					.bit_count =
						MIN(total - position, piece->bit_count - offset),
					.position = position };
		if (piece->kind == PIECE_MEMORY) {
			slice.shift = offset % 8;
			word_bits = 8 * bytes_to_load(slice.shift + slice.bit_count);
			slice.word =
				formula_load(cx, byte_address(cx, piece, offset, datum->is_per_cpu),
					     word_bits / 8);
		} else {
			slice.shift = offset % 64;
			slice.word = value_word(cx, piece->formula, offset / 64);
		}
		if (!slice.word)
			return (slice_list){ 0 };
		slice.bit_count = MIN(slice.bit_count, word_bits - slice.shift);
		position += slice.bit_count;
		PUSH(cx, slices, slice);
	}
	return slices;
}

const struct formula *datum_value(struct compilation *cx, const struct datum *datum)
{
	slice_list slices = slices_of(cx, datum);
	const struct formula *value = formula_number(cx, 0);

	FOR_EACH(slice, slices) {
		const struct formula *bits = formula_with(cx, TL_STEP_SHIFT_RIGHT_UNSIGNED,
							  slice.word, (int64_t)slice.shift);

		if (slice_index + 1 < slices.count)
			bits = formula_narrow(cx, bits, slice.bit_count, false);
		value = formula_combine(cx, TL_STEP_OR, value,
					formula_with(cx, TL_STEP_SHIFT_LEFT, bits,
						     (int64_t)slice.position));
	}
	return slices.count ? formula_narrow(cx, value, bits_of(datum), datum->type->is_signed) :
			      NULL;
}

const struct formula *datum_narrowed(struct compilation *cx, const struct datum *extended)
{
	struct datum low = *extended, high = *extended;
	const struct formula *significand, *top;

	low.bit_count = 64;
	high.bit_offset += 64;
	high.bit_count = 16;
	significand = datum_value(cx, &low);
	top = datum_value(cx, &high);
	return significand && top ? formula_combine(cx, TL_STEP_NARROW_EXTENDED, significand, top) :
				    NULL;
}

static const struct formula *address_of(struct compilation *cx, const struct datum *datum,
					bool is_per_cpu)
{
	uint64_t offset = datum->bit_offset;
	const struct piece *piece = piece_at(&datum->location, &offset);

	if (!piece || piece->kind != PIECE_MEMORY || datum->bit_count ||
	    bits_of(datum) > piece->bit_count - offset)
		return NULL;
	return byte_address(cx, piece, offset, is_per_cpu);
}

const struct formula *datum_address(struct compilation *cx, const struct datum *datum)
{
	return address_of(cx, datum, datum->is_per_cpu);
}

const struct formula *datum_linked_address(struct compilation *cx, const struct datum *datum)
{
	return address_of(cx, datum, false);
}

struct datum datum_pointee(struct compilation *cx, const struct datum *pointer)
{
	struct ctype *type = ctype_complete(cx, ctype_target(cx, pointer->type));
	uint64_t offset = pointer->bit_offset;
	const struct piece *piece = piece_at(&pointer->location, &offset);
	const struct formula *address = datum_value(cx, pointer);
	struct datum pointee = { .type = type,
				 .location = location_behind(pointer->location.obstacle),
				 .point = pointer->point };

	if (piece && piece->kind == PIECE_POINTER) {
		pointee.location = *piece->pointee;
		pointee.bit_offset = 8 * (uint64_t)piece->pointee_offset;
	} else if (address) {
		pointee.location = location_of_whole(cx, PIECE_MEMORY, address);
	}
	return laid_out(cx, pointee);
}

struct datum datum_member(struct compilation *cx, const struct datum *record,
			  const struct cmember *member)
{
	struct datum part = *record;

	if (member->is_unplaced)
		return (struct datum){ .type = member->type,
				       .location = location_behind(&unknown_offset) };
	for (const struct virtual_hop *hop = member->hops; hop; hop = hop->next) {
		const struct formula *holder = datum_address(cx, &part), *table;

		if (!holder || holder->weight > HEAVIEST_FORMULA)
			return (struct datum){ .type = member->type };
		holder = formula_with(cx, TL_STEP_ADD, holder, (int64_t)(hop->bit_offset / 8));
		table = formula_with(cx, TL_STEP_ADD, formula_load(cx, holder, sizeof(uint64_t)),
				     hop->slot);
		part = datum_in_memory(cx, record->type,
				       formula_combine(cx, TL_STEP_ADD, holder,
						       formula_load(cx, table, sizeof(uint64_t))));
	}
	return laid_out(cx, (struct datum){ .type = member->type,
					    .location = part.location,
					    .bit_offset = part.bit_offset + member->bit_offset,
					    .bit_count = member->bit_count,
					    .is_per_cpu = part.is_per_cpu,
					    .is_part = true });
}

/* In bytes, from the start of @whole to its @element at @index. NULL if that is not known. */
static const struct formula *offset_of_element(struct compilation *cx, const struct ctype *whole,
					       const struct ctype *element,
					       const struct formula *index)
{
	const struct formula *stride = formula_number(cx, (int64_t)element->size);

	if (whole->layout && !whole->layout->first_index)
		return NULL;
	if (whole->layout) {
		index = formula_combine(cx, TL_STEP_SUBTRACT, index, whole->layout->first_index);
		stride = whole->layout->stride;
	} else if (element->layout) {
		stride = element->layout->size;
	} else if (element->kind == CTYPE_ARRAY && !element->size) {
		stride = NULL;
	}
	if (index->step == TL_STEP_NUMBER && !index->number)
		return index;
	return stride ? formula_combine(cx, TL_STEP_MULTIPLY, index, stride) : NULL;
}

struct datum datum_element(struct compilation *cx, const struct datum *datum,
			   const struct formula *index)
{
	struct datum element = *datum;
	const struct formula *start, *offset;

	if (datum->type->kind == CTYPE_POINTER)
		element = datum_pointee(cx, datum);
	else
		element.type = ctype_complete(cx, ctype_target(cx, datum->type));
	element.is_part = true;
	if (!location_exists(&element.location))
		return element;
	start = datum_linked_address(cx, &element);
	offset = offset_of_element(cx, datum->type, element.type, index);
	if (!offset)
		return (struct datum){ .type = element.type,
				       .location = location_behind(&unknown_layout) };
	if (start && (is_whole_memory(&element.location) ||
		      (datum->type->kind == CTYPE_ARRAY && datum_linked_address(cx, datum)))) {
		element.location = location_of_whole(
			cx, PIECE_MEMORY, formula_combine(cx, TL_STEP_ADD, start, offset));
		element.bit_offset = 0;
	} else if (offset->step == TL_STEP_NUMBER) {
		element.bit_offset += 8 * (uint64_t)offset->number;
	} else {
		element.location = (struct location){ 0 };
	}
	return laid_out(cx, element);
}

struct datum datum_first_element(struct compilation *cx, const struct datum *array)
{
	const struct array_layout *layout = array->type->layout;

	return datum_element(cx, array,
			     layout && layout->first_index ? layout->first_index :
							     formula_number(cx, 0));
}

static const struct formula *changed_word(struct compilation *cx, const struct slice *slice,
					  const struct formula *value)
{
	uint64_t word_bits = slice->kind == PIECE_MEMORY ? 8 * (uint64_t)slice->word->number : 64;
	uint64_t mask = UINT64_MAX >> (64 - slice->bit_count) << slice->shift;

	value = formula_with(cx, TL_STEP_SHIFT_RIGHT_UNSIGNED, value, (int64_t)slice->position);
	if (slice->bit_count == word_bits)
		return value;
	value = formula_with(cx, TL_STEP_SHIFT_LEFT, value, (int64_t)slice->shift);
	return formula_combine(cx, TL_STEP_OR,
			       formula_with(cx, TL_STEP_AND, slice->word, (int64_t)~mask),
			       formula_with(cx, TL_STEP_AND, value, (int64_t)mask));
}

/* Compilers take a register to be widened, if the value that it holds is a whole variable. */
static bool fills_register(const struct datum *datum)
{
	return datum->location.pieces.count == 1 && !datum->bit_offset &&
	       datum->location.pieces.items->kind == PIECE_SLOT && !datum->is_part;
}

store_list datum_stores(struct compilation *cx, const struct datum *datum,
			const struct formula *value)
{
	slice_list slices = slices_of(cx, datum);
	store_list stores = { 0 };

	value = formula_narrow(cx, value, bits_of(datum), datum->type->is_signed);
	FOR_EACH(slice, slices) {
		if (slice.kind != PIECE_MEMORY && slice.kind != PIECE_SLOT)
			return (store_list){ 0 };
		PUSH(cx, stores,
		     ((struct store){ slice.word, fills_register(datum) ?
							  value :
							  changed_word(cx, &slice, value) }));
	}
	return stores;
}
