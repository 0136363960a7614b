// SPDX-License-Identifier: GPL-2.0-or-later
/* Caches the results of scanning a kernel's code. */
#include "translator/hazards/findings.h"

#include "translator/cache/cache.h"
#include "translator/hazards/named.h"

/* Raise it with any change to the rules, other than their names. */
#define RULES_VERSION 3

/* A module is read in a moment. The addresses of a running kernel last only for one boot. */
struct file_bytes cached_findings(struct compilation *cx, struct image *image, const char *kind,
				  image_reader *read)
{
	struct file_bytes findings;
	const char *entry;

	if (image->module_name || !image->table.count)
		return read(cx, image);
	entry = arena_printf(cx, "indexes/%s-%.8s-%s.tl%s%d", image->identity,
			     named_hazards_digest(cx), image->table.elf ? "elf" : "kallsyms", kind,
			     RULES_VERSION);
	findings = cache_map(cx, entry);
	if (findings.data)
		return findings;
	findings = read(cx, image);
	cache_store(cx, entry, findings.data, findings.size);
	return findings;
}
