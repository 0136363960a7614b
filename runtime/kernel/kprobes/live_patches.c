// SPDX-License-Identifier: GPL-2.0-or-later
/* Searches the kernel's list of live patches. */
#include <linux/kallsyms.h>
#include <linux/livepatch.h>

#include "runtime/kernel/attach/objects.h"
#include "runtime/kernel/base/state.h"
#include "runtime/kernel/kprobes/live_patches.h"

bool tl_live_patches_have_changed;

void tl_live_patches_note_change(void)
{
	WRITE_ONCE(tl_live_patches_have_changed, true);
	tl_session_wake_soon();
}

#ifdef CONFIG_LIVEPATCH

/* What the compiler has split off lies elsewhere, under the function's name and a suffix. */
static bool is_piece_of(const char *symbol, const char *function)
{
	size_t length = str_has_prefix(symbol, function);

	return length && (str_has_prefix(symbol + length, ".cold") ||
			  str_has_prefix(symbol + length, ".part."));
}

static bool patch_replaces(struct klp_patch *patch, unsigned long address)
{
	char symbol[KSYM_SYMBOL_LEN];
	struct klp_object *object;
	struct klp_func *function;

	sprint_symbol_no_offset(symbol, address);
	klp_for_each_object(patch, object) {
		klp_for_each_func(object, function) {
			if (function->patched && !function->nop &&
			    (address - (unsigned long)function->old_func < function->old_size ||
			     is_piece_of(symbol, function->old_name)))
				return true;
		}
	}
	return false;
}

bool tl_is_live_patched(unsigned long address)
{
	struct list_head *patches = (struct list_head *)tl_kernel_symbol(TL_SYMBOL_PATCHES);
	struct mutex *mutex = (struct mutex *)tl_kernel_symbol(TL_SYMBOL_PATCHES_MUTEX);
	bool is_patched = false;
	struct klp_patch *patch;

	if (!patches || !mutex)
		return false;
	mutex_lock(mutex);
	list_for_each_entry(patch, patches, list)
		is_patched = is_patched || patch_replaces(patch, address);
	mutex_unlock(mutex);
	return is_patched;
}

#else

bool tl_is_live_patched(unsigned long address)
{
	return false;
}

#endif
