// SPDX-License-Identifier: GPL-2.0-or-later
/* See absences.h. */
#include "translator/build/absences.h"

#include <ctype.h>
#include <regex.h>

#include "common/file.h"
#include "translator/base/options.h"
#include "translator/providers/provider.h"

#define PROVIDER_PREFIX "tl_provider_"
#define DEFINITION "#define TL_WITHOUT_"
#define LONGEST_REASON 200

static const char *family_of(const struct provider *provider)
{
	return provider->runtime_name + strlen(PROVIDER_PREFIX);
}

static char *read_in_folder(const struct builder *builder, const char *name)
{
	char *text = arena_adopt(builder->cx, read_file(in_folder(builder, name), NULL));

	return text ? text : arena_printf(builder->cx, "%s", "");
}

absence_list read_absences(const struct builder *builder)
{
	absence_list absences = { 0 };

	for (char *rest = read_in_folder(builder, ABSENCES_FILE); rest;) {
		char *line = strsep(&rest, "\n");
		const char *head = strsep(&line, "\"");

		if (line && starts_with(head, DEFINITION)) {
			head += strlen(DEFINITION);
			PUSH(builder->cx, absences,
			     ((struct absence){ arena_copy(builder->cx, head, strcspn(head, " ")),
						strsep(&line, "\"") }));
		}
	}
	return absences;
}

static const char *reason_for(absence_list absences, const struct provider *provider)
{
	FOR_EACH(absence, absences) {
		if (streq(absence.family, family_of(provider)))
			return absence.reason;
	}
	return NULL;
}

/* What follows "error: " in the compiler's messages and modpost's. NULL in any other line. */
static const char *error_in(const char *line)
{
	const char *found = strcasestr(line, "error: ");

	return found && !starts_with(line, "make") ? found + strlen("error: ") : NULL;
}

/* An error inside a kernel's macro is followed by notes that lead to our file. */
static const char *find_blame(const struct builder *builder, const char *pattern)
{
	const char *error = NULL, *blame = NULL;
	char *rest = read_in_folder(builder, "log");
	regex_t compiled;

	if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB))
		return NULL;
	while (rest && !blame) {
		const char *line = strsep(&rest, "\n"), *own = strstr(line, builder->folder);

		if (error_in(line) || strstr(line, " warning: "))
			error = error_in(line);
		else if (!strstr(line, " note: in expansion of "))
			continue;
		/* The folder's name is the user's, and could match. */
		if (own)
			line = arena_printf(builder->cx, "%.*s%s", (int)(own - line), line,
					    own + strlen(builder->folder));
		if (!regexec(&compiled, line, 0, NULL, 0))
			blame = error;
	}
	regfree(&compiled);
	return blame;
}

/* It goes in a C string. What is in brackets is a path or an option. */
static const char *plain_reason(struct compilation *cx, const char *error)
{
	char *reason = arena_printf(cx, "%.*s", LONGEST_REASON, error);
	char *bracket = strstr(reason, " [");
	const char *rest = bracket ? strchr(bracket, ']') : NULL;

	if (rest)
		reason = arena_printf(cx, "%.*s%s", (int)(bracket - reason), reason, rest + 1);
	for (char *at = reason; *at; at++) {
		if (!isprint((unsigned char)*at) || strchr("\"\\?", *at))
			*at = '\'';
	}
	return reason;
}

bool switch_off_broken_families(const struct builder *builder)
{
	struct compilation *cx = builder->cx;
	const char *before = read_in_folder(builder, ABSENCES_FILE), *after = before;
	absence_list absences = read_absences(builder);

	for (const struct provider *const *each = providers; *each; each++) {
		const char *blame = (*each)->breaks_with && !reason_for(absences, *each) ?
					    find_blame(builder, (*each)->breaks_with) :
					    NULL;

		if (blame)
			after = arena_printf(cx,
					     "%s" DEFINITION "%s \"the family %s is switched off, "
					     "since it does not build on this kernel: %s\"\n",
					     after, family_of(*each), family_of(*each),
					     plain_reason(cx, blame));
	}
	return after != before &&
	       replace_file(in_folder(builder, ABSENCES_FILE), after, strlen(after));
}

void warn_of_absences(const struct builder *builder)
{
	absence_list absences = read_absences(builder);
	struct string_set told = { 0 };

	FOR_EACH(probe, builder->program->probes) {
		const char *reason = reason_for(absences, probe.provider);
		size_t count = told.strings.count;

		if (reason && string_set_add(builder->cx, &told, reason) == count &&
		    !builder->cx->options->run.no_warnings) {
			report_warning("%s", reason);
			report_hint("its probes will be refused, and the script too unless they "
				    "have a ?");
		}
	}
}
