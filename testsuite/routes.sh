# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# For the cases that take each route to an event, with fixtures/tapsets/routes.stp.

# by_route AMOUNT: sums up that tapset's lines, for routes that should have 3 hits and that amount.
# Aliases that saw the same share a line, and so do places.
by_route() {
	LC_ALL=C sort | awk -v amount="$1" '
		{ routes[$1 " " $2] = routes[$1 " " $2] " " $3 ($4 == 3 && $5 == amount ? "" : "(" $4 "," $5 ")") }
		END { for (key in routes) print key routes[key] }' | gather 2 | gather 1
}

# gather FIELD: joins, with commas, that field of the lines that are otherwise the same.
gather() {
	LC_ALL=C sort | awk -v field="$1" '
		{ value = $field; $field = "@"; values[$0] = values[$0] (values[$0] == "" ? "" : ",") value }
		END { for (line in values) { text = line; sub(/@/, values[line], text); print text } }' |
		LC_ALL=C sort
}

# Starts the case again among mounts of its own.
own_mounts() {
	[[ -n ${HAS_OWN_MOUNTS-} ]] || HAS_OWN_MOUNTS=1 exec unshare -m bash "$0"
}
