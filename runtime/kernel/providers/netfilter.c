// SPDX-License-Identifier: GPL-2.0-or-later
/* Netfilter hooks, in the first network namespace. Each site has its own. */
#include <linux/netfilter.h>
#include <net/net_namespace.h>

#include "runtime/abi/site_data.h"
#include "runtime/kernel/attach/refusals.h"
#include "runtime/kernel/core/hit.h"

#ifdef CONFIG_NETFILTER

struct packet_hook {
	struct nf_hook_ops ops;
	const struct tl_site *sites[2]; /* a list of one */
};

static struct {
	struct packet_hook *hooks;
	u32 count;
} netfilter;

static unsigned int packet_seen(void *sites, struct sk_buff *skb, const struct nf_hook_state *state)
{
	s64 arguments[] = {
		[TL_NETFILTER_HOOK_NUMBER] = state->hook, [TL_NETFILTER_SKB] = (long)skb,
		[TL_NETFILTER_IN] = (long)state->in,	  [TL_NETFILTER_OUT] = (long)state->out,
		[TL_NETFILTER_VERDICT] = NF_ACCEPT,
	};

	tl_hit_with(sites, NULL, arguments);
	return arguments[TL_NETFILTER_VERDICT];
}

/* The kernel warns of a family that it was built without. */
static bool has_family(u8 family)
{
	return (family != NFPROTO_ARP || IS_ENABLED(CONFIG_NETFILTER_FAMILY_ARP)) &&
	       (family != NFPROTO_BRIDGE || IS_ENABLED(CONFIG_NETFILTER_FAMILY_BRIDGE));
}

static int netfilter_arm(const struct tl_site_group *group)
{
	netfilter.hooks = kvcalloc(group->count, sizeof(*netfilter.hooks), GFP_KERNEL);
	if (!netfilter.hooks)
		return -ENOMEM;
	tl_for_each_site(site, group) {
		const struct tl_netfilter_site *data = TL_SITE_DATA(netfilter, site);
		struct packet_hook *hook = &netfilter.hooks[netfilter.count];
		int err;

		hook->sites[0] = site;
		hook->ops = (struct nf_hook_ops){
			.hook = packet_seen,
			.priv = hook->sites,
			.pf = data->family,
			.hooknum = data->hook,
			.priority = data->priority,
		};
		err = has_family(hook->ops.pf) ? nf_register_net_hook(&init_net, &hook->ops) :
						 -ENOENT;
		if (err)
			tl_refuse_site(site, err);
		else
			netfilter.count++;
	}
	return 0;
}

static void netfilter_disarm(void)
{
	for (u32 i = 0; i < netfilter.count; i++)
		nf_unregister_net_hook(&init_net, &netfilter.hooks[i].ops);
	synchronize_rcu_expedited();
	kvfree(netfilter.hooks);
	memset(&netfilter, 0, sizeof(netfilter));
}

#else

static int netfilter_arm(const struct tl_site_group *group)
{
	tl_for_each_site(site, group)
		tl_refuse_site(site, -ENOENT);
	return 0;
}

static void netfilter_disarm(void)
{
}

#endif

TL_DEFINE_PROVIDER(netfilter) = {
	.arm = netfilter_arm,
	.disarm = netfilter_disarm,
};
