// SPDX-License-Identifier: GPL-2.0-or-later
/* The functions that the runtime gives tapsets. */
#include "translator/sema/builtins.h"

static const struct primitive primitives[] = {
	{ "tid", "", TYPE_LONG, PRIMITIVE_USES_CONTEXT | PRIMITIVE_IS_THREAD },
	{ "pid", "", TYPE_LONG, PRIMITIVE_USES_CONTEXT },
	{ "execname", "", TYPE_STRING, PRIMITIVE_USES_CONTEXT },
	{ "cpu", "", TYPE_LONG, PRIMITIVE_USES_CONTEXT },
	{ "target", "", TYPE_LONG },
	{ "site_name", "", TYPE_STRING },
	{ "site_function", "", TYPE_STRING },
	{ "realtime_ns", "", TYPE_LONG },
	{ "exit", "", TYPE_VOID },
	{ "abort", "", TYPE_VOID, PRIMITIVE_MAY_FAIL },
	{ "error", "s", TYPE_VOID, PRIMITIVE_MAY_FAIL },
	{ "warn", "s", TYPE_VOID, PRIMITIVE_PRINTS },
	{ "strlen", "s", TYPE_LONG },
	{ "substr", "sll", TYPE_STRING },
	{ "read_integer", "lll", TYPE_LONG, PRIMITIVE_MAY_FAIL | PRIMITIVE_USES_CONTEXT },
	{ "read_string", "ll", TYPE_STRING, PRIMITIVE_MAY_FAIL | PRIMITIVE_USES_CONTEXT },
};

const struct primitive *find_primitive(const struct expr *call)
{
	if (!call->span.source->is_library || !starts_with(call->text, "__"))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(primitives); i++) {
		if (streq(call->text + 2, primitives[i].name) &&
		    strlen(primitives[i].parameters) == call->operands.count)
			return &primitives[i];
	}
	return NULL;
}
