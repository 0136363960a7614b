// SPDX-License-Identifier: GPL-2.0-or-later
/* See calls.h. */
#include <linux/hashtable.h>
#include <linux/rbtree.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "../memory.h"
#include "../paging.h"
#include "../primitives.h"
#include "../saved.h"
#include "../stock.h"
#include "../tasks.h"
#include "../tracepoints.h"
#include "../traits.h"
#include "../x86.h"
#include "calls.h"

#define CALLER_HASH_BITS 8
#define CALLS_BUDGET_BYTES SZ_64M
#define BYTES_PER_PENDING_RETURN 256
#define FEWEST_LEVELS_SWEPT 1024

struct user_call {
	struct user_call *next; /* the one that made this by a tail call, or another site's */
	const struct tl_breakpoint *entry;
	u32 epoch; /* the entry's, which misses arrivals while it is disarmed */
	u32 size;
	const struct tl_site *const *returns; /* NULL for the list below */
	const struct tl_site *only[2];
	char saved[];
};

/* The calls that will end when one return address is popped. */
struct stack_level {
	struct rb_node node;
	unsigned long stack_pointer, return_address;
	unsigned long destination; /* of a jump that has been taken and has not arrived; or 0 */
	bool is_looping;
	pid_t thread;
	struct user_call *calls;
};

/* Only its own threads use it, and the last frees it. */
struct calling_process {
	struct hlist_node link;
	struct rcu_head rcu;
	pid_t id;
	raw_spinlock_t lock;
	struct rb_root levels;
	u32 level_count, sweep_at;
};

static DEFINE_HASHTABLE(calling_processes, CALLER_HASH_BITS);
static DEFINE_RAW_SPINLOCK(calling_processes_lock);
static atomic_long_t call_bytes;

static void *allocate_for_call(size_t size, bool may_sleep)
{
	long budget = max_t(long, CALLS_BUDGET_BYTES,
			    (long)tl_program.pending_returns *BYTES_PER_PENDING_RETURN);
	void *block = NULL;

	if (atomic_long_read(&call_bytes) < budget)
		block = may_sleep ? kmalloc(size, GFP_KERNEL | __GFP_NORETRY | __GFP_NOWARN) :
				    tl_stock_take(size);
	if (block)
		atomic_long_add(size, &call_bytes);
	else
		tl_session_count_loss(TL_LOST_USER_RETURN, 1);
	return block;
}

static void free_calls(struct user_call *call)
{
	for (struct user_call *next; call; call = next) {
		next = call->next;
		atomic_long_sub(call->size, &call_bytes);
		tl_stock_give(call);
	}
}

static void free_level(struct stack_level *level)
{
	if (!level)
		return;
	free_calls(level->calls);
	atomic_long_sub(sizeof(*level), &call_bytes);
	tl_stock_give(level);
}

static struct calling_process *find_caller(pid_t id)
{
	struct calling_process *process;

	rcu_read_lock();
	hash_for_each_possible_rcu(calling_processes, process, link, id) {
		if (process->id == id)
			break;
	}
	rcu_read_unlock();
	return process;
}

static struct calling_process *find_or_add_caller(pid_t id, bool may_sleep)
{
	struct calling_process *found = find_caller(id), *made;

	if (found)
		return found;
	made = allocate_for_call(sizeof(*made), may_sleep);
	if (!made)
		return NULL;
	*made = (struct calling_process){ .id = id, .sweep_at = FEWEST_LEVELS_SWEPT };
	raw_spin_lock_init(&made->lock);
	raw_spin_lock(&calling_processes_lock);
	found = find_caller(id);
	if (!found)
		hash_add_rcu(calling_processes, &made->link, id);
	raw_spin_unlock(&calling_processes_lock);
	if (found) {
		atomic_long_sub(sizeof(*made), &call_bytes);
		tl_stock_give(made);
	}
	return found ?: made;
}

