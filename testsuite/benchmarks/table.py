# SPDX-License-Identifier: GPL-2.0-or-later
"""Prints figures beside their goals, and beside the other tracers' with Tapline's ratio to each."""

from dataclasses import dataclass

from benchmarks.bench import Peers

NAME_WIDTH = 40


@dataclass
class AtLeast:
    """A goal is an upper limit unless it is one of these."""

    figure: float


def number(figure: float) -> str:
    return f"{figure:,.0f}" if abs(figure) >= 10 or figure == int(figure) else f"{figure:.2f}"


def goal_cell(ours: float, goal: float | AtLeast | None) -> str:
    if goal is None:
        return ""
    if isinstance(goal, AtLeast):
        return f"{'' if ours >= goal.figure else 'missed '}>= {number(goal.figure)}"
    return f"{'' if ours <= goal else 'missed '}<= {number(goal)}"


def peer_cell(ours: float, theirs: float | None) -> str:
    if theirs is None:
        return "-"
    return f"{number(theirs)} ({ours / theirs:.2f})" if theirs else number(theirs)


class Table:
    def __init__(self, title: str, peers: Peers | None = None) -> None:
        """Prints the heading. Without peers, the table is of Tapline alone."""
        self.has_bpftrace = bool(peers and peers.bpftrace)
        self.has_stap = bool(peers and peers.stap)
        print(f"\n{title}")
        self.line("", "tapline", "goal", "bpftrace (ratio)", "SystemTap (ratio)")

    def line(self, name: str, ours: str, goal: str, bpftrace: str, stap: str) -> None:
        text = f"  {name:<{NAME_WIDTH}}{ours:>11}{goal:>20}"
        text += f"{bpftrace:>20}" * self.has_bpftrace + f"{stap:>20}" * self.has_stap
        print(text.rstrip(), flush=True)

    def row(self, name: str, ours: float, goal: float | AtLeast | None = None,
            bpftrace: float | None = None, stap: float | None = None) -> None:
        self.line(name, number(ours), goal_cell(ours, goal), peer_cell(ours, bpftrace),
                  peer_cell(ours, stap))
