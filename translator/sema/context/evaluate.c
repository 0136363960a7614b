// SPDX-License-Identifier: GPL-2.0-or-later
/* Follows an access path's steps through the traced code's types, and checks its ending. */
#include "translator/debuginfo/elf/remedies.h"
#include "translator/debuginfo/values/variables.h"
#include "translator/sema/program/access_path.h"
#include "translator/sema/program/elaboration.h"

#define MOST_MEMBERS_LISTED 12

static void gather_members(struct compilation *cx, struct ctype *record, string_list *names)
{
	member_list members = ctype_members(cx, record);

	FOR_EACH(member, members) {
		if (member.name)
			PUSH(cx, *names, member.name);
		else if (member.type->kind == CTYPE_RECORD && member.type->size <= record->size &&
			 member.type != record)
			gather_members(cx, member.type, names);
	}
}

static const char *members_hint(struct compilation *cx, struct ctype *record, const char *wanted)
{
	struct suggestions near = { .wanted = wanted };
	const char *list = "its members are";
	string_list names = { 0 };

	gather_members(cx, record, &names);
	FOR_EACH(name, names) {
		if (wanted)
			suggestions_offer(&near, name);
		if (name_index <= MOST_MEMBERS_LISTED)
			list = arena_printf(cx, "%s%s %s", list, name_index ? "," : "",
					    name_index < MOST_MEMBERS_LISTED ? name : "...");
	}
	return suggestions_hint(cx, &near, names.count ? list : "it has no members");
}

static bool take_member(struct compilation *cx, const char *name, bool is_indexed,
			struct evaluation *evaluation)
{
	struct datum *datum = &evaluation->datum;
	const char *spelling = datum->type->spelling;
	struct cmember member;

	if (datum->type->kind == CTYPE_POINTER)
		*datum = datum_pointee(cx, datum);
	else if (datum->type->kind == CTYPE_ARRAY)
		*datum = datum_first_element(cx, datum);
	if (datum->type->kind != CTYPE_RECORD)
		return evaluation_fails(evaluation,
					arena_printf(cx, "%s has no members, so it has no %s",
						     spelling, name),
					"if it points to a struct, say which, with @cast");
	if (ctype_complete(cx, datum->type)->is_incomplete)
		return evaluation_fails(evaluation,
					arena_printf(cx, "%s is declared here, but not defined",
						     datum->type->spelling),
					"name the module or header that defines it, with @cast");
	if (!ctype_find_member(cx, datum->type, name, &member))
		return evaluation_fails(evaluation,
					arena_printf(cx, "%s has no member %s",
						     datum->type->spelling, name),
					members_hint(cx, datum->type, name));
	if (is_indexed && member.type->kind == CTYPE_ARRAY)
		ctype_find_member(cx, ctype_with_dimensions(cx, ctype_complete(cx, datum->type)),
				  name, &member);
	*datum = datum_member(cx, datum, &member);
	return true;
}

static bool take_element(struct compilation *cx, const struct formula *index, bool follows_index,
			 struct evaluation *evaluation)
{
	struct datum *datum = &evaluation->datum, whole = *datum;
	enum ctype_kind kind = datum->type->kind;

	if (kind != CTYPE_POINTER && kind != CTYPE_ARRAY)
		return evaluation_fails(
			evaluation, arena_printf(cx, "%s cannot be indexed", datum->type->spelling),
			follows_index && !datum->type->die.addr ?
				"without DWARF an array of arrays is one long array: use one "
				"index" :
				"only an array or a pointer can");
	*datum = datum_element(cx, &whole, index);
	if (!datum->type->size && datum->type->kind != CTYPE_ARRAY && !whole.type->layout)
		return evaluation_fails(evaluation,
					arena_printf(cx,
						     "the size of what %s points to is not known",
						     whole.type->spelling),
					"say what it points to, with @cast");
	if (kind == CTYPE_ARRAY && location_exists(&whole.location) &&
	    !location_exists(&datum->location) && !datum->location.obstacle)
		return evaluation_fails(evaluation, "this array is held in registers here",
					"index it with a literal number");
	return true;
}

