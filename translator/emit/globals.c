// SPDX-License-Identifier: GPL-2.0-or-later
/* The storage of globals, their descriptions, and a search written for each array's keys. */
#include "runtime/kernel/maps/map.h"
#include "translator/emit/emitter.h"

const char *global_name(struct emitter *emitter, const struct variable *global)
{
	return c_name(emitter, 'g', global->number, global->name);
}

const char *global_storage(struct emitter *emitter, const struct variable *global, bool only_adds)
{
	const char *owner = only_adds ? "((struct shard *)c->shard)->" : "master.";

	return arena_printf(emitter->cx, "%s%s_data",
			    global->sharing == TL_SHARED_SHARDED ? owner : "",
			    global_name(emitter, global));
}

static size_t value_cells(const struct variable *global)
{
	if (global->type == TYPE_STAT)
		return first_bucket_cell(global) + global->histogram.buckets;
	return global->type == TYPE_STRING ? sizeof(struct tl_stored_string) / sizeof(s64) : 1;
}

static const char *storage_declaration(struct emitter *emitter, const struct variable *global)
{
	const char *type = global->key_count ? "struct tl_table" : c_type(global->type);
	size_t count = global->sharing == TL_SHARED_STRIPED ? TL_STRIPES : 1;

	if (!global->key_count && global->type == TYPE_STAT)
		count = value_cells(global);
	return arena_printf(emitter->cx, "%s %s_data[%zu]", type, global_name(emitter, global),
			    count);
}

static const char *initial_value(struct emitter *emitter, const struct variable *global)
{
	const struct expr *initial = global->global->initial;

	if (global->key_count)
		return "{}";
	if (global->type == TYPE_STRING)
		return arena_printf(emitter->cx, "{ TL_LITERAL_INITIALIZER(%s) }",
				    literal_position(emitter, initial ? initial->text : ""));
	return arena_printf(emitter->cx, "{ %s }",
			    c_number(emitter, initial ? initial->number : 0));
}

static void emit_shards(struct emitter *emitter)
{
	emit_open(emitter, "struct shard");
	FOR_EACH(global, emitter->program->globals) {
		if (global->sharing == TL_SHARED_SHARDED)
			emit_line(emitter, "%s;", storage_declaration(emitter, global));
	}
	emit_close(emitter);
	emit_open(emitter, "static struct shard master =");
	FOR_EACH(global, emitter->program->globals) {
		if (global->sharing == TL_SHARED_SHARDED)
			emit_line(emitter, ".%s_data = %s,", global_name(emitter, global),
				  initial_value(emitter, global));
	}
	emit_close(emitter);
}

static void emit_description(struct emitter *emitter, const struct variable *global)
{
	static const char *const types[] = {
		[TYPE_LONG] = "TL_LONG", [TYPE_STRING] = "TL_STRING", [TYPE_STAT] = "TL_STAT"
	};
	const char *name = global_name(emitter, global);
	unsigned int string_keys = 0;

	for (size_t i = 0; i < global->key_count; i++)
		string_keys |= (unsigned int)(global->key_types[i] == TYPE_STRING) << i;
	emit_open(emitter, "static const struct tl_global %s =", name);
	emit_line(emitter, ".name = %s, .storage = %s,", c_string(emitter, global->name),
		  global_storage(emitter, global, false));
	emit_line(emitter, ".type = %s, .value_cells = %zu, .has_squares = %d, .sharing = %d,",
		  types[global->type], value_cells(global), global->has_squares, global->sharing);
	if (!global->key_count && global->type == TYPE_STRING)
		emit_line(emitter, ".buffer = %s_buffer,", name);
	if (global->sharing == TL_SHARED_STRIPED && row_limit(emitter->cx, global))
		emit_line(emitter, ".row_count = &(struct tl_row_count){ 0 },");
	if (global->sharing == TL_SHARED_SHARDED)
		emit_line(emitter, ".shard_offset = offsetof(struct shard, %s_data),", name);
	if (global->sharing == TL_SHARED_SHARDED && global->key_count)
		emit_line(emitter, ".backlogs = (struct tl_table[2]){},");
	if (global->key_count)
		emit_line(emitter,
			  ".key_count = %zu, .string_keys = %#x, .row_limit = %jd, .has_size = %d, "
			  ".wraps = %d,",
			  global->key_count, string_keys, (intmax_t)row_limit(emitter->cx, global),
			  global->global->size != NULL, global->global->wraps);
	emit_close(emitter);
}

/* Pieces of C that mention each key in turn. */
struct key_texts {
	const char *parameters, *arguments, *values, *hash, *match;
	const char *stores; /* of numbers, into a row */
};