static void free_caller(struct calling_process *process)
{
	struct stack_level *level, *next;

	rbtree_postorder_for_each_entry_safe(level, next, &process->levels, node)
		free_level(level);
	atomic_long_sub(sizeof(*process), &call_bytes);
	kfree_rcu(process, rcu);
}

static int compare_with_level(const void *key, const struct rb_node *node)
{
	unsigned long own = rb_entry(node, struct stack_level, node)->stack_pointer;

	return (unsigned long)key < own ? -1 : (unsigned long)key > own;
}

static bool is_level_below(struct rb_node *a, const struct rb_node *b)
{
	return compare_with_level((void *)rb_entry(a, struct stack_level, node)->stack_pointer, b) <
	       0;
}

/* The caller then has it to itself. NULL if there is none. */
static struct stack_level *take_level(struct calling_process *process, unsigned long stack_pointer)
{
	struct rb_node *node;

	if (!process)
		return NULL;
	raw_spin_lock(&process->lock);
	node = rb_find((void *)stack_pointer, &process->levels, compare_with_level);
	if (node) {
		rb_erase(node, &process->levels);
		process->level_count--;
	}
	raw_spin_unlock(&process->lock);
	return rb_entry_safe(node, struct stack_level, node);
}

/* A page that cannot be read now may only be swapped out, or on its way to another node. */
static bool may_be_on_stack(const struct stack_level *level)
{
	unsigned long stored;

	if (tl_guarded_read(&stored, level->stack_pointer, sizeof(stored), true))
		return stored == level->return_address;
	return vma_lookup(current->mm, level->stack_pointer);
}

/* An abandoned call stays until its place is used again, and some places never are. */
static void sweep_levels(struct calling_process *process)
{
	if (mmap_read_lock_killable(current->mm))
		return;
	raw_spin_lock(&process->lock);
	for (struct rb_node *node = rb_first(&process->levels), *next; node; node = next) {
		struct stack_level *level = rb_entry(node, struct stack_level, node);

		next = rb_next(node);
		if (may_be_on_stack(level))
			continue;
		rb_erase(node, &process->levels);
		process->level_count--;
		free_level(level);
	}
	process->sweep_at = max_t(u32, FEWEST_LEVELS_SWEPT, 2 * process->level_count);
	raw_spin_unlock(&process->lock);
	mmap_read_unlock(current->mm);
}

static void put_level(struct calling_process *process, struct stack_level *level)
{
	bool is_sweep_due;

	raw_spin_lock(&process->lock);
	rb_add(&level->node, &process->levels, is_level_below);
	is_sweep_due = ++process->level_count > process->sweep_at;
	raw_spin_unlock(&process->lock);
	if (is_sweep_due)
		sweep_levels(process);
}

/* One whose return address has changed was abandoned. */
static struct stack_level *take_live_level(struct calling_process *process,
					   unsigned long stack_pointer)
{
	struct stack_level *level = take_level(process, stack_pointer);
	unsigned long stored;

	if (!level || (!get_user(stored, (unsigned long __user *)stack_pointer) &&
		       stored == level->return_address))
		return level;
	free_level(level);
	return NULL;
}

static struct stack_level *take_or_make_level(struct calling_process *process,
					      unsigned long stack_pointer)
{
	struct stack_level *level = take_live_level(process, stack_pointer);
	unsigned long return_address;

	if (level || !process || get_user(return_address, (unsigned long __user *)stack_pointer))
		return level;
	level = allocate_for_call(sizeof(*level), true);
	if (level)
		*level = (struct stack_level){ .stack_pointer = stack_pointer,
					       .return_address = return_address,
					       .thread = current->pid };
	return level;
}

