// SPDX-License-Identifier: GPL-2.0-or-later
/* What every pass asks of a program, or adds to it. */
#include "translator/sema/program/program.h"

#include "translator/base/options.h"
#include "translator/sema/program/elaboration.h"

bool is_inspection(const struct compilation *cx)
{
	return cx->options->task != TASK_SCRIPT;
}

int64_t row_limit(const struct compilation *cx, const struct variable *array)
{
	if (array->global->size)
		return array->global->size->number;
	if (cx->options->limits.map_rows)
		return cx->options->limits.map_rows;
	return array->global->wraps ? DEFAULT_WRAPPING_ROWS : 0;
}

struct routine *add_routine(struct elaboration *elaboration, const char *name, struct span span)
{
	struct routine *routine = NEW(elaboration->cx, struct routine);

	routine->name = name;
	routine->span = span;
	routine->number = elaboration->program->routines.count;
	routine->use_chain = elaboration->cx->use_chain;
	PUSH(elaboration->cx, elaboration->program->routines, routine);
	return routine;
}
