// SPDX-License-Identifier: GPL-2.0-or-later
/* The tables that lead from each site to its handler, its probe and its written point. */
#include <inttypes.h>

#include "common/demangle.h"
#include "translator/emit/emitter.h"

struct placed_site {
	size_t probe_number;
	const struct site *site;
	size_t name_number, position; /* the first counts distinct names */
};

typedef VECTOR(struct placed_site) placed_list;

static int compare_sites(const void *left, const void *right)
{
	const struct placed_site *a = left, *b = right;

	if (a->site->order != b->site->order)
		return COMPARE(a->site->order, b->site->order);
	if (a->name_number != b->name_number)
		return COMPARE(a->name_number, b->name_number);
	return COMPARE(a->position, b->position);
}

/* As in SystemTap, the handlers of one point run together, in the place of the first. */
static placed_list sites_of(struct emitter *emitter, const char *provider, struct string_set *names)
{
	struct compilation *cx = emitter->cx;
	placed_list sites = { 0 };

	FOR_EACH(probe, emitter->program->probes) {
		for (size_t i = 0;
		     streq(probe.provider->runtime_name, provider) && i < probe.sites.count; i++) {
			const struct site *site = &probe.sites.items[i];
			const char *name = *probe.condition ? arena_printf(cx, "%s%s", site->name,
									   probe.condition) :
							      site->name;

			PUSH(cx, sites,
			     ((struct placed_site){ probe_index, site,
						    string_set_add(cx, names, name),
						    sites.count }));
		}
	}
	SORT(sites, compare_sites);
	return sites;
}

/* The display of unread globals is no part of the script's own end probe. */
static unsigned int flags_of(const struct program *program, const struct placed_site *placed,
			     const struct routine *handler, const struct placed_site *previous)
{
	bool is_joined = previous && previous->name_number == placed->name_number &&
			 !handler->subject;
	bool uses_registers = handler->effects.uses_registers ||
			      (handler->at_entry && handler->at_entry->effects.uses_registers);
	/* If one may sleep for a page, any other may have to sleep for its locks. */
	bool may_sleep = placed->site->flags & TL_SITE_IN_PROGRAM && program->may_need_pages;

	return placed->site->flags | (placed->site->doubt ? TL_SITE_INEXACT : 0) |
	       (may_sleep ? TL_SITE_MAY_SLEEP : 0) |
	       (handler->timing != RUNS_AT_HIT ? TL_SITE_TASKLESS : 0) |
	       (handler->is_threaded ? TL_SITE_THREADED : 0) |
	       (uses_registers ? TL_SITE_USES_REGISTERS : 0) | (is_joined ? TL_SITE_JOINED : 0);
}

/* Returns where they are in tl_site_data. Many sites have the same. */
static size_t add_traits(struct emitter *emitter, const struct site *site)
{
	struct compilation *cx = emitter->cx;
	const char *code = "";
	size_t number;

	FOR_EACH(trait, site->traits)
		code = arena_printf(cx, trait.text ? "%sTL_STRING_FIELD(%s), " : "%s%s, ", code,
				    trait.text ? whole_literal_position(emitter, trait.text) :
						 c_number(emitter, trait.number));
	number = string_set_add(cx, &emitter->traits, code);
	if (number == emitter->trait_offsets.count) {
		PUSH(cx, emitter->trait_offsets, emitter->trait_count);
		emitter->trait_count += site->traits.count;
	}
	return emitter->trait_offsets.items[number];
}

static void emit_traits(struct emitter *emitter)
{
	emit_open(emitter, "const s64 tl_site_data[] =");
	FOR_EACH(code, emitter->traits.strings)
		emit_line(emitter, "%s", code);
	emit_line(emitter, "0");
	emit_close(emitter);
}

static void emit_objects(struct emitter *emitter)
{
	const struct provider_state *state = &emitter->program->providers;

	emit_open(emitter, "static const struct tl_object objects[] =");
	FOR_EACH(object, state->objects)
		emit_line(emitter, "{ %s, %s, %s, %d },", c_string(emitter, object.module),
			  c_string(emitter, object.anchor), c_string(emitter, object.build_id),
			  object.is_init);
	emit_close(emitter);
	emit_open(emitter, "static const struct tl_kernel_symbol symbols[] =");
	FOR_EACH(symbol, state->symbols)
		emit_line(emitter, "{ %u, %s },", symbol.object, c_number(emitter, symbol.offset));
	emit_close(emitter);
	emit_line(emitter, "static unsigned long object_bases[%zu];\n",
		  TL_FIRST_MODULE_OBJECT + state->objects.count);
}