bool tl_calls_arrive(const struct tl_breakpoint *entry, const struct pt_regs *regs)
{
	struct calling_process *process = find_caller(current->tgid);
	struct stack_level *level = take_live_level(process, regs->sp);
	bool has_jumped = level && level->destination == regs->ip + entry->entry_distance;
	bool has_looped = has_jumped && level->is_looping;

	if (has_jumped && level->calls) {
		level->destination = 0;
		put_level(process, level);
	} else {
		free_level(level);
	}
	return !has_looped;
}

/* An arrival has just dropped what was at its own level, unless it came by a tail call. */
s64 tl_is_call_under_way(const struct tl_context *c, s64 stack_pointer)
{
	struct calling_process *process =
		c->site->flags & TL_SITE_IN_PROGRAM ? find_caller(current->tgid) : NULL;
	const struct stack_level *level;
	unsigned long stored;
	bool is_under_way;

	if (!process || stack_pointer < c->regs->sp)
		return false;
	raw_spin_lock(&process->lock);
	level = rb_entry_safe(rb_find((void *)stack_pointer, &process->levels, compare_with_level),
			      struct stack_level, node);
	is_under_way = level && (!tl_guarded_read(&stored, stack_pointer, sizeof(stored), true) ||
				 stored == level->return_address);
	raw_spin_unlock(&process->lock);
	return is_under_way;
}

static const struct tl_site *const *returns_of(const struct user_call *call)
{
	return call->returns ?: call->only;
}

void tl_calls_add(const struct tl_breakpoint *entry, const struct tl_site *const *returns,
		  struct pt_regs *regs)
{
	size_t saved_size = tl_saved_size(returns), size = sizeof(struct user_call) + saved_size;
	struct calling_process *process = find_or_add_caller(current->tgid, true);
	struct user_call *call = process ? allocate_for_call(size, true) : NULL;
	struct stack_level *level;

	if (!call)
		return;
	*call = (struct user_call){
		NULL,	       entry, READ_ONCE(entry->epoch), size, returns[1] ? returns : NULL,
		{ returns[0] }
	};
	if (saved_size)
		tl_hit_entry(returns, regs, NULL, call->saved);
	level = take_or_make_level(process, regs->sp);
	if (!level) {
		free_calls(call);
		return;
	}
	call->next = level->calls;
	level->calls = call;
	put_level(process, level);
}

/* Handlers see the registers as they will be in the caller, as those of a kretprobe do. */
static void run_returns(const struct stack_level *level, struct pt_regs *regs)
{
	struct pt_regs returned = *regs;

	returned.ip = level->return_address;
	returned.sp += sizeof(long);
	tl_paging_begin();
	for (struct user_call *call = level->calls; call; call = call->next) {
		if (call->epoch == READ_ONCE(call->entry->epoch))
			tl_hit_return(returns_of(call), &returned, NULL, call->saved);
	}
	tl_paging_end();
	returned.ip = regs->ip;
	returned.sp = regs->sp;
	*regs = returned;
}

static bool find_destination(const struct tl_exit *exit, struct pt_regs *regs,
			     unsigned long *destination)
{
	*destination = exit->displacement;
	if (exit->base < TL_REGISTER_COUNT)
		*destination += *tl_register_slot(regs, exit->base);
	if (exit->index < TL_REGISTER_COUNT)
		*destination += *tl_register_slot(regs, exit->index) * exit->scale;
	return (exit->condition == TL_ALWAYS || tl_arch_condition_holds(exit->condition, regs)) &&
	       (!exit->is_stored || !get_user(*destination, (unsigned long __user *)*destination));
}

static void count_lost_calls(const struct user_call *call)
{
	for (; call; call = call->next)
		tl_session_count_loss(TL_LOST_TAIL_CALL, 1);
}

