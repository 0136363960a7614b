// SPDX-License-Identifier: GPL-2.0-or-later
/* What the runtime and the stager read: sites, limits, literals and the module's description. */
#include "translator/emit/emitter.h"
#include "translator/kernel.h"
#include "translator/options.h"

#define DEFAULT_PROBE_ACTIONS 1000

/* A million rows, a few actions each. Where that takes under the grace time, more are allowed. */
#define DEFAULT_THREAD_ACTIONS 4000000
#define DEFAULT_THREAD_GRACE_NS 2000000000

/* As in SystemTap, when only MAXACTION is given. */
#define THREAD_ACTIONS_PER_PROBE_ACTION 10

struct placed_site {
	const struct probe *probe;
	const struct site *site;
	size_t position;
};

typedef VECTOR(struct placed_site) placed_list;

static int compare_sites(const void *left, const void *right)
{
	const struct placed_site *a = left, *b = right;

	if (a->site->order != b->site->order)
		return COMPARE(a->site->order, b->site->order);
	return COMPARE(a->position, b->position);
}

static placed_list sites_of(struct emitter *emitter, const char *provider)
{
	placed_list sites = { 0 };

	for (size_t i = 0; i < emitter->program->probes.count; i++) {
		const struct probe *probe = &emitter->program->probes.items[i];

		for (size_t j = 0;
		     streq(probe->provider->runtime_name, provider) && j < probe->sites.count; j++)
			PUSH(emitter->cx, sites,
			     ((struct placed_site){ probe, &probe->sites.items[j], sites.count }));
	}
	SORT(sites, compare_sites);
	return sites;
}

static void emit_group(struct emitter *emitter, const char *provider)
{
	placed_list sites = sites_of(emitter, provider);

	emit_open(emitter, "static const struct tl_site %s_sites[] =", provider);
	FOR_EACH(placed, sites) {
		const struct site *site = placed.site;
		const struct routine *handler = placed.probe->handler;
		const char *name = literal_position(emitter, site->name);

		emit_line(emitter, "{ %s, %s, %u, %#x, %zu, { %s }, { %s } },",
			  routine_name(emitter, handler), c_number(emitter, site->address),
			  site->object, site->flags | (handler->is_threaded ? TL_SITE_THREADED : 0),
			  placed.probe->point, name, literal_position(emitter, site->detail));
	}
	emit_close(emitter);
}

/* An optional point has one refusal more to spare than it has sites. */
static void emit_points(struct emitter *emitter)
{
	const struct program *program = emitter->program;
	size_t *sites = NEW_ARRAY(emitter->cx, size_t, program->point_is_optional.count);

	FOR_EACH(probe, program->probes)
		sites[probe.point] += probe.sites.count;
	emit_open(emitter, "static struct tl_point points[] =");
	FOR_EACH(is_optional, program->point_is_optional)
		emit_line(emitter, "{ %zu },", sites[is_optional_index] + is_optional);
	emit_close(emitter);
}

void emit_sites(struct emitter *emitter)
{
	struct string_set providers = { 0 };

	FOR_EACH(probe, emitter->program->probes)
		string_set_add(emitter->cx, &providers, probe.provider->runtime_name);
	FOR_EACH(provider, providers.strings)
		emit_group(emitter, provider);
	emit_open(emitter, "static const struct tl_site_group groups[] =");
	FOR_EACH(provider, providers.strings)
		emit_line(emitter, "{ &%s, %s_sites, TL_COUNT(%s_sites) },", provider, provider,
			  provider);
	emit_close(emitter);
	emit_points(emitter);
}

static void emit_literals(struct emitter *emitter)
{
	static const char nuls[] = "\\0\\0\\0\\0\\0\\0\\0\\0";

	emit_line(emitter, "const char tl_literals[] __attribute__((__aligned__(8))) =");
	FOR_EACH(text, emitter->literals.strings)
		emit_line(emitter, "\t%s \"%.*s\"", c_string(emitter, text),
			  2 * (int)(tl_padded_length(strlen(text)) - strlen(text)), nuls);
	emit_line(emitter, ";\n");
}

