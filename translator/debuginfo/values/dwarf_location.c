// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Turns DWARF's location expressions into formulas, by running them on formulas in place of
 * numbers. Where one branches on a value that is not known yet, both ways are run.
 */
#include <dwarf.h>
#include <sys/param.h>

#include "translator/debuginfo/elf/dies.h"
#include "translator/debuginfo/values/dwarf_stack.h"
#include "translator/debuginfo/values/linkage.h"
#include "translator/debuginfo/values/views.h"

#define DEEPEST_NESTING 6
/* gcc's loops count the bits of a word, so a way with more branches than this is never taken. */
#define MOST_BRANCHES 70
#define MOST_STEPS 10000
#define BRANCH_BYTES 3

static const struct problem hard_expression = {
	"is given here by a DWARF expression that Tapline cannot work out",
	"try another line of the function, or test for it with @defined"
};

static const struct problem hidden_storage = {
	"is thread-local, and Tapline cannot find this file's storage",
	"link the library with glibc, or build it with -ftls-model=initial-exec"
};

/* Of all the expressions that one variable takes. */
struct progress {
	unsigned int steps;
	const struct problem *obstacle; /* the first that was met */
	bool is_lost; /* it depends on a value that was optimised out */
	bool lacks_frame; /* it must not use the function's frame, which has not been filled */
	const struct formula *object; /* the address of what a type's attribute is about, or NULL */
};

/* Copied at a branch. */
struct machine {
	struct compilation *cx;
	const struct code_point *point;
	Dwarf_Attribute *attribute; /* that holds the expression; NULL for the frame's */
	const Dwarf_Op *first, *end; /* of the piece */
	unsigned int nesting, branches;
	struct progress *progress;
	struct dwarf_stack stack;
};

static struct location locate(const struct machine *outer, Dwarf_Attribute *attribute);
static struct location run_expression(const struct machine *outer, Dwarf_Attribute *attribute,
				      const Dwarf_Op *ops, size_t count);

/* Returns @formula. If that is NULL, @obstacle is why. */
static const struct formula *unless_behind(const struct machine *machine,
					   const struct formula *formula,
					   const struct problem *obstacle)
{
	if (!formula && !machine->progress->obstacle && !machine->progress->is_lost)
		machine->progress->obstacle = obstacle;
	return formula;
}

/* Returns @formula. If that is NULL, notes that the value was optimised out. */
static const struct formula *unless_lost(const struct machine *machine,
					 const struct formula *formula)
{
	machine->progress->is_lost |= !formula;
	return formula;
}

static const struct formula *read_register(const struct machine *machine, uint64_t number)
{
	if (!machine->point->function)
		return NULL;
	return unless_behind(machine, register_value(machine->cx, machine->point, number),
			     &hidden_register);
}

/* An entry of the type that @op names, with no formula yet. */
static struct stack_entry typed_entry(struct machine *machine, const Dwarf_Op *op)
{
	const struct ctype *type = NULL;
	Dwarf_Die die;

	if (!dwarf_getlocation_die(machine->attribute, op, &die))
		type = dwarf_ctype(machine->cx, machine->point->image, &die);
	if (type &&
	    (type->kind == CTYPE_INTEGER ||
	     (type->kind == CTYPE_FLOAT && type->size >= sizeof(float))) &&
	    type->size <= sizeof(uint64_t))
		return (struct stack_entry){ .formula = NULL,
					     .bytes = (uint8_t)type->size,
					     .is_signed = type->is_signed,
					     .is_float = type->kind == CTYPE_FLOAT };
	machine->stack.has_failed = true;
	return (struct stack_entry){ 0 };
}

static void push_typed(struct machine *machine, const Dwarf_Op *op, const struct formula *formula)
{
	struct stack_entry entry = typed_entry(machine, op);

	entry.formula = formula;
	stack_push_entry(&machine->stack, entry);
}