/* A step goes through a reference to a pointer or an array. Any other serves as a pointer. */
static void follow_before_step(struct compilation *cx, struct datum *datum)
{
	if (datum->type->is_reference && (ctype_target(cx, datum->type)->kind == CTYPE_POINTER ||
					  ctype_target(cx, datum->type)->kind == CTYPE_ARRAY))
		*datum = datum_pointee(cx, datum);
}

static bool take_steps(struct compilation *cx, const struct expr *expr,
		       struct evaluation *evaluation)
{
	const struct access_path *path = expr->path;
	const struct path_step *steps = path->steps.items;
	size_t next_operand = path->root == ROOT_CAST || path->root == ROOT_CARRIED;

	for (size_t i = 0; i < path->steps.count; i++) {
		bool is_indexed = i + 1 < path->steps.count && !steps[i + 1].member;

		evaluation->span = steps[i].span;
		follow_before_step(cx, &evaluation->datum);
		if (steps[i].member ? !take_member(cx, steps[i].member, is_indexed, evaluation) :
				      !take_element(cx, operand_formula(cx, expr, next_operand++),
						    i && !steps[i - 1].member, evaluation))
			return false;
	}
	if (ctype_reads_as_target(cx, evaluation->datum.type) ||
	    (evaluation->datum.type->is_reference && path->ending == ENDS_IN_ADDRESS))
		evaluation->datum = datum_pointee(cx, &evaluation->datum);
	return true;
}

static bool fail_as_optimised_out(struct compilation *cx, const struct access_path *path,
				  struct evaluation *evaluation)
{
	const struct scope_variable *variable = evaluation->variable;
	const struct scope *scope = path->routine->scope;
	bool is_all_gone = variable && !location_exists(&variable->location);
	const struct problem *obstacle = evaluation->datum.location.obstacle;
	const char *message = arena_printf(cx, "%s %s", is_all_gone ? variable->name : path->text,
					   obstacle ? obstacle->message : "is optimised out here");

	evaluation->concerns_site = true;
	evaluation->is_optimised_out = is_all_gone && !obstacle && scope && scope->code;
	if (is_all_gone)
		evaluation->span = path->root_span;
	return evaluation_fails(
		evaluation, message,
		obstacle ? obstacle->hint :
			   "try another line of the function, or test for it with @defined");
}

/* As in SystemTap, one is read as a double. */
static bool is_float(const struct ctype *type)
{
	return type->kind == CTYPE_FLOAT && type->size == sizeof(float);
}

const struct formula *path_formula(struct compilation *cx, const struct access_path *path,
				   const struct evaluation *evaluation)
{
	const struct datum *datum = &evaluation->datum;
	const struct formula *value;

	if (path->ending == ENDS_IN_ADDRESS)
		return datum_linked_address(cx, datum);
	if (datum->type->kind == CTYPE_ARRAY)
		return datum_address(cx, datum);
	if (datum->type->is_extended)
		return datum_narrowed(cx, datum);
	value = datum_value(cx, datum);
	return value && is_float(datum->type) ? formula_widen(cx, value) : value;
}

static bool check_address(struct compilation *cx, const struct access_path *path,
			  struct evaluation *evaluation)
{
	if (path_formula(cx, path, evaluation))
		return true;
	evaluation->concerns_site = !evaluation->datum.bit_count;
	return evaluation_fails(evaluation,
				evaluation->datum.bit_count ?
					"a bitfield has no address" :
					"this is not in memory here, so it has no address",
				"use its value, or its elements");
}

static bool check_number(struct compilation *cx, const struct access_path *path,
			 struct evaluation *evaluation)
{
	struct ctype *type = evaluation->datum.type;

	if (type->kind == CTYPE_RECORD)
		return evaluation_fails(
			evaluation,
			arena_printf(cx, "%s is a whole %s, and no number", path->text,
				     type->spelling),
			arena_printf(cx,
				     "add -> and a member, $ for text, or & for its address; %s",
				     members_hint(cx, type, NULL)));
	if (type->kind == CTYPE_VOID && evaluation->variable && !path->steps.count &&
	    evaluation->image && !image_has_dwarf(evaluation->image)) {
		struct problem problem =
			missing_debuginfo(cx, evaluation->image, "the types of global variables");

		return evaluation_fails(evaluation, problem.message,
					arena_printf(cx, "use @cast(&%s, \"TYPE\"), or %s",
						     path->text, problem.hint));
	}
	if (type->is_extended)
		return datum_narrowed(cx, &evaluation->datum) ||
		       fail_as_optimised_out(cx, path, evaluation);
	if ((!ctype_is_scalar(type) && !is_float(type) &&
	     (type->kind != CTYPE_FLOAT || type->size != sizeof(double))) ||
	    (type->size > sizeof(int64_t) && !evaluation->datum.bit_count))
		return evaluation_fails(evaluation,
					arena_printf(cx,
						     "%s is of type %s, which is no 64-bit number",
						     path->text, type->spelling),
					"take its address with &, and read that with @cast");
	return datum_value(cx, &evaluation->datum) || fail_as_optimised_out(cx, path, evaluation);
}