static void emit_entry(struct emitter *emitter, const char *key, const char *value)
{
	if (value)
		emit_line(emitter, "\t\"%s=\" %s \"\\0\"", key, c_string(emitter, value));
}

static void emit_info(struct emitter *emitter)
{
	struct compilation *cx = emitter->cx;
	const struct provider_state *providers = &emitter->program->providers;

	emit_line(emitter, "static const char info[] __attribute__((__used__, "
			   "__section__(TL_INFO_SECTION))) =");
	emit_entry(emitter, TL_INFO_ABI, arena_printf(cx, "%d", TL_ABI_VERSION));
	emit_entry(emitter, TL_INFO_RELEASE, cx->kernel->release);
	emit_entry(emitter, TL_INFO_VERSION, kernel_build_version(cx, cx->kernel));
	emit_entry(emitter, TL_INFO_BUILD_ID, providers->kernel_build_id);
	FOR_EACH(program, providers->programs.strings)
		emit_entry(emitter, TL_INFO_PROGRAM, program);
	FOR_EACH(format, emitter->formats.strings)
		emit_entry(emitter, TL_INFO_FORMAT, format);
	FOR_EACH(place, emitter->places.strings)
		emit_entry(emitter, TL_INFO_PLACE, place);
	emit_line(emitter, ";");
}

static void emit_limits(struct emitter *emitter)
{
	const struct limits *limits = &emitter->cx->options->limits;
	int64_t thread_actions = limits->thread_actions ?
					 limits->thread_actions :
					 limits->actions * THREAD_ACTIONS_PER_PROBE_ACTION;

	emit_line(emitter, ".max_string = %zu, .max_nesting = %jd, .max_memory = %jd,",
		  max_string(emitter), (intmax_t)limits->nesting,
		  (intmax_t)limits->memory_kb * 1024);
	emit_line(emitter, ".probe_actions = %jd, .thread_actions = %jd, .thread_grace_ns = %d,",
		  (intmax_t)(limits->actions ? limits->actions : DEFAULT_PROBE_ACTIONS),
		  (intmax_t)(thread_actions ? thread_actions : DEFAULT_THREAD_ACTIONS),
		  thread_actions ? 0 : DEFAULT_THREAD_GRACE_NS);
}

static bool inserts_without_sleeping(const struct routine *routine, const struct variable *global)
{
	return global->key_count &&
	       routine->effects.globals[global->number].access & ~ACCESS_READ &&
	       (runs_at_hit(routine) || (routine->is_threaded && global->needs_lock));
}

/* The runtime sets memory aside only for what the probes can do. */
static void emit_needs(struct emitter *emitter)
{
	bool print = false, walk = false, insert = false;

	FOR_EACH(routine, emitter->program->routines) {
		print |= runs_at_hit(routine) && routine->effects.prints;
		walk |= runs_at_hit(routine) && routine->effects.lists_rows;
		FOR_EACH(global, emitter->program->globals)
			insert |= inserts_without_sleeping(routine, global);
	}
	emit_line(emitter, ".probes_print = %d, .probes_walk = %d, .probes_insert = %d,", print,
		  walk, insert);
}

void emit_tables(struct emitter *emitter, size_t frame_size)
{
	emit_literals(emitter);
	emit_open(emitter, "const struct tl_program tl_program =");
	emit_line(emitter, ".groups = groups, .group_count = TL_COUNT(groups), .points = points,");
	emit_line(emitter, ".globals = globals, .global_count = TL_COUNT(globals),");
	emit_line(emitter, ".master_shard = &master, .shard_size = sizeof(master),");
	emit_line(emitter,
		  ".literals_size = sizeof(tl_literals), .frame_size = %zu, .largest_record = %zu,",
		  frame_size, emitter->largest_record);
	emit_limits(emitter);
	emit_needs(emitter);
	emit_close(emitter);
	emit_info(emitter);
}