static const struct formula *offset_from(struct compilation *cx, const struct formula *base,
					 uint64_t offset)
{
	return base ? formula_with(cx, TL_STEP_ADD, base, (int64_t)offset) : NULL;
}

/* A program can be loaded anywhere, but the distance from a site to its data stays the same. */
const struct formula *static_address(struct compilation *cx, const struct code_point *point,
				     uint64_t address)
{
	/*
	 * Where per-CPU variables are linked at 0, their addresses are offsets, which never move.
	 */
	if (!point->image->module_name && is_per_cpu_address(cx, point->image, address) &&
	    is_per_cpu_address(cx, point->image, 0))
		return formula_number(cx, (int64_t)address);
	if (point->image->is_kernel || !point->site)
		return formula_of(cx, (struct formula){ .step = TL_STEP_STATIC,
							.number = (int64_t)address,
							.image = point->image });
	return offset_from(cx, register_value(cx, point, cx->arch->instruction_pointer),
			   address - point->site);
}

static Dwarf_Addr bias_of(const struct machine *machine)
{
	Dwarf_Addr bias = 0;

	image_dwarf(machine->point->image, &bias);
	return bias;
}

/* The address or the value that a location of one piece comes down to; or NULL. */
static const struct formula *only_formula(struct location location)
{
	return location.pieces.count == 1 ? location.pieces.items->formula : NULL;
}

static const struct formula *frame_address(const struct machine *machine)
{
	Dwarf_CFI *(*const tables[])(Dwfl_Module *, Dwarf_Addr *) = { dwfl_module_dwarf_cfi,
								      dwfl_module_eh_cfi };
	const struct code_point *point = machine->point;

	if (point->is_call_entry)
		return offset_from(machine->cx,
				   read_register(machine, machine->cx->arch->stack_pointer),
				   machine->cx->arch->frame_at_entry);
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		AUTO_FREE Dwarf_Frame *frame = NULL;
		Dwarf_Addr bias;
		Dwarf_CFI *table = tables[i](point->image->module, &bias);
		Dwarf_Op *ops;
		size_t count;

		if (table && !dwarf_cfi_addrframe(table, point->address - bias, &frame) &&
		    !dwarf_frame_cfa(frame, &ops, &count))
			return only_formula(run_expression(machine, NULL, ops, count));
	}
	return NULL;
}

/* The function whose frame this is, which an inlined copy shares. */
static Dwarf_Die *frame_owner(const struct machine *machine, Dwarf_Die *owner)
{
	Dwarf_Die *copy = machine->point->function;
	die_list scopes;

	if (!copy || dwarf_tag(copy) == DW_TAG_subprogram)
		return copy;
	scopes = die_ancestors(machine->cx, machine->point->image, copy);
	for (size_t i = scopes.count; i-- > 0;) {
		if (dwarf_tag(&scopes.items[i]) == DW_TAG_subprogram) {
			*owner = scopes.items[i];
			return owner;
		}
	}
	return NULL;
}

static const struct formula *frame_base(const struct machine *machine)
{
	Dwarf_Attribute attribute;
	Dwarf_Die owner;

	if (!dwarf_attr_integrate(frame_owner(machine, &owner), DW_AT_frame_base, &attribute))
		return NULL;
	return only_formula(locate(machine, &attribute));
}

const struct formula *frame_base_at(struct compilation *cx, const struct code_point *point)
{
	return frame_base(
		&(struct machine){ .cx = cx, .point = point, .progress = &(struct progress){ 0 } });
}

/* Past the entry, it has to have been noted. */
const struct formula *value_at_entry(struct compilation *cx, const struct code_point *point,
				     const struct formula *held)
{
	const struct machine machine = { .cx = cx,
					 .point = point,
					 .progress = &(struct progress){ 0 } };
	Dwarf_Die die, *owner = frame_owner(&machine, &die);
	const struct formula *frame = frame_address(&machine);
	struct code_point start = { .image = point->image };

	if ((held->step != TL_STEP_REGISTER && held->step != TL_STEP_VECTOR) || !frame || !owner ||
	    !function_entry(point->image, owner, &start.address))
		return NULL;
	start.address += bias_of(&machine);
	if (!register_value(cx, &start, (uint64_t)held->number))
		return NULL;
	return formula_of(cx,
			  (struct formula){ .step = TL_STEP_ENTRY_VALUE,
					    .number = entry_value_key(start.address, held->number),
					    .image = point->image,
					    .operands = { frame } });
}

