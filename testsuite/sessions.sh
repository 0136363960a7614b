# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# For cases in which several scripts watch one workload.
sessions=()

# start_each NAME...: runs each NAME.ko, as start does.
start_each() {
	local name

	for name; do
		start "$name" tapline-run "$name.ko"
		sessions+=("$!")
	done
}

# Ends what start_each began, and fails if any of it has.
stop_each() {
	local session

	kill -TERM "${sessions[@]}"
	for session in "${sessions[@]}"; do
		wait "$session"
	done
	sessions=()
}

# rename PROGRAM NAME: makes ./NAME, which runs the program under a name that a report will show.
rename() {
	ln -s "$(type -P "$1")" "$2"
}
