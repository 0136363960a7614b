// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds exported and thread-local variables through the dynamic linker's slots. */
#include "translator/debuginfo/values/linkage.h"

#define WORD 8
/* glibc lists a thread's blocks by module number, with their count before the first. */
#define BLOCK_ENTRY_BYTES 16

struct data_slot {
	uint64_t value; /* of the file's own variable that it is for */
	uint64_t address; /* 0 if there is no such slot */
};

struct linkage {
	VECTOR(struct data_slot) globals; /* by value */
	struct data_slot thread_offset, module_number;
};

static int compare_values(const void *a, const void *b)
{
	return COMPARE(((const struct data_slot *)a)->value, ((const struct data_slot *)b)->value);
}

static void read_relocations(struct compilation *cx, struct linkage *linkage, Elf_Data *relocations,
			     Elf_Data *symbols)
{
	GElf_Rela relocation;
	GElf_Sym symbol;

	for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
		enum relocation_kind kind =
			cx->arch->relocation_kind(GELF_R_TYPE(relocation.r_info));
		int number = (int)GELF_R_SYM(relocation.r_info);
		struct data_slot slot;

		if (!gelf_getsym(symbols, number, &symbol) ||
		    (number && symbol.st_shndx == SHN_UNDEF))
			continue;
		slot = (struct data_slot){ symbol.st_value + (uint64_t)relocation.r_addend,
					   relocation.r_offset };
		/* One with no symbol cannot have been bound to another file. */
		if (kind == RELOCATION_GLOBAL_DATA && GELF_ST_TYPE(symbol.st_info) == STT_OBJECT)
			PUSH(cx, linkage->globals, slot);
		else if (kind == RELOCATION_THREAD_OFFSET &&
			 (!number || !linkage->thread_offset.address))
			linkage->thread_offset = slot;
		else if (kind == RELOCATION_THREAD_MODULE &&
			 (!number || !linkage->module_number.address))
			linkage->module_number = slot;
	}
}

static const struct linkage *linkage_of_image(struct compilation *cx, struct image *image)
{
	GElf_Shdr header;
	Elf_Scn *section;

	if (image->linkage)
		return image->linkage;
	image->linkage = NEW(cx, struct linkage);
	section = image_section(image, ".rela.dyn", &header);
	if (section)
		read_relocations(cx, image->linkage, elf_getdata(section, NULL),
				 elf_getdata(elf_getscn(image->elf, header.sh_link), NULL));
	SORT(image->linkage->globals, compare_values);
	return image->linkage;
}

static const struct formula *slot_contents(struct compilation *cx, const struct code_point *point,
					   const struct data_slot *slot)
{
	return formula_load(cx, static_address(cx, point, slot->address), WORD);
}

const struct formula *variable_address(struct compilation *cx, const struct code_point *point,
				       uint64_t address)
{
	const struct linkage *linkage =
		point->image->is_kernel ? NULL : linkage_of_image(cx, point->image);
	const struct data_slot *slot =
		linkage && linkage->globals.count ?
			bsearch(&(struct data_slot){ .value = address }, linkage->globals.items,
				linkage->globals.count, sizeof(*slot), compare_values) :
			NULL;

	return slot ? slot_contents(cx, point, slot) : static_address(cx, point, address);
}

const struct formula *in_thread(struct compilation *cx, const struct formula *offset)
{
	return formula_of(cx,
			  (struct formula){ .step = TL_STEP_THIS_THREAD, .operands = { offset } });
}

/* A thread that has not used the file's variables may have no block, which gives a bad address. */
static const struct formula *numbered_block(struct compilation *cx, const struct formula *number)
{
	const struct formula *blocks = formula_load(
		cx, in_thread(cx, formula_number(cx, cx->arch->block_vector_offset)), WORD);
	const struct formula *count =
		formula_load(cx, formula_with(cx, TL_STEP_ADD, blocks, -BLOCK_ENTRY_BYTES), WORD);
	const struct formula *entry =
		formula_combine(cx, TL_STEP_ADD, blocks,
				formula_with(cx, TL_STEP_MULTIPLY, number, BLOCK_ENTRY_BYTES));

	return formula_of(
		cx, (struct formula){
			    .step = TL_STEP_CHOOSE,
			    .operands = { formula_combine(cx, TL_STEP_LESS, count, number),
					  formula_number(cx, 0), formula_load(cx, entry, WORD) } });
}

/* One that is linked with -static-pie differs from a library only by this flag. */
static bool is_marked_as_program(const struct image *image)
{
	GElf_Shdr header;
	Elf_Data *entries = elf_getdata(image_section(image, ".dynamic", &header), NULL);
	GElf_Dyn entry;

	for (int i = 0; gelf_getdyn(entries, i, &entry); i++) {
		if (entry.d_tag == DT_FLAGS_1 && entry.d_un.d_val & DF_1_PIE)
			return true;
	}
	return false;
}

/* Returns the distance from the thread pointer to a program's own block, or 0 for a library. */
static int64_t program_block_offset(const struct compilation *cx, const struct image *image)
{
	GElf_Phdr segment, storage = { 0 };
	Elf *elf = image->elf;
	GElf_Ehdr header;
	bool is_program = (gelf_getehdr(elf, &header) && header.e_type == ET_EXEC) ||
			  is_marked_as_program(image);

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		is_program |= segment.p_type == PT_INTERP;
		if (segment.p_type == PT_TLS)
			storage = segment;
	}
	return is_program && storage.p_align ? cx->arch->program_block_offset(&storage) : 0;
}

bool find_thread_symbol(const struct compilation *cx, const struct image *image, const char *name,
			bool is_from_thread, int64_t *offset)
{
	int64_t start = is_from_thread ? program_block_offset(cx, image) : 0;
	int count = dwfl_module_getsymtab(image->module), found = 0;

	for (int i = 0; i < count; i++) {
		GElf_Addr address;
		GElf_Sym symbol;
		const char *each = dwfl_module_getsym_info(image->module, i, &symbol, &address,
							   NULL, NULL, NULL);

		if (each && GELF_ST_TYPE(symbol.st_info) == STT_TLS &&
		    symbol.st_shndx != SHN_UNDEF && streq(each, name)) {
			*offset = (int64_t)(symbol.st_value + (uint64_t)start);
			found++;
		}
	}
	return found == 1 && (start || !is_from_thread);
}

const struct formula *thread_storage(struct compilation *cx, const struct code_point *point)
{
	const struct linkage *linkage = linkage_of_image(cx, point->image);
	const struct data_slot *offset = &linkage->thread_offset;
	GElf_Shdr header;
	int64_t start;

	if (offset->address)
		return in_thread(cx, formula_with(cx, TL_STEP_SUBTRACT,
						  slot_contents(cx, point, offset),
						  (int64_t)offset->value));
	/* musl lays its threads out otherwise, and has no versions of symbols. */
	if (linkage->module_number.address)
		return image_section(point->image, ".gnu.version_r", &header) ?
			       numbered_block(cx,
					      slot_contents(cx, point, &linkage->module_number)) :
			       NULL;
	start = program_block_offset(cx, point->image);
	return start ? in_thread(cx, formula_number(cx, start)) : NULL;
}