/* Compilers ask only for what a register held, and may give that a type. */
static void push_entry_value(struct machine *machine, const Dwarf_Op *op)
{
	struct stack_entry entry = { 0 };
	Dwarf_Attribute attribute;
	Dwarf_Op *inner;
	size_t count;

	if (dwarf_getlocation_attr(machine->attribute, op, &attribute) ||
	    dwarf_getlocation(&attribute, &inner, &count) || !count) {
		machine->stack.has_failed = true;
		return;
	}
	if (count == 1 &&
	    (inner->atom == DW_OP_regval_type || inner->atom == DW_OP_GNU_regval_type)) {
		entry = typed_entry(machine, inner);
		entry.formula = read_register(machine, inner->number);
	} else {
		entry.formula = only_formula(locate(machine, &attribute));
	}
	if (entry.formula && !machine->point->is_call_entry)
		entry.formula = value_at_entry(machine->cx, machine->point, entry.formula);
	stack_push_entry(&machine->stack, entry);
}

static struct location constant_bytes(struct compilation *cx, const Dwarf_Block *block)
{
	struct location location = { 0 };

	for (size_t at = 0; at < block->length; at += sizeof(int64_t)) {
		int64_t word = 0;

		memcpy(&word, block->data + at, MIN(sizeof(word), block->length - at));
		PUSH(cx, location.pieces,
		     ((struct piece){ .kind = PIECE_VALUE,
				      .bit_count = 8 * sizeof(word),
				      .formula = formula_number(cx, word) }));
	}
	return location;
}

/* Of a DW_AT_const_value. Compilers write a negative number as DW_FORM_sdata. */
static struct location constant(const struct machine *machine, Dwarf_Attribute *attribute)
{
	struct compilation *cx = machine->cx;
	const char *text = dwarf_formstring(attribute);
	Dwarf_Block block;
	Dwarf_Word number;
	Dwarf_Addr address;

	if (text)
		return constant_bytes(cx,
				      &(Dwarf_Block){ strlen(text) + 1, (unsigned char *)text });
	if (!dwarf_formblock(attribute, &block))
		return constant_bytes(cx, &block);
	/* Asked for a number, libdw would give the index of a DW_FORM_addrx. */
	if (!dwarf_formaddr(attribute, &address))
		return location_of_whole(cx, PIECE_VALUE,
					 variable_address(cx, machine->point,
							  address + bias_of(machine)));
	if (!dwarf_formudata(attribute, &number))
		return location_of_whole(cx, PIECE_VALUE, formula_number(cx, (int64_t)number));
	return (struct location){ 0 };
}

/* What an operation refers to: a constant, an address, or the location of another DIE. */
static struct location referent(const struct machine *machine, const Dwarf_Op *op)
{
	Dwarf_Attribute attribute;

	if (dwarf_getlocation_attr(machine->attribute, op, &attribute))
		return (struct location){ 0 };
	return dwarf_whatattr(&attribute) == DW_AT_location ? locate(machine, &attribute) :
							      constant(machine, &attribute);
}

static const struct formula *value_in(const struct machine *machine, struct location location,
				      Dwarf_Die *variable)
{
	const struct formula *value = only_formula(location);
	const struct ctype *type = dwarf_type_of(machine->cx, machine->point->image, variable);

	if (!value)
		return NULL;
	if (location.pieces.items->kind == PIECE_MEMORY)
		value = formula_load(machine->cx, value, MIN(type->size, sizeof(uint64_t)));
	return formula_narrow(machine->cx, value, 8 * type->size, type->is_signed);
}

