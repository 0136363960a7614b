// SPDX-License-Identifier: GPL-2.0-or-later
/* netfilter.pf.hook. The numbers are part of the kernel's interface, so any headers will do. */
#include <netinet/in.h>

#include <limits.h>
#include <linux/netfilter_arp.h>
#include <linux/netfilter_bridge.h>
#include <linux/netfilter_ipv4.h>
#include <linux/netfilter_ipv6.h>

#include "runtime/abi/site_data.h"
#include "translator/debuginfo/elf/vmlinux.h"
#include "translator/providers/provider.h"
#include "translator/syntax/printer.h"

#define NAME(name)          \
	{                   \
#name, name \
	}
#define HOOKS(prefix)                                                                \
	NAME(prefix##_PRE_ROUTING), NAME(prefix##_LOCAL_IN), NAME(prefix##_FORWARD), \
		NAME(prefix##_LOCAL_OUT), NAME(prefix##_POST_ROUTING)
#define PRIORITIES(prefix)                                                                     \
	NAME(prefix##_FIRST), NAME(prefix##_CONNTRACK_DEFRAG), NAME(prefix##_RAW),             \
		NAME(prefix##_SELINUX_FIRST), NAME(prefix##_CONNTRACK), NAME(prefix##_MANGLE), \
		NAME(prefix##_NAT_DST), NAME(prefix##_FILTER), NAME(prefix##_SECURITY),        \
		NAME(prefix##_NAT_SRC), NAME(prefix##_SELINUX_LAST), NAME(prefix##_LAST)

/* Each ends with one that has no name. */
static const struct enumerator families[] = {
	NAME(NFPROTO_IPV4), NAME(NFPROTO_IPV6), NAME(NFPROTO_ARP), NAME(NFPROTO_BRIDGE), { NULL }
};
static const struct enumerator inet_hooks[] = {
	HOOKS(NF_INET), HOOKS(NF_IP), HOOKS(NF_IP6), { NULL }
};
static const struct enumerator bridge_hooks[] = { HOOKS(NF_BR), { NULL } };
static const struct enumerator arp_hooks[] = {
	NAME(NF_ARP_IN), NAME(NF_ARP_OUT), NAME(NF_ARP_FORWARD), { NULL }
};
static const struct enumerator priorities[] = {
	PRIORITIES(NF_IP_PRI), PRIORITIES(NF_IP6_PRI), NAME(NF_IP_PRI_CONNTRACK_CONFIRM), { NULL }
};

/* A number will do too, if a name has it or @takes_any_number. */
static bool find_value(struct resolution *resolution, const char *component,
		       const struct enumerator *names, bool takes_any_number, int64_t *value)
{
	struct compilation *cx = resolution->cx;
	const char *text = find_component(resolution->point, component)->argument->text;
	bool is_number = parse_integer(text, INT32_MIN, INT32_MAX, value);
	struct suggestions near = { .wanted = text };

	for (const struct enumerator *name = names; name->name; name++) {
		if (is_number ? takes_any_number || name->value == *value :
				streq(name->name, text)) {
			*value = is_number ? *value : name->value;
			return true;
		}
		suggestions_offer(&near, name->name);
	}
	return resolution_fails(
		resolution, arena_printf(cx, "netfilter has no %s %s here", component, text),
		suggestions_hint(cx, &near,
				 arena_printf(cx, "give a name such as %s", names->name)));
}

static struct ctype *pointer_to_record(struct compilation *cx, struct scope *scope, const char *tag)
{
	struct image *kernel = vmlinux_open(cx, &scope->shortfall);
	struct ctype *record = kernel ? find_ctype(cx, kernel, tag) : NULL;

	return ctype_pointer_to(cx, record ? record : ctype_void(cx));
}

static void fill_hook_scope(struct compilation *cx, struct scope *scope)
{
	struct ctype *number = ctype_integer(cx, "unsigned int", sizeof(uint32_t), false);
	struct ctype *device = pointer_to_record(cx, scope, "struct net_device");

	scope_add_argument(cx, scope, "hooknum", ROLE_PARAMETER, number, TL_NETFILTER_HOOK_NUMBER,
			   ARGUMENT_READ_ONLY);
	scope_add_argument(cx, scope, "skb", ROLE_PARAMETER,
			   pointer_to_record(cx, scope, "struct sk_buff"), TL_NETFILTER_SKB,
			   ARGUMENT_READ_ONLY);
	scope_add_argument(cx, scope, "in", ROLE_PARAMETER, device, TL_NETFILTER_IN,
			   ARGUMENT_READ_ONLY);
	scope_add_argument(cx, scope, "out", ROLE_PARAMETER, device, TL_NETFILTER_OUT,
			   ARGUMENT_READ_ONLY);
	scope_add_argument(cx, scope, "verdict", ROLE_OTHER, number, TL_NETFILTER_VERDICT,
			   ARGUMENT_WRITABLE);
}

static void resolve_netfilter(struct resolution *resolution)
{
	struct compilation *cx = resolution->cx;
	struct site site = { .name = point_text(cx, resolution->point),
			     .detail = "",
			     .scope = NEW(cx, struct scope) };
	int64_t family, hook, priority = 0;
	struct tl_netfilter_site data;

	if (!find_value(resolution, "pf", families, false, &family) ||
	    !find_value(resolution, "hook",
			family == NFPROTO_ARP	 ? arp_hooks :
			family == NFPROTO_BRIDGE ? bridge_hooks :
						   inet_hooks,
			false, &hook) ||
	    (find_component(resolution->point, "priority") &&
	     !find_value(resolution, "priority", priorities, true, &priority)))
		return;
	site.scope->fill = fill_hook_scope;
	data = (struct tl_netfilter_site){ .family = (uint32_t)family,
					   .hook = (uint32_t)hook,
					   .priority = (int32_t)priority };
	site.data = site_data(resolution, &data, sizeof(data));
	PUSH(cx, resolution->sites, site);
}

const struct provider netfilter_provider = {
	.runtime_name = "tl_provider_netfilter",
	.timing = RUNS_AT_HIT,
	.forms = (const char *const[]){ "netfilter.hook(S).pf(S)", "netfilter.pf(S).hook(S)",
					"netfilter.hook(S).pf(S).priority(S)",
					"netfilter.pf(S).hook(S).priority(S)", NULL },
	.resolve = resolve_netfilter,
};
