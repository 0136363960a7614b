// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A stripped kernel has no symbol that leads to its kallsyms tables, so they are found by their
 * shape. scripts/kallsyms.c in the kernel writes them, each aligned, in this order:
 *
 *   [offsets, base]  count  names  markers  [sequence]  tokens  token index  [offsets, base]
 *
 * The offsets came first until Linux 6.4. A name is a length and that many token numbers, and its
 * first character is its type, as nm gives it. A marker says where every 256th name starts.
 */
#include "translator/debuginfo/elf/kallsyms.h"

#include <ctype.h>
#include <sys/param.h>

#include "common/file.h"

#define TOKEN_COUNT 256
#define NAMES_PER_MARKER 256
#define FEWEST_SYMBOLS 1000
#define LONGEST_NAME 1024

struct tables {
	const uint8_t *bytes; /* of .rodata; the rest are offsets in them */
	size_t size;
	uint64_t address;
	size_t alignment;
	size_t tokens, token_index, count_place, names;
	uint32_t count;
};

enum encoding {
	BELOW_BASE, /* negative offsets count up from the base; the others are per-CPU addresses */
	ABOVE_BASE,
	FROM_ITSELF,
	ENCODING_COUNT,
};

/* 0 outside the section. */
static uint64_t number_at(const struct tables *tables, size_t offset, size_t size)
{
	uint64_t number = 0;

	if (offset < tables->size && size <= tables->size - offset)
		memcpy(&number, tables->bytes + offset, size);
	return number;
}

static size_t token_offset(const struct tables *tables, size_t index, size_t token)
{
	return number_at(tables, index + token * sizeof(uint16_t), sizeof(uint16_t));
}

/* A character that any name has is its own token, so the digits are side by side. */
static bool find_tokens(struct tables *tables)
{
	static const char digits[] = { '0', 0, '1', 0, '2', 0, '3', 0, '4', 0,
				       '5', 0, '6', 0, '7', 0, '8', 0, '9', 0 };
	const uint8_t *end = tables->bytes + tables->size;

	for (const uint8_t *zero = tables->bytes;
	     (zero = memmem(zero, (size_t)(end - zero), digits, sizeof(digits))); zero++) {
		size_t start = (size_t)(zero - tables->bytes), next = start, index;

		for (int token = '0'; token < TOKEN_COUNT && next < tables->size; token++)
			next += strnlen((const char *)tables->bytes + next, tables->size - next) +
				1;
		index = roundup(next, tables->alignment);
		if (!token_offset(tables, index, 0) && token_offset(tables, index, '0') <= start &&
		    token_offset(tables, index, '9') == token_offset(tables, index, '0') + 18) {
			tables->tokens = start - token_offset(tables, index, '0');
			tables->token_index = index;
			return true;
		}
	}
	return false;
}

/* Moves *@offset to the name's tokens. */
static size_t name_length(const struct tables *tables, size_t *offset)
{
	size_t length = number_at(tables, (*offset)++, 1);

	return length & 0x80 ? (length & 0x7f) | number_at(tables, (*offset)++, 1) << 7 : length;
}

static bool names_fit_markers(const struct tables *tables)
{
	size_t next = tables->names, last_marked = 0, markers;

	for (uint32_t i = 0; i < tables->count; i++) {
		size_t length;

		if (i % NAMES_PER_MARKER == 0)
			last_marked = next - tables->names;
		length = name_length(tables, &next);
		next += length;
		if (!length || next >= tables->tokens)
			return false;
	}
	markers = roundup(next, tables->alignment);
	return !number_at(tables, markers, sizeof(uint32_t)) &&
	       number_at(tables,
			 markers + (tables->count - 1) / NAMES_PER_MARKER * sizeof(uint32_t),
			 sizeof(uint32_t)) == last_marked;
}

static bool find_names(struct tables *tables)
{
	for (size_t place = tables->tokens; place >= tables->alignment;) {
		place -= tables->alignment;
		tables->count_place = place;
		tables->count = (uint32_t)number_at(tables, place, sizeof(uint32_t));
		tables->names = place + tables->alignment;
		if (tables->count >= FEWEST_SYMBOLS &&
		    tables->count < (tables->tokens - place) / 2 && names_fit_markers(tables))
			return true;
	}
	return false;
}

static struct symbol symbol_of_type(char type, const char *name, uint64_t address)
{
	return (struct symbol){ .name = name,
				.address = address,
				.is_function = strchr("tTwW", type),
				.is_global = isupper((unsigned char)type) };
}

static symbol_list expand_names(struct compilation *cx, const struct tables *tables)
{
	symbol_list symbols = { NEW_ARRAY(cx, struct symbol, tables->count), tables->count,
				tables->count };
	size_t next = tables->names;

	for (uint32_t i = 0; i < tables->count; i++) {
		char name[LONGEST_NAME] = "?";
		size_t used = 0;

		for (size_t left = name_length(tables, &next); left; left--) {
			size_t token = tables->tokens + token_offset(tables, tables->token_index,
								     tables->bytes[next++]);

			while (token < tables->token_index && tables->bytes[token] &&
			       used < sizeof(name))
				name[used++] = (char)tables->bytes[token++];
		}
		symbols.items[i] =
			symbol_of_type(name[0], arena_copy(cx, name + 1, used ? used - 1 : 0), 0);
	}
	return symbols;
}