static const struct formula *variable_value(const struct machine *machine, const Dwarf_Op *op)
{
	Dwarf_Die die;

	if (dwarf_getlocation_die(machine->attribute, op, &die))
		return NULL;
	return value_in(machine, referent(machine, op), &die);
}

static const struct formula *load_top(struct machine *machine, uint64_t bytes)
{
	const struct formula *address = stack_pop(&machine->stack).formula;

	return bytes && bytes <= sizeof(uint64_t) ? formula_load(machine->cx, address, bytes) :
						    NULL;
}

static bool do_typed_operation(struct machine *machine, const Dwarf_Op *op)
{
	switch (op->atom) {
	case DW_OP_const_type:
	case DW_OP_GNU_const_type:
		push_typed(machine, op, only_formula(referent(machine, op)));
		return true;
	case DW_OP_regval_type:
	case DW_OP_GNU_regval_type:
		push_typed(machine, op, read_register(machine, op->number));
		return true;
	case DW_OP_deref_type:
	case DW_OP_GNU_deref_type:
		push_typed(machine, op, load_top(machine, op->number));
		return true;
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		push_entry_value(machine, op);
		return true;
	case DW_OP_convert:
	case DW_OP_GNU_convert:
		stack_convert(&machine->stack,
			      op->number ? typed_entry(machine, op) : (struct stack_entry){ 0 });
		return true;
	case DW_OP_reinterpret:
	case DW_OP_GNU_reinterpret:
		if (op->number)
			push_typed(machine, op, stack_pop(&machine->stack).formula);
		else
			stack_push(&machine->stack, stack_pop(&machine->stack).formula);
		return true;
	default:
		return false;
	}
}

static const struct formula *thread_local_address(struct machine *machine)
{
	const struct formula *offset = stack_pop(&machine->stack).formula;
	const struct formula *start = machine->point->image->is_kernel ?
					      NULL :
					      thread_storage(machine->cx, machine->point);

	return start ? formula_combine(machine->cx, TL_STEP_ADD, start, offset) : NULL;
}

/* A frame is reached through its base, or a register that lasts through calls. */
static bool uses_frame(const struct arch *arch, uint8_t atom)
{
	return atom == DW_OP_fbreg || (atom >= DW_OP_breg0 && atom <= DW_OP_breg31 &&
				       !is_scratch_register(arch, atom - DW_OP_breg0));
}

/* What any other operation pushes. NULL for what only a caller can tell. */
static const struct formula *pushed_by(struct machine *machine, const Dwarf_Op *op)
{
	struct compilation *cx = machine->cx;
	uint8_t atom = op->atom;

	if (machine->progress->lacks_frame && uses_frame(machine->cx->arch, atom))
		return NULL;
	if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
		return formula_number(cx, atom - DW_OP_lit0);
	if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
		return formula_number(cx, (int64_t)op->number);
	if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
		return offset_from(cx, read_register(machine, atom - DW_OP_breg0), op->number);
	switch (atom) {
	case DW_OP_bregx:
		return offset_from(cx, read_register(machine, op->number), op->number2);
	case DW_OP_fbreg:
		return offset_from(cx, frame_base(machine), op->number);
	case DW_OP_push_object_address:
		return machine->progress->object;
	case DW_OP_call_frame_cfa:
		return frame_address(machine);
	case DW_OP_addr:
		return variable_address(cx, machine->point, op->number + bias_of(machine));
	case DW_OP_form_tls_address:
	case DW_OP_GNU_push_tls_address:
		return unless_behind(machine, thread_local_address(machine), &hidden_storage);
	case DW_OP_addrx:
	case DW_OP_GNU_addr_index:
	case DW_OP_constx:
	case DW_OP_GNU_const_index:
	case DW_OP_call2:
	case DW_OP_call4:
	case DW_OP_call_ref:
		return only_formula(referent(machine, op));
	case DW_OP_GNU_variable_value:
		return unless_lost(machine, variable_value(machine, op));
	case DW_OP_GNU_parameter_ref:
		return unless_lost(machine, NULL);
	case DW_OP_deref:
		return load_top(machine, sizeof(uint64_t));
	case DW_OP_deref_size:
		return load_top(machine, op->number);
	default:
		return NULL;
	}
}

