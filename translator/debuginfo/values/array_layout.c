// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes formulas for the bounds and strides of arrays. */
#include "translator/debuginfo/values/array_layout.h"

#include "translator/debuginfo/elf/dies.h"
#include "translator/debuginfo/types/dwarf_arrays.h"

/* Damaged debuginfo can make an array hold itself. */
#define DEEPEST_ARRAY 16

/* What an array's bounds may depend on. */
struct setting {
	struct compilation *cx;
	const struct code_point *point;
	const struct formula *object; /* its address, or NULL */
};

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
	return lay_out(&(struct setting){ .cx = cx, .point = outer->point }, array,
		       dimensions_of(cx, array), depth + 1)
		->size;
}

struct ctype *lay_out_array(struct compilation *cx, const struct code_point *point,
			    struct ctype *array, const struct formula **address)
{
	const struct code_point anywhere = { .image = array->image };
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
