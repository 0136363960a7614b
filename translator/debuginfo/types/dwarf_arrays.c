// SPDX-License-Identifier: GPL-2.0-or-later
#include "translator/debuginfo/types/dwarf_arrays.h"

die_list dimensions_of(struct compilation *cx, Dwarf_Die *array)
{
	die_list dimensions = { 0 };
	Dwarf_Die die;

	for (int end = dwarf_child(array, &die); !end && dimensions.count < LONGEST_TYPE_CHAIN;
	     end = dwarf_siblingof(&die, &die))
		PUSH(cx, dimensions, die);
	return dimensions;
}

/* dwz gives its units no language, but gfortran's type for an index has a name of its own. */
static bool has_fortran_index(struct compilation *cx, struct image *image, Dwarf_Die *dimension)
{
	return starts_with(dwarf_type_of(cx, image, dimension)->spelling, "integer(kind=");
}

int64_t default_first_index(struct compilation *cx, struct image *image, Dwarf_Die *dimension)
{
	Dwarf_Sword first;

	if (dwarf_default_lower_bound(die_language(dimension), &first))
		return has_fortran_index(cx, image, dimension);
	return first;
}

static bool is_computed(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;

	return dwarf_attr(die, name, &attribute) && dwarf_formudata(&attribute, &number);
}

static bool has_stride(Dwarf_Die *die)
{
	return dwarf_hasattr(die, DW_AT_byte_stride) || dwarf_hasattr(die, DW_AT_bit_stride);
}

bool lies_by_columns(Dwarf_Die *array)
{
	return die_number(array, DW_AT_ordering, DW_ORD_row_major) == DW_ORD_col_major;
}

struct ctype describe_dwarf_array(struct compilation *cx, struct image *image, Dwarf_Die *die)
{
	struct ctype *element = dwarf_type_of(cx, image, die);
	struct ctype array = { .kind = CTYPE_ARRAY,
			       .spelling = arena_printf(cx, "%s[]", element->spelling),
			       .image = image,
			       .target = element };
	die_list dimensions = dimensions_of(cx, die);
	bool is_irregular = element->irregular.addr || has_stride(die) || lies_by_columns(die) ||
			    dwarf_hasattr(die, DW_AT_data_location);

	for (size_t i = dimensions.count; i-- > 0;) {
		Dwarf_Die *dimension = &dimensions.items[i];
		uint64_t first = die_number(dimension, DW_AT_lower_bound,
					    (uint64_t)default_first_index(cx, image, dimension));
		uint64_t last = die_number(dimension, DW_AT_upper_bound, first - 1);

		if (i + 1 < dimensions.count) {
			element = NEW(cx, struct ctype);
			*element = array;
			array.target = element;
		}
		array.count = is_computed(dimension, DW_AT_lower_bound) ?
				      0 :
				      die_number(dimension, DW_AT_count, last + 1 - first);
		array.size = array.count * array.target->size;
		is_irregular |= first || dwarf_tag(dimension) != DW_TAG_subrange_type ||
				has_stride(dimension) ||
				is_computed(dimension, DW_AT_lower_bound) ||
				is_computed(dimension, DW_AT_upper_bound) ||
				is_computed(dimension, DW_AT_count);
	}
	array.is_vector = dwarf_hasattr(die, DW_AT_GNU_vector);
	if (is_irregular)
		array.irregular = *die;
	return array;
}