static const Dwarf_Op *branch_target(const struct machine *machine, const Dwarf_Op *branch)
{
	Dwarf_Word offset = branch->offset + BRANCH_BYTES + (Dwarf_Word)(int16_t)branch->number;
	const Dwarf_Op *op = machine->first;

	while (op < machine->end && op->offset != offset)
		op++;
	return op;
}

static const struct formula *run_from(struct machine *machine, const Dwarf_Op *op);

static const struct formula *run_both_ways(struct machine *machine, const Dwarf_Op *branch,
					   const struct formula *condition)
{
	struct formula choice = { .step = TL_STEP_CHOOSE, .operands = { condition } };
	struct machine other;

	if (++machine->branches > MOST_BRANCHES)
		return formula_number(machine->cx, 0);
	other = *machine;
	choice.operands[1] = run_from(&other, branch_target(machine, branch));
	choice.operands[2] = run_from(machine, branch + 1);
	return choice.operands[1] && choice.operands[2] ? formula_of(machine->cx, choice) : NULL;
}

/* What is on top of the stack at the end of the piece, or NULL. */
static const struct formula *run_from(struct machine *machine, const Dwarf_Op *op)
{
	const struct formula *top;

	while (op < machine->end && op->atom != DW_OP_stack_value) {
		if (machine->stack.has_failed || ++machine->progress->steps > MOST_STEPS)
			return NULL;
		if (op->atom == DW_OP_bra) {
			top = stack_pop(&machine->stack).formula;
			if (top->step != TL_STEP_NUMBER)
				return run_both_ways(machine, op, top);
			op = top->number ? branch_target(machine, op) : op + 1;
		} else if (op->atom == DW_OP_skip) {
			op = branch_target(machine, op);
		} else {
			if (!stack_operate(&machine->stack, op) && !do_typed_operation(machine, op))
				stack_push(&machine->stack, pushed_by(machine, op));
			op++;
		}
	}
	top = stack_pop(&machine->stack).formula;
	return machine->stack.has_failed || top->weight > HEAVIEST_FORMULA ? NULL : top;
}

static struct piece implicit_pointer(const struct machine *machine, const Dwarf_Op *op)
{
	struct location *pointee = NEW(machine->cx, struct location);

	*pointee = referent(machine, op);
	return (struct piece){ .kind = location_exists(pointee) ? PIECE_POINTER : PIECE_MISSING,
			       .pointee = pointee,
			       .pointee_offset = (int64_t)op->number2 };
}

static struct piece computed_piece(struct machine *machine)
{
	const struct formula *formula =
		unless_behind(machine, run_from(machine, machine->first), &hard_expression);

	if (!formula)
		return (struct piece){ .kind = PIECE_MISSING };
	return (struct piece){ .kind = machine->end[-1].atom == DW_OP_stack_value ? PIECE_VALUE :
										    PIECE_MEMORY,
			       .formula = formula };
}

static struct piece run_piece(struct machine *machine)
{
	const Dwarf_Op *op = machine->first;
	struct piece piece = { .kind = PIECE_VALUE };

	if (op == machine->end)
		return (struct piece){ .kind = PIECE_MISSING };
	if (op->atom == DW_OP_implicit_pointer || op->atom == DW_OP_GNU_implicit_pointer)
		return implicit_pointer(machine, op);
	if (op->atom >= DW_OP_reg0 && op->atom <= DW_OP_reg31)
		piece.formula = read_register(machine, op->atom - DW_OP_reg0);
	else if (op->atom == DW_OP_regx)
		piece.formula = read_register(machine, op->number);
	else
		return computed_piece(machine);
	if (piece.formula && piece.formula->step == TL_STEP_REGISTER)
		piece.kind = PIECE_SLOT;
	return piece.formula ? piece : (struct piece){ .kind = PIECE_MISSING };
}

