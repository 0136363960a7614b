// SPDX-License-Identifier: GPL-2.0-or-later
/* Hash tables in a compilation's arena, over libiberty's. compilation.h declares them. */
#include "translator/base/compilation.h"

#include <libiberty/hashtab.h>
#include <xxhash.h>

struct entry {
	const void *key;
	uint32_t size;
	hashval_t hash;
	void *value;
};

static hashval_t hash_entry(const void *entry)
{
	return ((const struct entry *)entry)->hash;
}

static int entries_equal(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return a->hash == b->hash && a->size == b->size &&
	       (!a->size || !memcmp(a->key, b->key, a->size));
}

static void delete_table(void *table)
{
	htab_delete(table);
}

static struct entry entry_for(const void *key, size_t size)
{
	return (struct entry){ .key = key,
			       .size = (uint32_t)size,
			       .hash = (hashval_t)XXH3_64bits(key, size) };
}

static void *get(const struct dictionary *dictionary, const void *key, size_t size)
{
	const struct entry *entry;
	struct entry wanted;

	if (!dictionary->table)
		return NULL;
	wanted = entry_for(key, size);
	entry = htab_find(dictionary->table, &wanted);
	return entry ? entry->value : NULL;
}

static void put(struct compilation *cx, struct dictionary *dictionary, const void *key, size_t size,
		void *value)
{
	struct entry *entry = NEW(cx, struct entry);

	if (!dictionary->table) {
		dictionary->table =
			htab_create_alloc(0, hash_entry, entries_equal, NULL, xcalloc, free);
		compilation_defer(cx, delete_table, dictionary->table);
	}
	*entry = entry_for(key, size);
	entry->value = value;
	*htab_find_slot(dictionary->table, entry, INSERT) = entry;
}

void *dictionary_get(const struct dictionary *dictionary, const char *key)
{
	return get(dictionary, key, strlen(key));
}

void dictionary_put(struct compilation *cx, struct dictionary *dictionary, const char *key,
		    void *value)
{
	put(cx, dictionary, key, strlen(key), value);
}

void key_add(struct compilation *cx, word_key *key, uint64_t word)
{
	PUSH(cx, *key, word);
}

/* The length comes first, so that no text can be mistaken for the words after a shorter one. */
void key_add_text(struct compilation *cx, word_key *key, const char *text)
{
	size_t length = strlen(text);

	key_add(cx, key, length);
	for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
		uint64_t word = 0;

		memcpy(&word, text + at, MIN(sizeof(word), length - at));
		key_add(cx, key, word);
	}
}

void *dictionary_get_key(const struct dictionary *dictionary, word_key key)
{
	return get(dictionary, key.items, key.count * sizeof(*key.items));
}

void dictionary_put_key(struct compilation *cx, struct dictionary *dictionary, word_key key,
			void *value)
{
	uint64_t *copy = NEW_ARRAY(cx, uint64_t, key.count);

	FOR_EACH(word, key)
		copy[word_index] = word;
	put(cx, dictionary, copy, key.count * sizeof(*copy), value);
}

void *dictionary_get_number(const struct dictionary *dictionary, uint64_t number)
{
	return dictionary_get_key(dictionary, KEY(number));
}

void dictionary_put_number(struct compilation *cx, struct dictionary *dictionary, uint64_t number,
			   void *value)
{
	dictionary_put_key(cx, dictionary, KEY(number), value);
}

void *dictionary_get_at(const struct dictionary *dictionary, const void *address)
{
	return dictionary_get_number(dictionary, (uintptr_t)address);
}

void dictionary_put_at(struct compilation *cx, struct dictionary *dictionary, const void *address,
		       void *value)
{
	dictionary_put_number(cx, dictionary, (uintptr_t)address, value);
}

size_t string_set_add(struct compilation *cx, struct string_set *set, const char *text)
{
	size_t *number = dictionary_get(&set->numbers, text);

	if (!number) {
		number = NEW(cx, size_t);
		*number = set->strings.count;
		text = arena_copy(cx, text, strlen(text));
		PUSH(cx, set->strings, text);
		dictionary_put(cx, &set->numbers, text, number);
	}
	return *number;
}