/* Empty unless it is read, since C++ makes them long. */
static const char *signature_of(struct compilation *cx, const struct routine *handler,
				const struct site *site)
{
	if (!handler->effects.reads_signature &&
	    !(handler->at_entry && handler->at_entry->effects.reads_signature))
		return "";
	if (!site->linkage || !*site->linkage)
		return site->flags & TL_SITE_IN_CODE ? site->detail : "";
	return is_mangled(site->linkage) ?
		       arena_adopt(cx, demangled(site->linkage)) ?: site->detail :
		       site->linkage;
}

_Static_assert(sizeof(struct tl_site) == 2 * sizeof(s64) + 12 * sizeof(u32),
	       "emit_group() lists the members of a site");

/* In assembly, which builds in a sixth of the time that as many initialisers take. */
static void emit_group(struct emitter *emitter, const char *provider)
{
	struct string_set names = { 0 };
	placed_list sites = sites_of(emitter, provider, &names);

	emit_line(emitter, "extern const struct tl_provider %s;", provider);
	emit_line(emitter, "extern struct tl_site %s_sites[%zu];", provider, sites.count);
	emit_line(emitter, "__asm__(TL_SITES_START(%s_sites)", provider);
	FOR_EACH(placed, sites) {
		const struct probe *probe = &emitter->program->probes.items[placed.probe_number];
		const struct routine *handler = probe->handler;
		const struct site *site = placed.site;
		const char *name =
			literal_position(emitter, names.strings.items[placed.name_number]);
		const char *detail = literal_position(emitter, site->detail);
		const char *signature =
			literal_position(emitter, signature_of(emitter->cx, handler, site));
		size_t lists =
			probe->lists ?
				add_site_recipes(emitter, probe->lists[site - probe->sites.items]) :
				0;

		emit_line(emitter,
			  "\t\".quad 0, %" PRId64
			  "; .long %u, %#x, %zu, %s, %s, %s, %zu, %zu, 0\\n\"",
			  site->address, site->object,
			  flags_of(emitter->program, &placed, handler,
				   placed_index ? &sites.items[placed_index - 1] : NULL),
			  placed.probe_number, name, detail, signature, lists,
			  add_traits(emitter, site));
	}
	emit_line(emitter, "\tTL_SITES_END);\n");
}

static void emit_probes(struct emitter *emitter)
{
	emit_open(emitter, "static const struct tl_probe probes[] =");
	FOR_EACH(probe, emitter->program->probes) {
		const struct routine *entry = probe.handler->at_entry;
		bool saves = entry && entry->saved_bytes;
		bool reads_alias = probe.handler->effects.reads_alias ||
				   (saves && entry->effects.reads_alias);

		emit_line(emitter, "{ %s, %zu, %u, { %s }, %s, %zu },",
			  routine_name(emitter, probe.handler), probe.point, probe.handler->gate,
			  literal_position(emitter, probe.alias && reads_alias ? probe.alias : ""),
			  saves ? routine_name(emitter, entry) : "NULL",
			  saves ? entry->saved_bytes : 0);
	}
	emit_close(emitter);
}

/* An optional point has one refusal more to spare than it has sites. */
static void emit_points(struct emitter *emitter)
{
	const struct program *program = emitter->program;
	size_t *sites = NEW_ARRAY(emitter->cx, size_t, program->points.count);

	FOR_EACH(probe, program->probes)
		sites[probe.point] += probe.sites.count;
	emit_open(emitter, "static struct tl_point points[] =");
	FOR_EACH(point, program->points)
		emit_line(emitter, "{ %zu },", sites[point_index] + point.is_optional);
	emit_close(emitter);
}

void emit_sites(struct emitter *emitter)
{
	struct string_set families = { 0 };

	FOR_EACH(probe, emitter->program->probes)
		string_set_add(emitter->cx, &families, probe.provider->runtime_name);
	FOR_EACH(provider, families.strings)
		emit_group(emitter, provider);
	emit_open(emitter, "static const struct tl_site_group groups[] =");
	FOR_EACH(provider, families.strings)
		emit_line(emitter, "{ &%s, %s_sites, TL_COUNT(%s_sites) },", provider, provider,
			  provider);
	emit_close(emitter);
	emit_probes(emitter);
	emit_points(emitter);
	emit_traits(emitter);
	emit_objects(emitter);
	emit_recipes(emitter);
}
