// SPDX-License-Identifier: GPL-2.0-or-later
/* Decides which registers a probe can read. */
#include "common/code/listing.h"
#include "translator/debuginfo/values/location.h"

const struct problem hidden_register = {
	"is in a register that a probe here cannot read",
	"try another line of the function, or test for it with @defined"
};

/* A uprobe may have been moved past instructions that change vector registers. */
static bool is_changed_before_probe(struct compilation *cx, const struct code_point *point,
				    uint8_t number)
{
	const struct code_file *code = image_code(cx, point->image);
	uint64_t probed = point->address ? uprobe_address(code, point->address) : 0;
	struct instruction passed;

	for (uint64_t at = point->address; at < probed && decode_instruction(code, at, &passed);
	     at = passed.end) {
		if (use_of_register(code, at, number).changes)
			return !point->site || point->site == probed;
	}
	return false;
}

const struct formula *register_value(struct compilation *cx, const struct code_point *point,
				     uint64_t number)
{
	if (number <= cx->arch->instruction_pointer)
		return formula_leaf(cx, TL_STEP_REGISTER, (int64_t)number);
	if (!cx->arch->is_vector_register(number) || point->image->is_kernel ||
	    is_changed_before_probe(cx, point, (uint8_t)number))
		return NULL;
	return formula_leaf(cx, TL_STEP_VECTOR, tl_vector_key(number, 0));
}