static void take_jump(struct tl_breakpoint *jump, struct pt_regs *regs)
{
	const struct tl_exit *exit = &jump->exit;
	unsigned long destination, start = regs->ip - exit->before;
	struct calling_process *process;
	struct stack_level *level;
	bool is_looping;

	if (!find_destination(exit, regs, &destination) ||
	    (destination > start && destination < regs->ip + exit->after))
		return;
	is_looping = destination == start;
	process = is_looping ? find_or_add_caller(current->tgid, true) : find_caller(current->tgid);
	level = (is_looping ? take_or_make_level : take_live_level)(process,
								    regs->sp + exit->depth);
	if (!level)
		return;
	if (!is_looping && exit->kind == TL_EXIT_FAR_JUMP && !tl_follow_jump(jump, destination)) {
		count_lost_calls(tl_session_is_running() ? level->calls : NULL);
		free_level(level);
		return;
	}
	level->destination = destination;
	level->is_looping = is_looping;
	put_level(process, level);
}

void tl_calls_leave(struct tl_breakpoint *exit, struct pt_regs *regs)
{
	struct stack_level *level;

	if (exit->exit.kind != TL_EXIT_RETURN) {
		take_jump(exit, regs);
		return;
	}
	level = take_live_level(find_caller(current->tgid), regs->sp);
	if (level && tl_program.needs & TL_NEED_TABLES)
		tl_spaces_prepare(exit);
	if (level)
		run_returns(level, regs);
	free_level(level);
}

static void copy_level(struct calling_process *to, const struct stack_level *original)
{
	struct stack_level *level = allocate_for_call(sizeof(*level), false);
	struct user_call **end;

	if (!level)
		return;
	*level = *original;
	level->thread = to->id;
	end = &level->calls;
	for (const struct user_call *call = original->calls; call; call = call->next) {
		if (tl_trait(returns_of(call)[0], TL_USER_PID))
			continue;
		*end = allocate_for_call(call->size, false);
		if (*end)
			end = &((struct user_call *)memcpy(*end, call, call->size))->next;
	}
	*end = NULL;
	rb_add(&level->node, &to->levels, is_level_below);
	to->level_count++;
}

/* The child returns from the calls that the forking thread is in. It is not running yet. */
static void caller_forked(void *unused, struct task_struct *parent, struct task_struct *child)
{
	struct calling_process *from = thread_group_leader(child) ? find_caller(parent->tgid) :
								    NULL;
	struct calling_process *to = from ? find_or_add_caller(child->tgid, false) : NULL;

	if (!to)
		return;
	raw_spin_lock(&from->lock);
	for (struct rb_node *node = rb_first(&from->levels); node; node = rb_next(node)) {
		const struct stack_level *level = rb_entry(node, struct stack_level, node);

		if (level->thread == parent->pid)
			copy_level(to, level);
	}
	raw_spin_unlock(&from->lock);
}

static void forget_caller(pid_t id)
{
	struct calling_process *process = find_caller(id);

	if (!process)
		return;
	raw_spin_lock(&calling_processes_lock);
	process = find_caller(id);
	if (process)
		hash_del_rcu(&process->link);
	raw_spin_unlock(&calling_processes_lock);
	if (process)
		free_caller(process);
}

static void caller_replaced(void *unused, struct task_struct *task, pid_t old_pid,
			    struct linux_binprm *program)
{
	forget_caller(task->tgid);
}

static void caller_exited(void *unused, struct task_struct *task)
{
	if (tl_is_last_thread(task))
		forget_caller(task->tgid);
}
TL_DEFINE_EXIT_CALLBACK(caller_exited)

static struct tl_hook call_hooks[] = {
	TL_EXIT_HOOK(caller_exited),
	TL_HOOK(sched_process_exec, caller_replaced),
	TL_HOOK(sched_process_fork, caller_forked),
	{},
};

int tl_calls_init(void)
{
	return tl_hooks_register(call_hooks);
}

void tl_calls_deinit(void)
{
	struct calling_process *process;
	struct hlist_node *next;
	int bucket;

	tl_hooks_unregister(call_hooks);
	hash_for_each_safe(calling_processes, bucket, next, process, link) {
		hash_del(&process->link);
		free_caller(process);
	}
}
