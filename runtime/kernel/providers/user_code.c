// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Places in programs. A site's object is the number of its file, and its address an offset there.
 */
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "../compat/uprobes.h"
#include "../gates.h"
#include "../runner.h"
#include "../target.h"
#include "places.h"

struct user_probe {
	struct tl_uprobe uprobe;
	const struct tl_site *const *sites;
	bool is_armed;
};

static struct {
	struct tl_places places;
	struct user_probe *probes;
	u32 count;
} user;

/* The filter only decides where breakpoints go: another tracer's can bring anyone here. */
static __always_inline void tl_uprobe_hit(struct tl_uprobe *uprobe, struct pt_regs *regs)
{
	if (likely(tl_target_includes(current)))
		tl_hit(container_of(uprobe, struct user_probe, uprobe)->sites, regs);
}

static bool tl_uprobe_wants(const struct mm_struct *mm)
{
	struct task_struct *process, *task;
	bool wanted = false;

	if (!tl_target_family || mm == current->mm)
		return tl_target_includes(current);
	rcu_read_lock();
	for_each_process(process) {
		if (!tl_target_includes(process))
			continue;
		/* The first thread may have exited, and let go of the address space. */
		for_each_thread(process, task)
			wanted |= READ_ONCE(task->mm) == mm;
	}
	rcu_read_unlock();
	return wanted;
}

static int arm_uprobe(struct user_probe *probe)
{
	const struct tl_site *site = probe->sites[0];
	struct file *program = tl_target_program(site->object);
	int err = -EBADF;

	probe->uprobe = (struct tl_uprobe){};
	/* On overlayfs, the pages that get mapped belong to the file underneath. */
	if (program)
		err = tl_uprobe_register(&probe->uprobe, d_real_inode(program->f_path.dentry),
					 site->address);
	probe->is_armed = !err;
	return err;
}

static int user_code_arm(const struct tl_site_group *group)
{
	int err = tl_target_follow() ?: tl_places_init(&user.places, group);

	if (err)
		return err;
	user.probes = kvcalloc(user.places.count, sizeof(*user.probes), GFP_KERNEL);
	if (!user.probes)
		return -ENOMEM;
	for (u32 i = 0; i < user.places.count; i++) {
		struct user_probe *probe = &user.probes[user.count];

		if (fatal_signal_pending(current))
			return -EINTR;
		probe->sites = user.places.places[i].entries;
		err = arm_uprobe(probe);
		if (err)
			tl_refuse_sites(probe->sites, err);
		else
			user.count++;
	}
	return 0;
}

static void disarm_uprobes(bool all)
{
	bool any = false;

	for (struct user_probe *probe = user.probes; probe < user.probes + user.count; probe++) {
		if (!probe->is_armed || (!all && tl_gates_admit(probe->sites)))
			continue;
		tl_uprobe_unregister(&probe->uprobe);
		probe->is_armed = false;
		any = true;
	}
	if (any)
		tl_uprobe_synchronize();
}

static void user_code_refresh(void)
{
	for (struct user_probe *probe = user.probes; probe < user.probes + user.count; probe++) {
		if (!probe->is_armed && tl_gates_admit(probe->sites) && arm_uprobe(probe))
			tl_session_count_loss(TL_LOST_SITE, 1);
	}
	disarm_uprobes(false);
}

static void user_code_disarm(void)
{
	disarm_uprobes(true);
	kvfree(user.probes);
	tl_places_deinit(&user.places);
	memset(&user, 0, sizeof(user));
}

TL_DEFINE_PROVIDER(user_code) = {
	.arm = user_code_arm,
	.disarm = user_code_disarm,
	.refresh = user_code_refresh,
};
