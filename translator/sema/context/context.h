/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steps that settle a script's $variables, once it is known which of them are used. */
#ifndef TAPLINE_SEMA_CONTEXT_CONTEXT_H
#define TAPLINE_SEMA_CONTEXT_CONTEXT_H

#include "translator/sema/program/elaboration.h"

/* Evaluates the $variables that pruning has left, and reports those that cannot be read. */
void resolve_access_paths(struct elaboration *elaboration);

/* Describes $$vars and its like for each site whose handler reads them. */
void describe_variable_lists(struct elaboration *elaboration);

#endif
