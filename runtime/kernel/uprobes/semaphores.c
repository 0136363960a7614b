// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Raises and lowers semaphores. A loader clears the start of .bss after it has mapped the file, so
 * a semaphore is raised only when loading is over: as execve() returns, or as the loader closes the
 * file.
 */
#include <asm/syscall.h>
#include <linux/hashtable.h>
#include <linux/highmem.h>
#include <linux/sched/mm.h>

#include "runtime/abi/site_data.h"
#include "runtime/kernel/arch/syscalls.h"
#include "runtime/kernel/base/mempool.h"
#include "runtime/kernel/base/state.h"
#include "runtime/kernel/base/tasks.h"
#include "runtime/kernel/uprobes/patching.h"
#include "runtime/kernel/uprobes/planting.h"
#include "runtime/kernel/uprobes/semaphores.h"
#include "runtime/kernel/user/deferred.h"
#include "runtime/kernel/user/function_hooks.h"

#define RAISE_HASH_BITS 10
#define FEWEST_RAISES_PRUNED 256

/*
 * This records the 1 that we have added for one copy of a mark. If it has no breakpoint, it stands
 * for a thread that is loading a file.
 */
struct raise {
	struct hlist_node link;
	struct mm_struct *mm; /* held by mmgrab() */
	const struct tl_breakpoint *breakpoint;
	unsigned long mark; /* its address, or the thread's id; 0 if it is only to be freed */
};

static struct {
	DECLARE_HASHTABLE(by_space, RAISE_HASH_BITS);
	u32 count, prune_at, loading;
	bool is_on;
} raises;

/* This protects the table. */
static DEFINE_RAW_SPINLOCK(raises_lock);

static struct hlist_head *bucket_of(const struct mm_struct *mm)
{
	return &raises.by_space[hash_ptr(mm, RAISE_HASH_BITS)];
}

static bool is_in_space(const struct raise *raise, const struct mm_struct *mm)
{
	return raise->mm == mm && raise->mark;
}

/* The caller holds increments_lock. */
static bool add_raise(struct mm_struct *mm, const struct tl_breakpoint *breakpoint,
		      unsigned long mark)
{
	struct raise *raise = tl_mempool_alloc(sizeof(*raise));

	if (!raise) {
		tl_session_count_loss(TL_LOST_PLANTING, 1);
		return false;
	}
	*raise = (struct raise){ .mm = mm, .breakpoint = breakpoint, .mark = mark };
	mmgrab(mm);
	hlist_add_head(&raise->link, bucket_of(mm));
	raises.count++;
	raises.loading += !breakpoint;
	return true;
}

/* The caller holds increments_lock. */
static void cancel_raise(struct raise *raise)
{
	raises.loading -= raise->mark && !raise->breakpoint;
	raise->mark = 0;
}

/* The caller holds increments_lock. */
static struct raise *find_raise(struct mm_struct *mm, const struct tl_breakpoint *breakpoint,
				unsigned long mark)
{
	struct raise *raise;

	hlist_for_each_entry(raise, bucket_of(mm), link) {
		if (is_in_space(raise, mm) && raise->breakpoint == breakpoint &&
		    raise->mark == mark)
			break;
	}
	return raise;
}

/* Code that is mapped without its file's data has some other memory there. */
static bool has_data_beside(struct mm_struct *mm, const struct tl_breakpoint *breakpoint,
			    unsigned long mark)
{
	const struct tl_own_semaphore *semaphore = breakpoint->own_semaphore;
	unsigned long data = mark + semaphore->data_distance;
	const struct vm_area_struct *area = vma_lookup(mm, data);

	return area && area->vm_file && file_inode(area->vm_file) == breakpoint->inode &&
	       !(area->vm_flags & VM_MAYSHARE) &&
	       tl_offset_in_area(area, data) == semaphore->data_offset;
}

/*
 * The caller holds the mmap_lock. The program can write the count too, so it is kept from going
 * below 0.
 */
