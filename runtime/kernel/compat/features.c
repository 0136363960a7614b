// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The table of kernel features. Kbuild compiles each block below on its own, once for each kernel,
 * and defines TL_HAVE_NAME for the runtime if the block TEST_NAME compiles. So a backport is found
 * as surely as a new release, and nothing here or elsewhere compares versions.
 *
 * The tests delay the first run on a kernel, so each includes as little as it can. A feature that
 * comes with a macro of its own needs no test.
 */
#define USES(name) const void *const used = &(name)
#define HAS_TYPE(expression, ...) \
	_Static_assert(__builtin_types_compatible_p(__typeof__(expression), __VA_ARGS__), "")

/* Linux 6.5 took the argument for the areas out of get_user_pages_remote(). */
#ifdef TEST_GUP_WITHOUT_AREAS
#include <linux/mm.h>
HAS_TYPE(get_user_pages_remote, long(struct mm_struct *, unsigned long, unsigned long, unsigned int,
				     struct page **, int *));
#endif

/* Linux 6.6 hid an inode's times behind functions, and some stable kernels have those too. */
#ifdef TEST_INODE_GET_CTIME
#include <linux/fs.h>
USES(inode_get_ctime);
#endif

/* Since Linux 6.7, a file that is mapped from overlayfs has the path of its layer in f_path. */
#ifdef TEST_FILE_USER_PATH
#include <linux/fs.h>
USES(file_user_path);
#endif

/*
 * Linux 6.12 made uprobe_register() return a handle, split unregistering from waiting, and took the
 * context argument from the filter.
 */
#ifdef TEST_UPROBE_HANDLES
#include <linux/uprobes.h>
USES(uprobe_unregister_nosync);
#endif

/* Linux 6.13 gave a uprobe's handler a cookie that it shares with the handler of the return. */
#ifdef TEST_UPROBE_COOKIES
#include <linux/uprobes.h>
HAS_TYPE(*((struct uprobe_consumer *)0)->handler,
	 int(struct uprobe_consumer *, struct pt_regs *, __u64 *));
#endif

/* Linux 6.13 added hrtimer_setup(), which takes the callback, and 6.15 removed hrtimer_init(). */
#ifdef TEST_HRTIMER_SETUP
#include <linux/hrtimer.h>
USES(hrtimer_setup);
#endif

/* Later kernels rename the workqueue that is bound to no CPU, and warn of the old name. */
#ifdef TEST_SYSTEM_DFL_WQ
#include <linux/workqueue.h>
USES(system_dfl_wq);
#endif

/* Linux 6.19 split struct syscore_ops in two, and gave its callbacks an argument. */
#ifdef TEST_REGISTER_SYSCORE
#include <linux/types.h>

#include <linux/syscore_ops.h>
USES(register_syscore);
#endif

/* Later kernels take the length out of the arguments of __trace_puts(). */
#ifdef TEST_TRACE_PUTS_WITHOUT_LENGTH
#include <linux/kernel.h>
HAS_TYPE(__trace_puts, int(unsigned long, const char *));
#endif
