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

# name_busybodies REPORT PID: prints it with names for the ids of that busybody and of ./children.
name_busybodies() {
	local sleeper runner victim

	read -r sleeper runner victim <children
	sed "s/\b$2\b/PARENT/g; s/\b$sleeper\b/SLEEPER/g; s/\b$runner\b/RUNNER/g; s/\b$victim\b/VICTIM/g; s/( */(/" "$1"
}
