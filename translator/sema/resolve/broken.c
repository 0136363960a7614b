// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A tapset that does not parse declares nothing, so it cannot fail a script that works without it.
 * What could be made out of it only explains why a name is missing.
 */
#include "translator/providers/forms.h"
#include "translator/sema/resolve/resolve.h"

static bool report_need(struct compilation *cx, struct library_file *file, struct span use)
{
	diag_error(cx, use, "this needs the tapset %s, which is broken", file->tree->source->name);
	diag_hint(cx, "mend the errors in it%s", file->is_used ? "" : ", which follow");
	if (!file->is_used && !cx->held)
		fputs(file->errors, stderr);
	file->is_used = true;
	return true;
}

bool report_broken_function(struct elaboration *elaboration, const struct expr *call)
{
	FOR_EACH(file, elaboration->library->files) {
		FOR_EACH(function, file->tree->functions) {
			if (file->errors && !function->is_private &&
			    streq(function->name, call->text))
				return report_need(elaboration->cx, file, call->span);
		}
	}
	return false;
}

bool report_broken_global(struct elaboration *elaboration, const struct variable *unset)
{
	FOR_EACH(file, elaboration->library->files) {
		FOR_EACH(global, file->tree->globals) {
			if (file->errors && !global->is_private && streq(global->name, unset->name))
				return report_need(elaboration->cx, file, unset->span);
		}
	}
	return false;
}

/* The rest of @point could be a suffix. */
static bool names_alias(struct compilation *cx, struct probe_point point,
			const struct probe_decl *alias)
{
	for (; point.components.count; point.components.count--) {
		FOR_EACH(name, alias->names) {
			if (point_matches(&point, name))
				return true;
		}
	}
	return false;
}

bool report_broken_alias(struct elaboration *elaboration, const struct probe_point *point)
{
	FOR_EACH(file, elaboration->library->files) {
		FOR_EACH(probe, file->tree->probes) {
			if (file->errors && names_alias(elaboration->cx, *point, probe))
				return report_need(elaboration->cx, file, point->span);
		}
	}
	return false;
}