static void set_addresses(const struct tables *tables, size_t offsets, enum encoding encoding,
			  symbol_list symbols)
{
	size_t base_place = roundup(offsets + tables->count * sizeof(int32_t), tables->alignment);
	uint64_t base = number_at(tables, base_place, sizeof(base));

	for (size_t i = 0; i < symbols.count; i++) {
		size_t place = offsets + i * sizeof(int32_t);
		int64_t offset = (int32_t)number_at(tables, place, sizeof(int32_t));

		if (encoding == FROM_ITSELF)
			symbols.items[i].address = tables->address + place + (uint64_t)offset;
		else if (encoding == ABOVE_BASE)
			symbols.items[i].address = base + (uint32_t)offset;
		else
			symbols.items[i].address = (uint64_t)offset;
		if (encoding == BELOW_BASE && offset < 0)
			symbols.items[i].address = base - 1 - (uint64_t)offset;
	}
}

static uint64_t address_in(symbol_list symbols, const char *name)
{
	FOR_EACH(symbol, symbols) {
		if (streq(symbol.name, name))
			return symbol.address;
	}
	return 0;
}

static bool marks_section(struct image *image, symbol_list symbols, const char *name,
			  const char *section)
{
	GElf_Shdr header;

	return image_section(image, section, &header) &&
	       header.sh_addr == address_in(symbols, name);
}

/*
 * Nothing says where the offsets are or what they mean, but the sections tell which way is right.
 */
static bool find_addresses(struct image *image, const struct tables *tables, symbol_list symbols)
{
	const size_t places[] = {
		tables->token_index + TOKEN_COUNT * sizeof(uint16_t),
		tables->count_place - sizeof(uint64_t) -
			roundup(tables->count * sizeof(int32_t), tables->alignment),
	};

	for (size_t i = 0; i < ARRAY_SIZE(places) * ENCODING_COUNT; i++) {
		set_addresses(tables, places[i / ENCODING_COUNT], i % ENCODING_COUNT, symbols);
		if (marks_section(image, symbols, "_stext", ".text") &&
		    marks_section(image, symbols, "_sinittext", ".init.text"))
			return true;
	}
	return false;
}

/*
 * The linker's marks at the ends of sections have the type of code. Those of tables come after the
 * text, in which functions such as __start_tty have names of the same form.
 */
static bool is_boundary(const char *name, bool is_past_text)
{
	if (starts_with(name, "__start_") || starts_with(name, "__stop_") ||
	    starts_with(name, "__end_"))
		return is_past_text;
	return name[0] == '_' &&
	       (ends_with(name, "text_start") || ends_with(name, "text_end") ||
		strstr(name, "_thunk_") || (name[1] != '_' && ends_with(name, "text")));
}

/*
 * The symbols are in order of address, and each is taken to reach the next. Where .data is marked
 * executable, as in Linux 7.3, its variables have the type of code.
 */
static symbol_list with_sizes(symbol_list symbols)
{
	uint64_t data_start = address_in(symbols, "_sdata");
	uint64_t data_end = address_in(symbols, "_edata");
	uint64_t text_end = address_in(symbols, "_etext");

	for (size_t i = symbols.count; i-- > 0;) {
		struct symbol *symbol = &symbols.items[i];

		if (i + 1 < symbols.count)
			symbol->size = symbol[1].address == symbol->address ?
					       symbol[1].size :
					       symbol[1].address - symbol->address;
		symbol->is_function = symbol->is_function &&
				      !is_boundary(symbol->name, symbol->address >= text_end) &&
				      (symbol->address < data_start || symbol->address > data_end);
	}
	return symbols;
}

symbol_list kallsyms_in_image(struct compilation *cx, struct image *image)
{
	GElf_Shdr header;
	Elf_Data *data = elf_rawdata(image_section(image, ".rodata", &header), NULL);

	for (size_t alignment = 8; data && data->d_buf && alignment >= 4; alignment /= 2) {
		struct tables tables = { .bytes = data->d_buf,
					 .size = data->d_size,
					 .address = header.sh_addr,
					 .alignment = alignment };
		symbol_list symbols;

		if (!find_tokens(&tables) || !find_names(&tables))
			continue;
		symbols = expand_names(cx, &tables);
		if (find_addresses(image, &tables, symbols))
			return with_sizes(symbols);
	}
	return (symbol_list){ 0 };
}

/* "ADDRESS TYPE NAME", and for a module's symbol, a tab and its name. */
symbol_list kallsyms_of_running_kernel(struct compilation *cx)
{
	char *rest = arena_adopt(cx, read_file("/proc/kallsyms", NULL));
	symbol_list symbols = { 0 };

	while (rest) {
		char *line = strsep(&rest, "\n");
		uint64_t address = strtoull(line, &line, 16);

		if (strlen(line) > strlen(" T ") && !strchr(line, '\t'))
			PUSH(cx, symbols, symbol_of_type(line[1], line + strlen(" T "), address));
	}
	return symbols.count && symbols.items[symbols.count - 1].address ? with_sizes(symbols) :
									   (symbol_list){ 0 };
}
