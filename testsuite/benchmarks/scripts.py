# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs one workload under a script in each tracer, and collects the numbers that it prints."""

import shlex
from dataclasses import dataclass, field

from benchmarks.bench import Bench, Guest

# getppid() calls this once.
FUNCTION = "__task_pid_nr_ns"
CALL = f'kernel.function("{FUNCTION}").call'
RETURN = f'kernel.function("{FUNCTION}").return'

Figures = dict[str, list[float]]


@dataclass
class Script:
    workload: str
    text: str
    bpftrace: str | None = None
    """The same at its fastest. Only a script that has this is given to the peers."""
    goal: float | None = None
    flags: list[str] = field(default_factory=list)


def commands_for(bench: Bench, script: Script) -> dict[str, str]:
    """By tracer. bpftrace runs no shell of its own."""
    shell = shlex.quote(str(bench.save_command(script.workload)))
    words = [*script.flags, "-e", script.text]
    commands = {"none": shell,
                "tapline": f"tapline-run -o /dev/null {bench.compile(*words)} -c {shell}"}
    if script.bpftrace and bench.peers.bpftrace:
        commands["bpftrace"] = shlex.join([str(bench.peers.bpftrace), "-q", "-o", "/dev/null", "-e",
                                           script.bpftrace, "-c", f"/bin/bash {shell}"])
    if script.bpftrace and (module := bench.compile_with_stap(*words)):
        commands["stap"] = f"{bench.peers.staprun} -o /dev/null {module} -c {shell}"
    return commands


def run_all(bench: Bench, guest: Guest, commands: dict[str, dict[str, str]]) -> dict[str, Figures]:
    """In one guest. A peer that fails is left out; Tapline must not."""
    jobs = [(name, tracer) for name, by_tracer in commands.items() for tracer in by_tracer]
    lines = [f"printed=$({commands[name][tracer]})"
             f"{'' if tracer in ('none', 'tapline') else ' || printed='}; echo $printed"
             for name, tracer in jobs]
    results: dict[str, Figures] = {name: {} for name in commands}
    for (name, tracer), line in zip(jobs, bench.live(guest, *lines).splitlines(), strict=True):
        if line:
            results[name][tracer] = [float(word) for word in line.split()]
    return results


def run_scripts(bench: Bench, guest: Guest, scripts: dict[str, Script]) -> dict[str, Figures]:
    return run_all(bench, guest,
                   {name: commands_for(bench, script) for name, script in scripts.items()})


def added_times(figures: Figures) -> dict[str, float]:
    """By tracer, for a workload that prints one time."""
    return {tracer: times[0] - figures["none"][0] for tracer, times in figures.items()
            if tracer != "none"}
