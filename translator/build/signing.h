/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Signs a module with the kernel's own sign-file. */
#ifndef TAPLINE_BUILD_SIGNING_H
#define TAPLINE_BUILD_SIGNING_H

#include "common/module.h"
#include "translator/base/compilation.h"

struct signing_key {
	const char *key, *certificate;
};

/* That of the options, or else this machine's first for modules. False if it has none. */
bool find_signing_key(struct compilation *cx, struct signing_key *found);

/* Where a key that is made for Tapline belongs. */
struct signing_key own_signing_key(void);

/* Reports, before any long work, what would keep the next from working. */
bool check_signing(struct compilation *cx);
/* Replaces @module. Reports failure. */
bool sign_module(struct compilation *cx, struct module_file *module);

#endif
