// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A linker that drops a function leaves its sequence of rows at address 0, from where a long one
 * reaches into live code. libdw merges all sequences by address and cannot tell which a row was in,
 * so for such a unit we run the line program again (DWARF 5, section 6.2).
 */
#include "common/elf/line_rows.h"

#include <dwarf.h>

#include "common/elf/code_file.h"
#include "runtime/shared/search.h"

struct line_machine {
	const uint8_t *at, *end;
	uint8_t instruction_size; /* the unit in which addresses advance */
	uint8_t line_range, opcode_base;
	int8_t line_base;
	const uint8_t *operand_counts; /* of the standard opcodes, from 1 on */

	struct line_row row;
	bool is_dropped;
	struct line_row *live;
	size_t live_count;
};

static void skip_bytes(struct line_machine *machine, uint64_t count)
{
	machine->at += MIN(count, (uint64_t)(machine->end - machine->at));
}

/* What lies past the end reads as 0. */
static uint64_t take_fixed(struct line_machine *machine, size_t size)
{
	uint64_t number = 0;

	memcpy(&number, machine->at, MIN(size, (size_t)(machine->end - machine->at)));
	skip_bytes(machine, size);
	return number;
}

static uint64_t take_leb128(struct line_machine *machine, bool is_signed)
{
	uint64_t number = 0, byte;
	unsigned int shift = 0;

	do {
		byte = take_fixed(machine, 1);
		number |= (byte & 0x7f) << shift;
		shift += 7;
	} while ((byte & 0x80) && shift < 64);
	return is_signed && (byte & 0x40) && shift < 64 ? number | UINT64_MAX << shift : number;
}

/* libdw has already checked the header. */
static bool take_header(struct line_machine *machine)
{
	uint64_t length = take_fixed(machine, 4), version, header_length;
	size_t offset_size = length == DWARF3_LENGTH_64_BIT ? 8 : 4;
	const uint8_t *fields;

	if (offset_size == 8)
		length = take_fixed(machine, 8);
	machine->end = machine->at + MIN(length, (uint64_t)(machine->end - machine->at));
	version = take_fixed(machine, 2);
	skip_bytes(machine, version >= 5 ? 2 : 0);
	header_length = take_fixed(machine, offset_size);
	fields = machine->at;
	machine->instruction_size = (uint8_t)take_fixed(machine, 1);
	skip_bytes(machine, version >= 4 ? 2 : 1);
	machine->line_base = (int8_t)take_fixed(machine, 1);
	machine->line_range = (uint8_t)take_fixed(machine, 1);
	machine->opcode_base = (uint8_t)take_fixed(machine, 1);
	machine->operand_counts = machine->at;
	machine->at = fields;
	skip_bytes(machine, header_length);
	return machine->line_range;
}

static void advance(struct line_machine *machine, uint64_t instructions)
{
	machine->row.address += instructions * machine->instruction_size;
}

static void emit_row(struct line_machine *machine)
{
	if (!machine->is_dropped)
		APPEND(machine->live, machine->live_count, machine->row);
}

static void run_extended_opcode(struct line_machine *machine)
{
	uint64_t size = take_leb128(machine, false) - 1;
	uint64_t opcode = take_fixed(machine, 1);

	if (opcode == DW_LNE_set_address && size <= sizeof(uint64_t)) {
		machine->row.address = take_fixed(machine, size);
		machine->is_dropped |= !machine->row.address;
		return;
	}
	if (opcode == DW_LNE_end_sequence) {
		machine->row.line = 0;
		emit_row(machine);
		machine->row = (struct line_row){ .line = 1 };
		machine->is_dropped = false;
	}
	skip_bytes(machine, size);
}

static void run_opcode(struct line_machine *machine, uint8_t opcode)
{
	if (opcode >= machine->opcode_base) {
		int step = opcode - machine->opcode_base;

		advance(machine, step / machine->line_range);
		machine->row.line += machine->line_base + step % machine->line_range;
		emit_row(machine);
		return;
	}
	switch (opcode) {
	case 0:
		run_extended_opcode(machine);
		break;
	case DW_LNS_copy:
		emit_row(machine);
		break;
	case DW_LNS_advance_pc:
		advance(machine, take_leb128(machine, false));
		break;
	case DW_LNS_advance_line:
		machine->row.line += (uint32_t)take_leb128(machine, true);
		break;
	case DW_LNS_const_add_pc:
		advance(machine, (UINT8_MAX - machine->opcode_base) / machine->line_range);
		break;
	case DW_LNS_fixed_advance_pc:
		machine->row.address += take_fixed(machine, 2);
		break;
	default:
		for (int i = 0; i < machine->operand_counts[opcode - 1]; i++)
			take_leb128(machine, false);
	}
}

/* A split unit's program is in its skeleton's file, and libdw has inflated the section. */
static bool find_program(struct line_machine *machine, Dwarf_Die *unit)
{
	Dwarf_Attribute attribute;
	const Elf_Data *data;
	Dwarf_Word offset;
	GElf_Shdr header;
	Elf *elf;

	if (dwarf_formudata(dwarf_attr_integrate(unit, DW_AT_stmt_list, &attribute), &offset))
		return false;
	elf = dwarf_getelf(dwarf_cu_getdwarf(attribute.cu));
	data = elf_getdata(section_named(elf, ".debug_line", &header) ?:
				   section_named(elf, ".zdebug_line", &header),
			   NULL);
	if (!data)
		return false;
	machine->at = data->d_buf;
	machine->end = machine->at + data->d_size;
	skip_bytes(machine, offset);
	return take_header(machine);
}

static struct line_row read_row(Dwarf_Line *details)
{
	struct line_row row = { .details = details };
	int line = 0;

	dwarf_lineaddr(details, &row.address);
	dwarf_lineendsequence(details, &row.is_end);
	dwarf_lineno(details, &line);
	row.line = row.is_end ? 0 : (uint32_t)line;
	return row;
}

static int compare_rows(const void *left, const void *right)
{
	const struct line_row *a = left, *b = right;

	return a->address != b->address ? COMPARE(a->address, b->address) :
					  COMPARE(a->line, b->line);
}

static void remove_dropped_rows(struct line_rows *rows, Dwarf_Die *unit)
{
	struct line_machine machine = { .row.line = 1 };
	size_t kept = 0;

	if (!find_program(&machine, unit))
		return;
	while (machine.at < machine.end)
		run_opcode(&machine, (uint8_t)take_fixed(&machine, 1));
	if (machine.live)
		qsort(machine.live, machine.live_count, sizeof(*machine.live), compare_rows);
	for (size_t i = 0; machine.live && i < rows->count; i++) {
		struct line_row row = rows->items[i];

		if (bsearch(&row, machine.live, machine.live_count, sizeof(row), compare_rows))
			rows->items[kept++] = row;
	}
	rows->count = kept;
	free(machine.live);
}

struct line_rows live_line_rows(Dwarf_Die *unit)
{
	struct line_rows rows = { 0 };
	Dwarf_Lines *lines;

	if (dwarf_getsrclines(unit, &lines, &rows.count) || !rows.count)
		return (struct line_rows){ 0 };
	rows.items = xcalloc(rows.count, sizeof(*rows.items));
	for (size_t i = 0; i < rows.count; i++)
		rows.items[i] = read_row(dwarf_onesrcline(lines, i));
	if (!rows.items[0].address)
		remove_dropped_rows(&rows, unit);
	return rows;
}

size_t first_row_from(struct line_rows rows, Dwarf_Addr address)
{
	return TL_PARTITION_POINT(i, rows.count, rows.items[i].address < address);
}
