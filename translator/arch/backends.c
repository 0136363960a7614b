// SPDX-License-Identifier: GPL-2.0-or-later
/* The list of backends. A port adds its own here. */
#include "translator/arch/backends.h"

#include "translator/arch/x86_64/x86_64.h"

static const struct backend *const backends[] = { &x86_64_backend };

const struct backend *find_backend(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(backends); i++) {
		if (streq(backends[i]->arch->name, name))
			return backends[i];
	}
	return NULL;
}

const struct backend *native_backend(void)
{
	return find_backend(TL_ARCH_NAME);
}