static bool add_to_semaphore(struct mm_struct *mm, const struct tl_breakpoint *breakpoint,
			     unsigned long mark, int change)
{
	unsigned long address = mark + breakpoint->own_semaphore->distance;
	struct page *page = NULL;
	u16 *count, old;

	if (offset_in_page(address) <= PAGE_SIZE - sizeof(*count) &&
	    tl_area_of_copy(mm, breakpoint, mark) && has_data_beside(mm, breakpoint, mark))
		page = tl_get_remote_page(mm, address, FOLL_WRITE);
	if (!page)
		return false;
	count = kmap_local_page(page) + offset_in_page(address);
	old = *count;
	if (old + change >= 0)
		*count = old + change;
	kunmap_local(count);
	set_page_dirty_lock(page);
	put_page(page);
	return true;
}

static void set_semaphore(struct mm_struct *mm, const struct tl_breakpoint *breakpoint,
			  unsigned long mark, bool is_wanted)
{
	struct raise *raise;
	bool is_noted;

	raw_spin_lock(&raises_lock);
	raise = find_raise(mm, breakpoint, mark);
	if (raise && !is_wanted)
		cancel_raise(raise);
	raw_spin_unlock(&raises_lock);
	if (!raise == !is_wanted || !add_to_semaphore(mm, breakpoint, mark, is_wanted ? 1 : -1) ||
	    !is_wanted)
		return;
	raw_spin_lock(&raises_lock);
	is_noted = add_raise(mm, breakpoint, mark);
	raw_spin_unlock(&raises_lock);
	if (!is_noted)
		add_to_semaphore(mm, breakpoint, mark, -1);
}

static void lower_raise(const struct raise *raise)
{
	if (!raise->breakpoint || !raise->mark || !mmget_not_zero(raise->mm))
		return;
	mmap_read_lock(raise->mm);
	add_to_semaphore(raise->mm, raise->breakpoint, raise->mark, -1);
	mmap_read_unlock(raise->mm);
	mmput(raise->mm);
}

/*
 * Frees the records that are cancelled or whose process has gone. With @takes_all, it also lowers
 * the semaphores of the rest.
 */
static void prune_raises(bool takes_all)
{
	struct hlist_node *next;
	struct raise *raise;
	HLIST_HEAD(taken);

	for (size_t i = 0; i < HASH_SIZE(raises.by_space); i++) {
		raw_spin_lock(&raises_lock);
		hlist_for_each_entry_safe(raise, next, &raises.by_space[i], link) {
			if (!raise->breakpoint && !atomic_read(&raise->mm->mm_users))
				cancel_raise(raise);
			if (!takes_all && raise->mark && atomic_read(&raise->mm->mm_users))
				continue;
			hlist_del(&raise->link);
			hlist_add_head(&raise->link, &taken);
			raises.count--;
		}
		raw_spin_unlock(&raises_lock);
	}
	WRITE_ONCE(raises.prune_at, max_t(u32, FEWEST_RAISES_PRUNED, 2 * READ_ONCE(raises.count)));
	hlist_for_each_entry_safe(raise, next, &taken, link) {
		lower_raise(raise);
		mmdrop(raise->mm);
		tl_mempool_free(raise);
	}
}

static bool is_pruning_due(void)
{
	return READ_ONCE(raises.count) > READ_ONCE(raises.prune_at);
}

static void update_space(struct mm_struct *mm)
{
	struct tl_breakpoint *breakpoint;
	struct tl_copies copies;

	mutex_lock(&tl_arming_mutex);
	mmap_read_lock(mm);
	tl_for_each_breakpoint(breakpoint) {
		if (!breakpoint->own_semaphore)
			continue;
		tl_find_copies(mm, breakpoint, &copies);
		for (u32 i = 0; i < copies.count; i++)
			set_semaphore(mm, breakpoint, copies.code[i],
				      breakpoint->is_armed && tl_planting_wants(breakpoint, mm));
	}
	mmap_read_unlock(mm);
	if (is_pruning_due())
		prune_raises(false);
	mutex_unlock(&tl_arming_mutex);
}

