#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# guest.sh SECONDS FOLDER...: in a guest, runs the case in each folder and sends its result to
# run.py. A case that leaves a module loaded fails, and so does the guest if kmemleak finds anything.
shopt -s nullglob
limit=$1
shift
leaks=/sys/kernel/debug/kmemleak

# An object is reported once two scans have missed it, and it is five seconds old.
scan_for_leaks() {
	sleep 6
	echo scan >$leaks && echo scan >$leaks
}

for folder; do
	cd "$folder" || exit
	read -r randomness <.randomize_va_space
	echo "$randomness" >/proc/sys/kernel/randomize_va_space
	timeout -k5 "$limit" bash case.sh >/run/stdout 2>/run/stderr
	status=$?
	echo 0 >/proc/sys/kernel/randomize_va_space
	for control in /proc/tapline-*; do
		echo "left behind: $control" >>/run/stdout
		pkill -KILL tapline-run
		sleep 2
	done
	mapfile -t sizes < <(stat -c %s /run/stdout /run/stderr)
	echo "$status ${sizes[*]}"
	cat /run/stdout /run/stderr
done
# The kernel says this without a trace, so the launcher takes it for no trouble.
if dmesg | grep deprecated >&2; then
	exit 1
fi
# A check that has switched itself off would find nothing.
if [[ -e $leaks ]]; then
	scan_for_leaks && ! grep . $leaks >&2 && grep -q 'debug_locks: *1' /proc/lockdep_stats
fi
