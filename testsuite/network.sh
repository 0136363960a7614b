# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# A network inside a guest, for the cases that need packets of their own making.
#
#   peer ---- near (10.9.0.1, fd09::1)      far (10.8.0.1, fd08::1) ---- sink
#
# Frames that are sent on peer arrive at near as if from 10.9.0.2 or fd09::2. Nothing answers at sink.

NEAR_MAC=020000000001
PEER_MAC=020000000002

# set_net NAME=VALUE...: writes files under /proc/sys/net.
set_net() {
	local setting

	for setting; do
		echo "${setting#*=}" >"/proc/sys/net/${setting%%=*}"
	done
}

add_links() {
	load_module veth
	ip -batch - <<-END
		link add near address 02:00:00:00:00:01 type veth peer name peer address 02:00:00:00:00:02
		link add far address 02:00:00:00:00:03 mtu 1280 type veth peer name sink
		address add 10.9.0.1/24 dev near
		address add 10.8.0.1/24 dev far
		address add fd09::1/64 dev near nodad
		address add fd08::1/64 dev far nodad
		link set peer arp off up
		link set sink arp off up
		link set near up
		link set far up
		neighbour add 10.9.0.2 lladdr 02:00:00:00:00:02 dev near
		neighbour add 10.8.0.2 lladdr 02:00:00:00:00:04 dev far
		neighbour add fd08::2 lladdr 02:00:00:00:00:04 dev far
	END
	await links_are_up near far peer
}

# A device drops what it is given until the kernel has noticed its carrier.
links_are_up() {
	local name

	for name; do
		[[ $(ip link show "$name") == *'noqueue'*'state UP'* ]] || return
	done
}

# ipv4_frame DESTINATION PROTOCOL FRAGMENT PAYLOAD [CHECKSUM]: one from the peer, all in hexadecimal.
ipv4_frame() {
	local payload=${4// /}

	printf '%s 0800 4500 %04x 0001 %s 40%s %s 0a090002 %s %s' "$NEAR_MAC$PEER_MAC" \
		$((20 + ${#payload} / 2)) "$3" "$2" "${5-0000}" "$1" "$payload"
}

# ipv6_frame DESTINATION NEXT_HEADER PAYLOAD
ipv6_frame() {
	local payload=${3// /}

	printf '%s 86dd 60000000 %04x %s40 fd090000000000000000000000000002 %s %s' \
		"$NEAR_MAC$PEER_MAC" $((${#payload} / 2)) "$2" "$1" "$payload"
}

# The peer asks who has 10.9.0.1.
arp_frame() {
	echo "ffffffffffff$PEER_MAC 0806 0001 0800 06 04 0001 $PEER_MAC 0a090002 000000000000 0a090001"
}

# A spanning tree's configuration, with a different value in each field.
stp_frame() {
	echo "0180c2000000$PEER_MAC 0026 424203 0000 00 00 01 1000 02000000000a 00000013" \
		"2000 02000000000b 8005 0100 1400 0200 0f00"
}

# Makes near and far the ports of a bridge.
add_bridge() {
	load_module bridge
	ip -batch - <<-END
		link add span address 02:00:00:00:00:01 up type bridge mcast_snooping 0
		link set near master span
		link set far master span
	END
	await links_are_up span
}

# Starts the case again in a new network namespace, with loopback up. It stays on one CPU, so that
# packets are handled in the order in which they were sent.
own_network() {
	[[ -n ${HAS_OWN_NETWORK-} ]] || HAS_OWN_NETWORK=1 exec unshare -n taskset 1 bash "$0"
	ip link set lo up
}

# stop_session PID NAME: ends a session of start, and passes on what it complained of.
stop_session() {
	kill -TERM "$1"
	wait "$1" || echo "$2 failed" >&2
}

# Prints "NAME VALUE" for each of the network's counters.
counters() {
	awk '$2 !~ /^[0-9-]/ { split($0, names); next }
		/^(Ip|Tcp)(Ext)?:/ { for (i = 2; i <= NF; i++) print names[i], $i }' /proc/net/{snmp,netstat}
}

declare -A sessions

# start_examples NAME...: runs each NAME.ko until stop_examples names it.
start_examples() {
	local name

	for name; do
		start "$name" tapline-run "$name.ko"
		sessions[$name]=$!
	done
}

stop_examples() {
	local name

	for name; do
		stop_session "${sessions[$name]}" "$name"
	done
}
