// SPDX-License-Identifier: GPL-2.0-or-later
/* Places in programs. A site's object is the number of its file, and its address an offset there.
 */
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "../compat/uprobes.h"
#include "../runner.h"
#include "../target.h"
#include "places.h"

struct user_probe {
	struct tl_uprobe uprobe;
	const struct tl_site *const *sites;
};

static struct {
	struct tl_places places;
	struct user_probe *probes;
	u32 count;
} user;

/* The filter only decides where breakpoints go: another tracer's can bring anyone here. */
static __always_inline void tl_uprobe_hit(struct tl_uprobe *uprobe)
{
	if (likely(tl_target_includes(current)))
		tl_hit(container_of(uprobe, struct user_probe, uprobe)->sites);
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

static void arm_uprobe(const struct tl_place *place)
{
	struct file *program = tl_target_program(place->site->object);
	struct user_probe *probe = &user.probes[user.count];
	int err = -EBADF;

	*probe = (struct user_probe){ .sites = place->entries };
	/* On overlayfs, the pages that get mapped belong to the file underneath. */
	if (program)
		err = tl_uprobe_register(&probe->uprobe, d_real_inode(program->f_path.dentry),
					 place->site->address);
	if (err)
		tl_refuse_sites(place->entries, err);
	else
		user.count++;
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
		if (fatal_signal_pending(current))
			return -EINTR;
		arm_uprobe(&user.places.places[i]);
	}
	return 0;
}

static void user_code_disarm(void)
{
	for (u32 i = 0; i < user.count; i++)
		tl_uprobe_unregister(&user.probes[i].uprobe);
	if (user.count)
		tl_uprobe_synchronize();
	kvfree(user.probes);
	tl_places_deinit(&user.places);
	memset(&user, 0, sizeof(user));
}

const struct tl_provider tl_provider_user_code = {
	.arm = user_code_arm,
	.disarm = user_code_disarm,
};