static bool check_store(struct compilation *cx, const struct expr *expr,
			struct evaluation *evaluation)
{
	if (expr->op == OP_CONCATENATE)
		return evaluation_fails(evaluation, "the traced code's data holds numbers",
					"assign one number at a time");
	if (is_float(evaluation->datum.type))
		return evaluation_fails(evaluation,
					"a float is read as a double, and cannot be assigned",
					"change its bits, through @cast(&..., \"int\")[0]");
	if (evaluation->datum.type->is_extended)
		return evaluation_fails(evaluation,
					"a long double is read as a double, and cannot be assigned",
					"change its bits, through @cast(&..., \"long\")");
	if (datum_stores(cx, &evaluation->datum, formula_number(cx, 0)).count)
		return true;
	evaluation->concerns_site = true;
	return evaluation_fails(
		evaluation,
		arena_printf(cx, "%s has no place here in which to change it", expr->path->text),
		"the probe has only a copy of its value; change it from another probe");
}

static bool check_ending(struct compilation *cx, const struct expr *expr,
			 struct evaluation *evaluation)
{
	const struct access_path *path = expr->path;
	const struct ctype *type = evaluation->datum.type;

	evaluation->span = expr->span;
	if (!location_exists(&evaluation->datum.location))
		return fail_as_optimised_out(cx, path, evaluation);
	if (path->ending == ENDS_IN_TEXT && type->kind != CTYPE_VOID)
		return true;
	if (path->ending == ENDS_IN_ADDRESS ||
	    (path->ending == ENDS_IN_VALUE && type->kind == CTYPE_ARRAY))
		return check_address(cx, path, evaluation);
	if (path->ending == ENDS_IN_NAME && type->kind != CTYPE_ENUM)
		return evaluation_fails(evaluation,
					arena_printf(cx, "%s is not an enum", type->spelling),
					"name one, as in @enumname(VALUE, \"TYPE\")");
	return check_number(cx, path, evaluation) &&
	       (path->ending != ENDS_IN_STORE || check_store(cx, expr, evaluation));
}

/* The root is a string that the probe's family keeps, or a list of variables. */
static bool check_string(struct compilation *cx, const struct expr *expr,
			 struct evaluation *evaluation)
{
	const struct access_path *path = expr->path;
	const struct accessors *accessors = evaluation->variable ? evaluation->variable->accessors :
								   NULL;
	bool is_possible = !accessors || accessors->read;

	if (path->ending == ENDS_IN_STORE)
		is_possible = accessors && (expr->op == OP_NONE ? accessors->assign != NULL :
								  expr->op == OP_CONCATENATE &&
									  accessors->append);
	if (path->steps.count || path->ending == ENDS_IN_ADDRESS || path->ending == ENDS_IN_NAME)
		return evaluation_fails(evaluation, arena_printf(cx, "%s is a string", path->name),
					"use it on its own");
	return is_possible ||
	       evaluation_fails(evaluation,
				arena_printf(cx, "%s cannot be %s in this probe", path->name,
					     path->ending == ENDS_IN_STORE ? "changed so" : "read"),
				"docs/probes.md says what each kind of probe can do with it");
}

bool evaluate_path(struct elaboration *elaboration, const struct expr *expr,
		   struct evaluation *evaluation)
{
	struct compilation *cx = elaboration->cx;

	*evaluation = (struct evaluation){ 0 };
	if (!evaluate_root(elaboration, expr, evaluation))
		return false;
	if (!evaluation->datum.type)
		return check_string(cx, expr, evaluation);
	return take_steps(cx, expr, evaluation) && check_ending(cx, expr, evaluation);
}
