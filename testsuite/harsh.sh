#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# harsh.sh MODULE...: in a guest that under_harsh_conditions has booted, runs each module while NMIs
# come, the machine is busy, a CPU goes and returns, and the machine sleeps. All that is done once
# with the kprobes as breakpoints, and once after the kernel has turned what it can into jumps.
set -euo pipefail

# A machine that has virtiofs cannot sleep, so the root moves to memory.
if [[ ! -e /in-memory ]]; then
	cp -r root /run/root
	cp "$@" nmis.ko "$0" "$SUITE/helpers.sh" /run/root
	for folder in dev proc sys; do mount --rbind /$folder /run/root/$folder; done
	PATH=/bin FIXTURES=/ exec "$(PATH=/usr/sbin:/usr/bin command -v chroot)" /run/root bash /harsh.sh "$@"
fi
# shellcheck source=testsuite/helpers.sh
. /helpers.sh
# The runner's file is on the host, so stop() shows what a session that failed has said.
unset SESSION_LOGS
other_cpu=/sys/devices/system/cpu/cpu1/online
chipset=/sys/bus/pci/devices/0000:00:1f.0/config
mkfifo /silence
dd if=$chipset of=/acpi-ports bs=8 skip=8 count=1 status=none
for device in /sys/bus/virtio/drivers/virtiofs/virtio*; do
	echo "${device##*/}" >/sys/bus/virtio/drivers/virtiofs/unbind
done

# One CPU is offline between these, which spares the kernel an interrupt for each byte that it patches.
disturb() {
	echo 1 >$other_cpu
	storm 1
	echo mem >/sys/power/state
	# Waking unmaps the ports of ACPI, and without them the next sleep would only seem to happen.
	cmp -s -n 8 /acpi-ports $chipset 0 64 && echo "a sleep was not real"
	dd if=/acpi-ports of=$chipset bs=8 seek=8 conv=notrunc status=none
	echo 0 >$other_cpu
}

# stop NAME PID: prints its last line.
stop() {
	kill -TERM "$2"
	wait "$2" || cat "$1.err"
	tail -n 1 "$1.out"
}

start nmis tapline-run nmis.ko
sender=$!
echo 0 >$other_cpu
for module; do
	# Linux 6.1 warns if an NMI prints while anyone traces printk:console, and a slow NMI says so.
	[[ $module != events.ko ]] || echo 1000000000000 >/sys/kernel/debug/x86/nmi_longest_ns
	echo 0 >/proc/sys/debug/kprobes-optimization
	start probes tapline-run "$module"
	disturb
	echo 1 >/proc/sys/debug/kprobes-optimization
	# Once the optimiser has begun, a CPU waits for it to end before coming online.
	pause
	disturb
	stop probes $!
done
stop nmis $sender
echo "slept $(($(</sys/power/suspend_stats/success) / $#)) times with each"