/* Adds @bits of @piece, from after the first @skipped_bits. */
static void add_piece(struct compilation *cx, struct location *location, struct piece piece,
		      uint64_t bits, uint64_t skipped_bits)
{
	if (skipped_bits >= 64 && piece.formula && piece.kind != PIECE_MEMORY) {
		piece.formula = value_word(cx, piece.formula, skipped_bits / 64);
		piece.kind = piece.formula ? PIECE_VALUE : PIECE_MISSING;
		skipped_bits %= 64;
	}
	if (skipped_bits && piece.kind == PIECE_MEMORY && skipped_bits + bits <= 64)
		piece = (struct piece){ .kind = PIECE_VALUE,
					.formula = formula_load(cx, piece.formula,
								howmany(skipped_bits + bits, 8)) };
	if (skipped_bits && (piece.kind == PIECE_VALUE || piece.kind == PIECE_SLOT))
		piece = (struct piece){ .kind = PIECE_VALUE,
					.formula = formula_with(cx, TL_STEP_SHIFT_RIGHT_UNSIGNED,
								piece.formula,
								(int64_t)skipped_bits) };
	else if (skipped_bits)
		piece = (struct piece){ .kind = PIECE_MISSING };
	piece.bit_count = bits;
	PUSH(cx, location->pieces, piece);
}

static void add_implicit_value(const struct machine *machine, struct location *location,
			       uint64_t bits)
{
	struct location words = referent(machine, machine->first);

	FOR_EACH(word, words.pieces) {
		uint64_t taken = MIN(bits, word.bit_count);

		add_piece(machine->cx, location, word, taken, 0);
		bits -= bits == WHOLE_VARIABLE ? 0 : taken;
	}
	if (bits && bits != WHOLE_VARIABLE)
		add_piece(machine->cx, location, (struct piece){ .kind = PIECE_MISSING }, bits, 0);
}

static struct location run_expression(const struct machine *outer, Dwarf_Attribute *attribute,
				      const Dwarf_Op *ops, size_t count)
{
	const Dwarf_Op *end = ops + count, *next;
	struct location location = { 0 };

	for (; ops < end && outer->nesting < DEEPEST_NESTING; ops = next + (next < end)) {
		struct machine machine = { .cx = outer->cx,
					   .point = outer->point,
					   .attribute = attribute,
					   .first = ops,
					   .nesting = outer->nesting + 1,
					   .progress = outer->progress,
					   .stack.cx = outer->cx };
		uint64_t bits = WHOLE_VARIABLE, skipped_bits = 0;

		if (++outer->progress->steps > MOST_STEPS)
			break;
		for (next = ops;
		     next < end && next->atom != DW_OP_piece && next->atom != DW_OP_bit_piece;)
			next++;
		machine.end = next;
		if (next < end) {
			bits = next->atom == DW_OP_piece ? 8 * next->number : next->number;
			skipped_bits = next->atom == DW_OP_piece ? 0 : next->number2;
		}
		if (ops->atom == DW_OP_implicit_value)
			add_implicit_value(&machine, &location, bits);
		else
			add_piece(outer->cx, &location, run_piece(&machine), bits, skipped_bits);
	}
	return location;
}

/* Whether @point is a kernel function's entry, and only ftrace's hook lies in its first @bytes. */
static bool is_after_entry_hook(struct compilation *cx, const struct code_point *point,
				uint64_t bytes)
{
	struct entry_hook hook;

	if (!point->is_call_entry || !point->image->is_kernel || bytes > ENTRY_HOOK_BYTES)
		return false;
	hook = image_entry_hook(cx, point->image, point->address);
	return point->address + bytes == hook.start || point->address + bytes == hook.end;
}

