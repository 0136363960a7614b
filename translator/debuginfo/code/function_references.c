// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * See function_references.h. Nothing is decoded: an opcode, and then exactly the distance to a
 * function's start, do not come together by chance.
 */
#include "translator/debuginfo/code/function_references.h"

#include "common/code/listing.h"
#include "translator/debuginfo/code/references.h"
#include "translator/debuginfo/types/ctype.h"

#define CALL_OPCODE 0xe8
#define JUMP_OPCODE 0xe9
#define SHORT_JUMP_REACH 130

struct scanner {
	struct compilation *cx;
	struct image *image;
	const struct code_file *code;
	struct dictionary *lists; /* by the address of each local function */
};

static void add_reference(const struct scanner *scanner, uint64_t target,
			  struct function_reference reference)
{
	function_reference_list *list = dictionary_get_number(scanner->lists, target);

	if (list)
		PUSH(scanner->cx, *list, reference);
}

/* Of the instruction whose distance of four bytes would start at @operand; or -1. */
static int kind_before(const uint8_t *operand)
{
	if (operand[-1] == CALL_OPCODE)
		return REFERENCE_CALL;
	if (operand[-1] == JUMP_OPCODE || (operand[-2] == 0x0f && (operand[-1] & 0xf0) == 0x80))
		return REFERENCE_JUMP;
	/* An lea from rip. */
	return operand[-2] == 0x8d && (operand[-1] & 0xc7) == 0x05 ? REFERENCE_ADDRESS : -1;
}

/* A module has zeros where it is to be relocated, and fixed code may hold a whole address. */
static void scan_code(const struct scanner *scanner, const GElf_Shdr *section)
{
	bool has_addresses = scanner->code->is_fixed && !scanner->image->is_kernel;
	size_t size = 0;
	const uint8_t *code = code_at(scanner->code, section->sh_addr, &size);
	int32_t operand;

	size = code ? MIN(size, section->sh_size) : 0;
	for (size_t at = 2; at + sizeof(operand) <= size; at++) {
		uint64_t end = section->sh_addr + at + sizeof(operand);
		int kind = kind_before(code + at);

		memcpy(&operand, code + at, sizeof(operand));
		if (kind >= 0 && (operand || !scanner->image->module_name))
			add_reference(scanner, end + (uint64_t)operand,
				      (struct function_reference){ kind, end });
		else if (has_addresses && (uint32_t)operand - section->sh_addr < size)
			add_reference(scanner, (uint32_t)operand,
				      (struct function_reference){ REFERENCE_ADDRESS });
	}
}

static void scan_words(const struct scanner *scanner, Elf_Scn *section)
{
	const Elf_Data *data = elf_rawdata(section, NULL);
	uint64_t word;

	for (size_t at = 0; data && data->d_buf && at + sizeof(word) <= data->d_size;
	     at += sizeof(word)) {
		memcpy(&word, (const char *)data->d_buf + at, sizeof(word));
		add_reference(scanner, word, (struct function_reference){ REFERENCE_ADDRESS });
	}
}

static void scan_relocations(const struct scanner *scanner)
{
	reference_list relocated = list_relocated_references(scanner->cx, scanner->image);

	FOR_EACH(each, relocated) {
		uint8_t before[2] = { 0 };
		int kind;

		image_read(scanner->image, each.from - sizeof(before), before, sizeof(before));
		kind = each.is_branch ? kind_before(before + sizeof(before)) : -1;
		add_reference(scanner, each.to,
			      (struct function_reference){ kind < 0 ? REFERENCE_ADDRESS : kind,
							   each.from + sizeof(int32_t) });
	}
}

static void scan_image(const struct scanner *scanner)
{
	symbol_list symbols = image_symbols(scanner->cx, scanner->image);
	GElf_Shdr header;

	FOR_EACH(symbol, symbols) {
		if (symbol.is_function && !symbol.is_global)
			dictionary_put_number(scanner->cx, scanner->lists, symbol.address,
					      NEW(scanner->cx, function_reference_list));
	}
	for (Elf_Scn *section = NULL; (section = elf_nextscn(scanner->code->elf, section));) {
		if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_ALLOC))
			continue;
		/* In a file that can move, a pointer is a relocation's addend, or is relocated. */
		if (header.sh_flags & SHF_EXECINSTR)
			scan_code(scanner, &header);
		else if (!scanner->image->is_kernel &&
			 (scanner->code->is_fixed || header.sh_type == SHT_RELA ||
			  header.sh_flags & SHF_WRITE))
			scan_words(scanner, section);
	}
	scan_relocations(scanner);
}

/* A distance of one byte does come by chance, so the functions within its reach are decoded. */
static void add_short_jumps(const struct scanner *scanner, const struct symbol *function,
			    function_reference_list *references)
{
	for (uint64_t at = function->address - SHORT_JUMP_REACH;
	     at < function->address + SHORT_JUMP_REACH; at++) {
		const struct symbol *neighbour =
			function_symbol_at(scanner->cx, scanner->image, at);
		struct instruction each;

		if (!neighbour)
			continue;
		for (uint64_t next = neighbour->address;
		     neighbour->address != function->address &&
		     next < neighbour->address + neighbour->size &&
		     decode_instruction(scanner->code, next, &each);
		     next = each.end) {
			if (each.target == function->address && each.end - each.address == 2)
				PUSH(scanner->cx, *references,
				     ((struct function_reference){ REFERENCE_JUMP, each.end }));
		}
		at = MAX(at, neighbour->address + neighbour->size - 1);
	}
}

function_reference_list references_to_function(struct compilation *cx, struct image *image,
					       const struct symbol *function)
{
	struct image_types *types = image_types(cx, image);
	struct scanner scanner = { cx, image, image_code(cx, image), types->function_references };
	const function_reference_list *known;
	function_reference_list references = { 0 };

	if (!scanner.lists) {
		scanner.lists = types->function_references = NEW(cx, struct dictionary);
		scan_image(&scanner);
	}
	known = dictionary_get_number(scanner.lists, function->address);
	for (size_t i = 0; known && i < known->count; i++)
		PUSH(cx, references, known->items[i]);
	add_short_jumps(&scanner, function, &references);
	return references;
}
