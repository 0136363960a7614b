#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# guest.sh SECONDS FOLDER...: in a guest, runs the case in each folder and sends its result to
# run.py. A case that leaves a module loaded fails.
shopt -s nullglob
limit=$1
shift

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
