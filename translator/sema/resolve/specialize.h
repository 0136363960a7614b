/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A handler is compiled for one scope. It serves all the sites whose scopes agree on the $variables
 * that it, and the functions that it calls, mention.
 */
#ifndef TAPLINE_SEMA_RESOLVE_SPECIALIZE_H
#define TAPLINE_SEMA_RESOLVE_SPECIALIZE_H

#include "translator/sema/resolve/handlers.h"

struct site_group {
	word_key key; /* equal for groups of one expansion that can share a handler */
	struct scope *scope; /* of any of the sites; NULL if the handler needs none */
	site_list sites;
};

typedef VECTOR(struct site_group) site_group_list;

/* Groups the sites of the expansion that ends at @last by the handler that they need. */
site_group_list group_sites(struct elaboration *elaboration, const struct step *last,
			    site_list sites);

/* Whether a function of this name mentions $variables, itself or through those that it calls. */
bool function_needs_scope(struct elaboration *elaboration, const char *name);

/* Tells @resolution what the code of the steps up to @last takes from a site. */
void describe_needs(struct elaboration *elaboration, const struct step *last,
		    struct resolution *resolution);

#endif