static bool has_raises(struct mm_struct *mm)
{
	const struct raise *raise;

	raw_spin_lock(&raises_lock);
	hlist_for_each_entry(raise, bucket_of(mm), link) {
		if (is_in_space(raise, mm))
			break;
	}
	raw_spin_unlock(&raises_lock);
	return raise;
}

static void update_process(struct task_struct *task, struct mm_struct *mm, bool is_first)
{
	if (is_first && (tl_may_have_uprobes(mm) || has_raises(mm)))
		update_space(mm);
}

void tl_semaphores_update(void)
{
	if (raises.is_on && tl_visit_threads(update_process))
		tl_session_count_loss(TL_LOST_PLANTING, 1);
}

static void update_own_space(const struct tl_deferred *work)
{
	update_space(current->mm);
}

static void update_own_space_soon(void)
{
	if (!tl_defer(&(struct tl_deferred){ .run = update_own_space }))
		tl_session_count_loss(TL_LOST_PLANTING, 1);
}

/* A library that is opened again where it was before has new semaphores. */
void tl_semaphores_note_code(const struct vm_area_struct *area, int call)
{
	struct mm_struct *mm = current->mm;
	struct raise *raise;

	if (!READ_ONCE(raises.is_on))
		return;
	if (call != __NR_mmap) {
		update_own_space_soon();
		return;
	}
	raw_spin_lock(&raises_lock);
	hlist_for_each_entry(raise, bucket_of(mm), link) {
		if (is_in_space(raise, mm) && raise->breakpoint && raise->mark >= area->vm_start &&
		    raise->mark < area->vm_end)
			cancel_raise(raise);
	}
	if (!find_raise(mm, NULL, current->pid))
		add_raise(mm, NULL, current->pid);
	raw_spin_unlock(&raises_lock);
}

static void file_closed(struct pt_regs *regs)
{
	struct raise *loading;

	if (!READ_ONCE(raises.loading))
		return;
	raw_spin_lock(&raises_lock);
	loading = find_raise(current->mm, NULL, current->pid);
	if (loading)
		cancel_raise(loading);
	raw_spin_unlock(&raises_lock);
	if (loading)
		update_own_space_soon();
}

/* The child has inherited what we added. */
static void semaphores_forked(struct task_struct *parent, struct task_struct *child)
{
	const struct raise *raise;
	bool has_any = false;

	if (!child->mm || child->mm == parent->mm)
		return;
	raw_spin_lock(&raises_lock);
	hlist_for_each_entry(raise, bucket_of(parent->mm), link) {
		if (is_in_space(raise, parent->mm) && raise->breakpoint)
			has_any |= add_raise(child->mm, raise->breakpoint, raise->mark);
	}
	raw_spin_unlock(&raises_lock);
	if (has_any && is_pruning_due())
		update_own_space_soon();
}

static struct tl_task_hooks semaphore_hooks = { .fork = semaphores_forked };

static const struct tl_function_hook closing_hooks[] = {
	{ TL_ARCH_SYSCALL_SYMBOL(close), file_closed }, {}
};

int tl_semaphores_init(void)
{
	raises.prune_at = FEWEST_RAISES_PRUNED;
	WRITE_ONCE(raises.is_on, true);
	return tl_task_hooks_register(&semaphore_hooks) ?: tl_function_hooks_add(closing_hooks);
}

/* A process that forks while its semaphores are being lowered may pass some on. */
void tl_semaphores_deinit(void)
{
	if (!raises.is_on)
		return;
	prune_raises(true);
	tl_task_hooks_unregister(&semaphore_hooks);
	prune_raises(true);
	raises.is_on = false;
}