static struct key_texts describe_keys(struct emitter *emitter, const struct variable *array)
{
	struct compilation *cx = emitter->cx;
	struct key_texts texts = { .parameters = "",
				   .arguments = "",
				   .values = "",
				   .hash = "tl_hash_seed",
				   .match = "row->hash == hash",
				   .stores = "" };

	/* One number is as quick to compare as its hash. */
	if (array->key_count == 1 && array->key_types[0] == TYPE_LONG)
		texts.match = "true";
	for (size_t i = 0; i < array->key_count; i++) {
		enum type type = array->key_types[i];
		const char *key = arena_printf(cx, "k%zu", i);

		texts.parameters =
			arena_printf(cx, "%s, %s %s", texts.parameters, c_type(type), key);
		texts.arguments = arena_printf(cx, "%s, %s", texts.arguments, key);
		texts.values =
			arena_printf(cx, "%s %s,", texts.values, c_value(emitter, type, key));
		texts.hash = arena_printf(cx, "tl_hash_%s(%s, %s)",
					  type == TYPE_STRING ? "string" : "number", texts.hash,
					  key);
		texts.match = arena_printf(
			cx,
			type == TYPE_STRING ?
				"%s && tl_text_equals(tl_string_key(row, %zu).text, %s)" :
				"%s && row->cells[%zu] == %s",
			texts.match, i, key);
		if (type == TYPE_LONG)
			texts.stores =
				arena_printf(cx, "%srow->cells[%zu] = %s; ", texts.stores, i, key);
	}
	return texts;
}

static void emit_search(struct emitter *emitter, const struct variable *array)
{
	const char *name = global_name(emitter, array);
	struct key_texts keys = describe_keys(emitter, array);

	emit_open(emitter, "tl_inline struct tl_row *%s_search(struct tl_row *row, u32 hash%s)",
		  name, keys.parameters);
	emit_line(emitter, "while (row && tl_unlikely(!(%s))) row = row->next;", keys.match);
	emit_line(emitter, "return row;");
	emit_close(emitter);

	emit_open(emitter, "static inline struct tl_row *%s_find(struct tl_table *table%s)", name,
		  keys.parameters);
	emit_line(emitter, "u32 hash = %s;", keys.hash);
	emit_line(emitter, "return %s_search(*tl_bucket(&%s, table, hash), hash%s);", name, name,
		  keys.arguments);
	emit_close(emitter);

	emit_open(emitter,
		  "static inline struct tl_row *%s_obtain(struct tl_context *c, struct tl_table "
		  "*table%s)",
		  name, keys.parameters);
	emit_line(emitter, "u32 hash = %s;", keys.hash);
	emit_line(emitter, "struct tl_row **bucket = tl_bucket(&%s, table, hash);", name);
	emit_line(emitter, "struct tl_row *row = %s_search(*bucket, hash%s);", name,
		  keys.arguments);
	emit_line(emitter, "if (row) return row;");
	emit_line(emitter, "if (!tl_can_insert_plain(c, &%s, table))", name);
	emit_line(emitter, "\treturn %s(c, &%s, table, hash, (struct tl_value[]){%s });",
		  array->sharing == TL_SHARED_SHARDED ? "tl_shard_insert" : "tl_insert", name,
		  keys.values);
	emit_line(emitter, "row = tl_insert_plain(c, &%s, table, bucket, hash);", name);
	emit_line(emitter, "%sreturn row;", keys.stores);
	emit_close(emitter);
}

static void emit_global(struct emitter *emitter, const struct variable *global)
{
	const char *name = global_name(emitter, global);
	const struct tl_histogram *shape = &global->histogram;

	if (global->sharing != TL_SHARED_SHARDED)
		emit_line(emitter, "static %s = %s;", storage_declaration(emitter, global),
			  initial_value(emitter, global));
	if (!global->key_count && global->type == TYPE_STRING)
		emit_line(emitter, "static char %s_buffer[%zu] __attribute__((__aligned__(8)));",
			  name, TL_STRING_BYTES(max_string(emitter)));
	if (!global->key_count && global->needs_lock)
		emit_line(emitter, "static struct tl_lock %s_lock;", name);
	if (shape->buckets)
		emit_line(emitter,
			  "static const struct tl_histogram %s_shape = { %s, %s, %u, %u, %d };",
			  name, c_number(emitter, shape->low), c_number(emitter, shape->step),
			  shape->buckets, shape->width, shape->elision);
	emit_description(emitter, global);
	if (global->key_count)
		emit_search(emitter, global);
}

void emit_globals(struct emitter *emitter)
{
	emit_shards(emitter);
	FOR_EACH(global, emitter->program->globals)
		emit_global(emitter, global);
	emit_open(emitter, "static const struct tl_global *const globals[] =");
	FOR_EACH(global, emitter->program->globals)
		emit_line(emitter, "&%s,", global_name(emitter, global));
	emit_close(emitter);
}
