// SPDX-License-Identifier: GPL-2.0-or-later
/* The tables of regular expressions, and =~ and !~. */
#include <inttypes.h>
#include <limits.h>

#include "translator/emit/emitter.h"
#include "translator/regex/regex.h"

static void emit_steps(struct emitter *emitter, const char *name, const struct regex *regex)
{
	const struct tl_regex *compiled = &regex->compiled;

	emit_open(emitter, "static const struct tl_regex_step %s_steps[] =", name);
	for (size_t i = 0; i < compiled->step_count; i++)
		emit_line(emitter, "{ %d, %d, %d },", compiled->steps[i].op,
			  compiled->steps[i].first, compiled->steps[i].second);
	emit_close(emitter);
	emit_open(emitter, "static const struct tl_byte_set %s_sets[] =", name);
	for (size_t i = 0; i < regex->set_count; i++) {
		const u64 *words = compiled->sets[i].words;

		emit_line(emitter,
			  "{ { %#" PRIx64 "ULL, %#" PRIx64 "ULL, %#" PRIx64 "ULL, %#" PRIx64
			  "ULL } },",
			  words[0], words[1], words[2], words[3]);
	}
	emit_close(emitter);
}

static void emit_automaton(struct emitter *emitter, const char *name, const struct regex *regex)
{
	const struct tl_regex *compiled = &regex->compiled;

	fprintf(emitter->out, "static const u8 %s_classes[] = {", name);
	for (size_t byte = 0; regex->state_count && byte <= UCHAR_MAX; byte++)
		fprintf(emitter->out, "%s%d,", byte % 32 ? "" : "\n\t", compiled->classes[byte]);
	fprintf(emitter->out, "\n};\n\nstatic const u16 %s_transitions[] = {", name);
	for (size_t i = 0; i < regex->state_count * compiled->class_count; i++)
		fprintf(emitter->out, "%s%d,", i % compiled->class_count ? "" : "\n\t",
			compiled->transitions[i]);
	fputs("\n};\n\n", emitter->out);
}

static const char *regex_name(struct emitter *emitter, const struct regex *regex)
{
	return arena_printf(emitter->cx, "regex%zu",
			    string_set_add(emitter->cx, &emitter->patterns, regex->pattern));
}

static void emit_regex_if_new(struct expr *expr, void *data)
{
	struct emitter *emitter = data;
	const struct regex *regex = expr->regex;
	const char *name;

	if (!regex || dictionary_get(&emitter->patterns.numbers, regex->pattern))
		return;
	name = regex_name(emitter, regex);
	emit_steps(emitter, name, regex);
	emit_automaton(emitter, name, regex);
	emit_open(emitter, "static const struct tl_regex %s =", name);
	emit_line(emitter, "%s_steps, %s_sets, %d, %d,", name, name, regex->compiled.step_count,
		  regex->compiled.group_count);
	emit_line(emitter, "%s_classes, %s_transitions, %d,", name, name,
		  regex->compiled.class_count);
	emit_close(emitter);
	if (emitter->remembers_matches || !regex->state_count)
		emitter->regex_room = MAX(emitter->regex_room, tl_regex_room(&regex->compiled));
}

void emit_regexes(struct emitter *emitter)
{
	FOR_EACH(routine, emitter->program->routines)
		emitter->remembers_matches |= has_effect(routine, EFFECT_READS_MATCH);
	FOR_EACH(routine, emitter->program->routines)
		visit_exprs(routine->body, emit_regex_if_new, emitter);
}

const char *emit_match(struct emitter *emitter, const struct expr *expr)
{
	const char *text = emit_expr(emitter, operand(expr, 0)).code;
	const char *name = regex_name(emitter, expr->regex), *found;

	if (expr->regex->state_count) {
		found = emit_temporary(emitter, "s64", "tl_regex_accepts(&%s, %s.text)", name,
				       text);
	} else {
		found = emit_temporary(emitter, "s64", "tl_match_slowly(c, &%s, %s)", name, text);
		emit_check(emitter, expr->span);
	}
	if (emitter->remembers_matches)
		emit_line(emitter, "tl_remember_match(c, %s ? &%s : NULL, %s);", found, name, text);
	return expr->op == OP_MATCH ? found : emit_temporary(emitter, "s64", "!%s", found);
}
