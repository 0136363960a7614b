/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steps of elaboration, in the order in which they run. */
#ifndef TAPLINE_SEMA_PASSES_H
#define TAPLINE_SEMA_PASSES_H

#include "translator/sema/program.h"

struct elaboration {
	struct compilation *cx;
	struct library *library;
	struct program *program;
	VECTOR(struct library_file *) used_files;
	struct dictionary point_problems; /* already reported */
};

/* Makes a file's probes part of the script, as using any of its names does. */
void use_file(struct elaboration *elaboration, struct library_file *file);

struct routine *add_routine(struct elaboration *elaboration, const char *name, struct span span);

/* points.c: follows aliases down to sites, and makes their handlers. */
void expand_probe(struct elaboration *elaboration, const struct probe_decl *probe);

/* declarations.c */
void check_declarations(struct elaboration *elaboration);
struct variable *find_global(struct elaboration *elaboration, const struct routine *user,
			     const struct expr *name);
struct routine *find_function(struct elaboration *elaboration, const struct expr *call);

/* names.c: may add routines and used files. */
void resolve_names(struct elaboration *elaboration, struct routine *routine);

/* types.c */
void infer_types(struct compilation *cx, struct program *program);

/* effects.c */
void find_effects(struct compilation *cx, struct program *program);

/* sharing.c */
void plan_sharing(struct compilation *cx, struct program *program);

#endif