/*
 * Several statements can start at one address, and gcc gives a range of no length for a location
 * that holds only between two of them. This is for when views do not decide. At an entry the first
 * such counts; elsewhere, one counts for want of any other. Some versions of gcc start a
 * parameter's range after ftrace's call.
 */
static struct location locate(const struct machine *outer, Dwarf_Attribute *attribute)
{
	const struct code_point *point = outer->point;
	struct compilation *cx = outer->cx;
	Dwarf_Addr address = point->address - bias_of(outer), base, start, end;
	Dwarf_Op *ops, *chosen = NULL;
	size_t count, chosen_count = 0;
	ptrdiff_t at = 0;

	while ((at = dwarf_getlocations(attribute, at, &base, &start, &end, &ops, &count)) > 0) {
		bool covers = start <= address && (address < end || end == (Dwarf_Addr)-1);
		bool touches = start == address && end == address;
		bool follows_hook = !chosen && is_after_entry_hook(cx, point, start - address);

		if (covers || touches || follows_hook) {
			chosen = ops;
			chosen_count = count;
		}
		if (covers || (touches && point->is_copy_entry))
			break;
	}
	/* The walk ends at any operation that libdw does not know, such as DW_OP_GNU_uninit. */
	if (at < 0) {
		int found = dwarf_getlocation_addr(attribute, address, &ops, &count, 1);

		if (found > 0)
			return run_expression(outer, attribute, ops, count);
		if (found < 0 && !chosen)
			unless_behind(outer, NULL, &hard_expression);
	}
	return chosen ? run_expression(outer, attribute, chosen, chosen_count) :
			(struct location){ 0 };
}

static struct location locate_variable(const struct machine *machine, Dwarf_Die *variable,
				       Dwarf_Attribute *attribute)
{
	ptrdiff_t wanted = range_in_view(machine->point, variable), at = 0;
	Dwarf_Addr base, start, end;
	Dwarf_Op *ops = NULL;
	size_t count = 0;

	if (wanted == NO_RANGE_IN_VIEW)
		return (struct location){ 0 };
	if (wanted == ADDRESS_DECIDES)
		return locate(machine, attribute);
	for (; wanted >= 0; wanted--)
		at = dwarf_getlocations(attribute, at, &base, &start, &end, &ops, &count);
	return run_expression(machine, attribute, ops, count);
}

static struct location location_of(const struct machine *machine, Dwarf_Die *variable)
{
	Dwarf_Attribute attribute;

	if (dwarf_attr_integrate(variable, DW_AT_location, &attribute))
		return locate_variable(machine, variable, &attribute);
	if (dwarf_attr_integrate(variable, DW_AT_const_value, &attribute))
		return constant(machine, &attribute);
	return (struct location){ 0 };
}

const struct formula *dwarf_property(struct compilation *cx, const struct code_point *point,
				     Dwarf_Attribute *attribute, const struct formula *object)
{
	struct progress progress = { .lacks_frame = point->is_call_entry || !point->function,
				     .object = object };
	const struct machine machine = { .cx = cx, .point = point, .progress = &progress };
	Dwarf_Attribute place;
	Dwarf_Die variable;
	Dwarf_Word number;

	/* A bound does not change while its array lives, so any view at the address will do. */
	if (dwarf_formref_die(attribute, &variable))
		return value_in(&machine,
				dwarf_attr_integrate(&variable, DW_AT_location, &place) ?
					locate(&machine, &place) :
					location_of(&machine, &variable),
				&variable);
	if (!dwarf_formudata(attribute, &number))
		return formula_number(cx, (int64_t)number);
	return only_formula(locate(&machine, attribute));
}

struct location dwarf_location(struct compilation *cx, const struct code_point *point,
			       Dwarf_Die *variable)
{
	struct progress progress = { 0 };
	struct location location = location_of(
		&(struct machine){ .cx = cx, .point = point, .progress = &progress }, variable);

	location.obstacle = progress.obstacle;
	return location;
}
