# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Completes tapline-run and staprun, with bash-completion.

_tapline_run() {
	# shellcheck disable=SC2034 # _init_completion sets them all.
	local cur prev words cword split choice choices=

	_init_completion -s || return
	case $prev in
	-A | -d) choices=$("${words[0]}" --list 2>/dev/null | cut -f1) ;;
	--format) choices='text json csv folded html' ;;
	-C) choices='always never auto' ;;
	-c) mapfile -t COMPREPLY < <(compgen -c -- "$cur") ;;
	-x | -N) _pids ;;
	-o | --prometheus) _filedir ;;
	-[bST] | --prometheus-interval) ;;
	*)
		if [[ $cur == -* ]]; then
			choices=$("${words[0]}" -h | grep -oP '(?<=\s)--?[a-zA-Z][a-z-]*')
		else
			_filedir ko
		fi
		;;
	esac
	for choice in $choices; do
		[[ $choice != "$cur"* ]] || COMPREPLY+=("$choice")
	done
}

complete -F _tapline_run tapline-run staprun
