/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steps of elaboration. elaborate.c gives their order. */
#ifndef TAPLINE_SEMA_PASSES_H
#define TAPLINE_SEMA_PASSES_H

#include "translator/base/bounds.h"
#include "translator/sema/program.h"

struct elaboration {
	struct compilation *cx;
	struct library *library;
	struct program *program;
	VECTOR(struct library_file *) used_files;
	size_t resolved_count; /* of routines */
	size_t site_count;
	struct dictionary point_problems; /* already reported */
	struct dictionary regexes; /* by pattern, since one body can serve many probes */
	struct dictionary mentions; /* see function_needs_scope() */
	struct dictionary instances; /* of the functions that need a scope, by name and scope */
	struct dictionary entries; /* the handlers that binding.c has added */
	struct dictionary type_sources; /* see open_type_source() */
	struct carriers *carriers; /* NULL until a carried type is asked for */
	bool has_bad_target; /* so a carried type may be missing for that reason alone */
	expr_list removed; /* by pruning */
};

/* Whether the program is only to be looked at, so that it need not be complete. */
bool is_survey(const struct compilation *cx);

/* declarations.c. Makes a file's probes part of the script. */
void use_file(struct elaboration *elaboration, struct library_file *file, struct span use);
struct routine *add_routine(struct elaboration *elaboration, const char *name, struct span span);
/* Counts the body that it has been given. */
void count_code(struct compilation *cx, const struct routine *routine);
struct routine *add_function(struct elaboration *elaboration, const struct function_decl *function);
struct routine *use_function(struct elaboration *elaboration, struct declaration *declaration,
			     struct scope *scope, struct span use);
void check_script_globals(struct elaboration *elaboration);
struct variable *find_global(struct elaboration *elaboration, const struct routine *user,
			     const char *name, struct span use);
struct routine *find_function(struct elaboration *elaboration, const struct routine *caller,
			      const struct expr *call);
bool declares_function(const struct elaboration *elaboration, const struct expr *call);
void link_successor(struct elaboration *elaboration, struct routine *function);
void suggest_globals(const struct elaboration *elaboration, struct suggestions *suggestions);

/* broken.c: for what nothing declares. Each reports, and is true, if a broken tapset has it. */
bool report_broken_function(struct elaboration *elaboration, const struct expr *call);
bool report_broken_global(struct elaboration *elaboration, const struct variable *unset);
bool report_broken_alias(struct elaboration *elaboration, const struct probe_point *point);

/* points.c: follows aliases down to sites, and makes their handlers. */
void expand_probe(struct elaboration *elaboration, const struct probe_decl *probe);

/* statements.c: resolves the routines that are new, and those that they add. May add used files. */
void resolve_names(struct elaboration *elaboration);

/* survey.c: takes in the tapsets that --check-tapsets or --dump-functions is about. */
void survey_library(struct elaboration *elaboration);

/* generated.c. @text calls @global "it". */
struct routine *generate_function(struct elaboration *elaboration, struct variable *global,
				  const char *text);
void generate_probe(struct elaboration *elaboration, struct variable *global, const char *text);

/* "k0, k1" and so on, for each key of @global. */
const char *key_names(struct compilation *cx, const struct variable *global);

/* embedded.c */
void add_embedded_blocks(struct elaboration *elaboration);
void add_accessors(struct elaboration *elaboration);

/* usage.c */
void find_usage(struct compilation *cx, struct program *program);
bool has_side_effects(const struct expr *expr);
bool never_ends(const struct stmt *loop);
bool is_displayed(const struct compilation *cx, const struct variable *global);
void warn_of_unset_variables(struct elaboration *elaboration);
void drop_unused(struct program *program);

/* fold.c */
void fold_conditions(struct compilation *cx, struct program *program);

/* prune.c */
void prune(struct elaboration *elaboration);

/* targets.c: settles the $variables that are left. */
void resolve_targets(struct elaboration *elaboration);

/* defined.c: answers each @defined that has had to wait. */
void decide_definedness(struct elaboration *elaboration);

/* saved.c. The first reports an @entry that is out of place. */
bool check_entry(struct compilation *cx, const struct expr *entry);
void save_entry_values(struct compilation *cx, struct program *program);

/* variable_lists.c */
void describe_variable_lists(struct elaboration *elaboration);

/* types.c. The second is for a routine that is generated after the first has run. */
void infer_types(struct elaboration *elaboration);
void infer_routine_types(struct compilation *cx, struct routine *routine);

/* unread.c */
void display_unread_globals(struct elaboration *elaboration);

/* conditions.c */
void check_condition(struct compilation *cx, struct expr *condition);
void add_gates(struct elaboration *elaboration);
/* Once effects are known: keeps a probe armed if another's hit can make its condition true. */
void remove_lossy_gates(struct program *program);

/* " if (...)", as pp() shows a condition that has not been resolved. */
const char *condition_text(struct compilation *cx, const struct expr *condition);

/* calls.c: finds which routines are recursive. Outside a cycle, callees come before callers. */
routine_list order_by_calls(struct compilation *cx, const struct program *program);

/* weights.c */
void weigh_routines(struct compilation *cx, struct program *program);

/* effects.c */
void find_effects(struct compilation *cx, struct program *program);
/* After that, for a statement with no foreach. */
struct effects effects_of(struct compilation *cx, struct stmt *stmt);

/* source_lines.c */
void add_source_lines(struct elaboration *elaboration);

/* sharing.c */
void plan_sharing(struct compilation *cx, struct program *program);

/* filters.c */
void hoist_filters(struct compilation *cx, struct program *program);

#endif
