// SPDX-License-Identifier: GPL-2.0-or-later
/* See array_layout.h. */
#include "translator/debuginfo/array_layout.h"

#include "translator/debuginfo/dies.h"

/* Damaged debuginfo can make an array hold itself. */
#define DEEPEST_ARRAY 16

/* What an array's bounds may depend on. */
struct setting {
	struct compilation *cx;
	const struct code_point *point;
	const struct formula *object; /* its address, or NULL */
};

static die_list dimensions_of(struct compilation *cx, Dwarf_Die *array)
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

static int64_t default_first_index(struct compilation *cx, struct image *image,
				   Dwarf_Die *dimension)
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

static bool lies_by_columns(Dwarf_Die *array)
{
	return die_number(array, DW_AT_ordering, DW_ORD_row_major) == DW_ORD_col_major;
}

struct ctype describe_dwarf_array(struct compilation *cx, struct image *image, Dwarf_Die *die)
{
	struct ctype *element = dwarf_type_of(cx, image, die);
	struct ctype array = { CTYPE_ARRAY, arena_printf(cx, "%s[]", element->spelling),
			       .image = image, .target = element };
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

/* @otherwise is for a DIE that lacks the attribute, and not for one that cannot be worked out. */
static const struct formula *property(const struct setting *setting, Dwarf_Die *die,
				      unsigned int name, const struct formula *otherwise)
{
	Dwarf_Attribute attribute;

	if (!dwarf_attr(die, name, &attribute))
		return otherwise;
	return dwarf_property(setting->cx, setting->point, &attribute, setting->object);
}

static const struct formula *combine(const struct setting *setting, enum tl_step step,
				     const struct formula *a, const struct formula *b)
{
	return a && b && a->weight + b->weight < HEAVIEST_FORMULA ?
		       formula_combine(setting->cx, step, a, b) :
		       NULL;
}

static const struct formula *stride_of(const struct setting *setting, Dwarf_Die *die,
				       const struct formula *otherwise)
{
	return dwarf_hasattr(die, DW_AT_bit_stride) ?
		       NULL :
		       property(setting, die, DW_AT_byte_stride, otherwise);
}

/* @inner_size is that of the dimensions that vary faster. */
static struct array_layout lay_out_dimension(const struct setting *setting, Dwarf_Die *dimension,
					     const struct formula *inner_size)
{
	struct compilation *cx = setting->cx;
	const struct formula *first, *last, *count, *stride;

	if (dwarf_tag(dimension) != DW_TAG_subrange_type)
		return (struct array_layout){ 0 };
	first = property(setting, dimension, DW_AT_lower_bound,
			 formula_number(cx,
					default_first_index(cx, setting->point->image, dimension)));
	last = property(setting, dimension, DW_AT_upper_bound, NULL);
	count = combine(setting, TL_STEP_ADD, combine(setting, TL_STEP_SUBTRACT, last, first),
			formula_number(cx, 1));
	count = property(setting, dimension, DW_AT_count, count);
	stride = stride_of(setting, dimension, inner_size);
	return (struct array_layout){ first, stride,
				      combine(setting, TL_STEP_MULTIPLY, stride, count) };
}

static const struct formula *size_of(const struct setting *outer, struct ctype *type,
				     unsigned int depth);

/* One for each dimension, in the order in which they are indexed. */
static struct array_layout *lay_out(const struct setting *setting, Dwarf_Die *array,
				    die_list dimensions, unsigned int depth)
{
	struct compilation *cx = setting->cx;
	struct array_layout *layouts = NEW_ARRAY(cx, struct array_layout, dimensions.count + 1);
	struct ctype *element = dwarf_type_of(cx, setting->point->image, array);
	const struct formula *size = stride_of(setting, array, size_of(setting, element, depth));

	for (size_t i = 0; i < dimensions.count; i++) {
		size_t next = lies_by_columns(array) ? i : dimensions.count - 1 - i;

		layouts[next] = lay_out_dimension(setting, &dimensions.items[next], size);
		size = layouts[next].size;
	}
	layouts->size = dimensions.count ? size : NULL;
	return layouts;
}

static const struct formula *size_of(const struct setting *outer, struct ctype *type,
				     unsigned int depth)
{
	struct compilation *cx = outer->cx;
	Dwarf_Die *array = &type->irregular;
	uint64_t size = ctype_complete(cx, type)->size;

	if (!array->addr)
		return size ? formula_number(cx, (int64_t)size) : NULL;
	if (depth == DEEPEST_ARRAY || dwarf_hasattr(array, DW_AT_data_location))
		return NULL;
	return lay_out(&(struct setting){ cx, outer->point }, array, dimensions_of(cx, array),
		       depth + 1)
		->size;
}

struct ctype *lay_out_array(struct compilation *cx, const struct code_point *point,
			    struct ctype *array, const struct formula **address)
{
	const struct code_point anywhere = { array->image };
	const struct setting setting = { cx, point ?: &anywhere, *address };
	die_list dimensions = dimensions_of(cx, &array->irregular);
	const struct array_layout *layouts = lay_out(&setting, &array->irregular, dimensions, 0);
	size_t count = MAX(dimensions.count, 1);
	struct ctype *copies = NEW_ARRAY(cx, struct ctype, count);

	*address = property(&setting, &array->irregular, DW_AT_data_location, *address);
	for (size_t i = 0; i < count; i++, array = array->target) {
		copies[i] = *array;
		copies[i].irregular = (Dwarf_Die){ 0 };
		copies[i].layout = &layouts[i];
		if (i)
			copies[i - 1].target = &copies[i];
	}
	return copies;
}

static bool is_number(const struct formula *formula, uint64_t number)
{
	return formula && formula->step == TL_STEP_NUMBER && (uint64_t)formula->number == number;
}

bool array_decays(const struct ctype *array)
{
	return !array->layout || (is_number(array->layout->first_index, 0) &&
				  is_number(array->layout->stride, array->target->size));
}
