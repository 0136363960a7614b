#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""expressions.py SEED NAME: writes a random script, NAME.stp, and what it must print, NAME.out.

Each expression is made as text together with a closure that evaluates it, which is the reference:
it shares no code with the translator. The text has only the parentheses that precedence needs.
"""

import operator
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROBES = 12
STATEMENTS_PER_PROBE = 20
LONGEST_STRING = 63
ASSIGNMENT, TERNARY, MEMBERSHIP, COMPARISON, ADDITION, UNARY, ATOM = 0, 1, 7, 8, 10, 12, 13

PRELUDE = """global g = 3, h = -7, gs = "g", numbers, texts
function bump(n) { g += n; return g }
function grow(s) { gs .= s; return gs }
"""


class Fault(Exception):
    """Its argument is the message that catch receives."""


def wrap(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63


def divide(a: int, b: int) -> int:
    if not b:
        raise Fault("division by 0")
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


ARITHMETIC: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "|": (4, operator.or_),
    "^": (5, operator.xor),
    "&": (6, operator.and_),
    "<<": (9, lambda a, b: a << (b & 63)),
    ">>": (9, lambda a, b: a >> (b & 63)),
    ">>>": (9, lambda a, b: a % 2**64 >> (b & 63)),
    "+": (ADDITION, operator.add),
    "-": (ADDITION, operator.sub),
    "*": (11, operator.mul),
    "/": (11, divide),
    "%": (11, lambda a, b: a - divide(a, b) * b),
}
COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
               ">": operator.gt, ">=": operator.ge}
UNARIES: dict[str, Callable[[int], int]] = {"-": operator.neg, "~": operator.invert, "!": operator.not_}


@dataclass
class Expression:
    text: str
    level: int
    value: Callable[[], Any]

    def at(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def infix(left: Expression, sign: str, right: Expression, level: int,
          value: Callable[[], Any]) -> Expression:
    return Expression(f"{left.at(level)} {sign} {right.at(level + 1)}", level, value)


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        # By name, or for a row by the array's name and its key.
        self.memory: dict[Any, Any] = {"g": 3, "h": -7, "gs": "g"}

    def store(self, place: Any, value: Any) -> Any:
        self.memory[place] = value[:LONGEST_STRING] if isinstance(value, str) else wrap(value)
        return self.memory[place]

    def any(self, kind: type, depth: int) -> Expression:
        if depth <= 0:
            return self.random.choice([self.literal, self.read])(kind, 0)
        makers = [self.read, self.assignment, self.ternary, self.call]
        makers += ([self.arithmetic] * 5 + [self.unary, self.comparison, self.logical,
                                            self.increment, self.membership]
                   if kind is int else [self.concatenation] * 2)
        return self.random.choice(makers)(kind, depth - self.random.choice([1, 1, 2]))

    def literal(self, kind: type, depth: int) -> Expression:
        if kind is str:
            text = "".join(self.random.choices("ab%? ", k=self.random.choice([0, 1, 2, 7, 8, 9])))
            return Expression(f'"{text}"', ATOM, lambda: text)
        number = self.random.choice([0, 1, 2, 3, 63, 64, 2**31, 2**63 - 1, 2**63, 2**64 - 1,
                                     self.random.getrandbits(8), self.random.getrandbits(64)])
        spelling = self.random.choice([f"{number}", f"{number:#x}", f"0{number:o}"])
        return Expression(spelling, ATOM, lambda: wrap(number))

    def place(self, kind: type, depth: int) -> Expression:
        """Its value is a key of the memory."""
        if depth < 0 or self.random.random() < 0.7:
            name = self.random.choice(["a", "b", "g", "h"] if kind is int else ["s", "t", "gs"])
            return Expression(name, ATOM, lambda: name)
        array = "numbers" if kind is int else "texts"
        key = self.any(kind, depth - 1)
        return Expression(f"{array}[{key.text}]", ATOM, lambda: (array, key.value()))

    def read(self, kind: type, depth: int) -> Expression:
        place = self.place(kind, depth - 1)
        return Expression(place.text, ATOM, lambda: self.memory.get(place.value(), kind()))

    def assignment(self, kind: type, depth: int) -> Expression:
        place, source = self.place(kind, depth), self.any(kind, depth)
        sign = self.random.choice(["", "."] if kind is str else ["", *ARITHMETIC.keys()])
        sign = "" if sign == ">>>" else sign
        combine = ARITHMETIC[sign][1] if sign in ARITHMETIC else operator.add

        def value() -> Any:
            where, given = place.value(), source.value()
            return self.store(where, combine(self.memory.get(where, kind()), given) if sign else given)

        return Expression(f"{place.text} {sign}= {source.text}", ASSIGNMENT, value)

    def increment(self, kind: type, depth: int) -> Expression:
        place, step = self.place(int, depth), self.random.choice([1, -1])
        sign, is_postfix = "++" if step > 0 else "--", self.random.random() < 0.5

        def value() -> Any:
            where = place.value()
            old = self.memory.get(where, 0)
            new = self.store(where, old + step)
            return old if is_postfix else new

        return Expression(place.text + sign if is_postfix else sign + place.text, UNARY, value)

    def arithmetic(self, kind: type, depth: int) -> Expression:
        sign = self.random.choice(list(ARITHMETIC))
        (level, apply), left, right = ARITHMETIC[sign], self.any(int, depth), self.any(int, depth)
        return infix(left, sign, right, level, lambda: wrap(apply(left.value(), right.value())))

    def concatenation(self, kind: type, depth: int) -> Expression:
        left, right = self.any(str, depth), self.any(str, depth)
        return infix(left, ".", right, ADDITION,
                     lambda: (left.value() + right.value())[:LONGEST_STRING])

    def unary(self, kind: type, depth: int) -> Expression:
        sign, inner = self.random.choice(list(UNARIES)), self.any(int, depth)
        return Expression(f"{sign} {inner.at(UNARY)}", UNARY, lambda: wrap(UNARIES[sign](inner.value())))

    def comparison(self, kind: type, depth: int) -> Expression:
        sign, compared = self.random.choice(list(COMPARISONS)), self.random.choice([int, str])
        left, right = self.any(compared, depth), self.any(compared, depth)
        return infix(left, sign, right, COMPARISON,
                     lambda: int(COMPARISONS[sign](left.value(), right.value())))

    def logical(self, kind: type, depth: int) -> Expression:
        left, right = self.any(int, depth), self.any(int, depth)
        if self.random.random() < 0.5:
            return infix(left, "||", right, 2, lambda: int(bool(left.value() or right.value())))
        return infix(left, "&&", right, 3, lambda: int(bool(left.value() and right.value())))

    def membership(self, kind: type, depth: int) -> Expression:
        key = self.any(int, depth)
        return Expression(f"[{key.text}] in numbers", MEMBERSHIP,
                          lambda: int(("numbers", key.value()) in self.memory))

    def ternary(self, kind: type, depth: int) -> Expression:
        test, yes, no = self.any(int, depth), self.any(kind, depth), self.any(kind, depth)
        return Expression(f"{test.at(TERNARY + 1)} ? {yes.text} : {no.at(TERNARY)}", TERNARY,
                          lambda: yes.value() if test.value() else no.value())

    def call(self, kind: type, depth: int) -> Expression:
        given = self.random.choice([int, str])
        argument = self.any(given, depth)
        name, changed = {(int, int): ("bump", "g"), (str, str): ("grow", "gs"),
                         (int, str): ("strlen", ""), (str, int): ("sprint", "")}[kind, given]

        def value() -> Any:
            result = argument.value()
            if changed:
                return self.store(changed, self.memory[changed] + result)
            return len(result) if kind is int else str(result)

        return Expression(f"{name}({argument.text})", ATOM, value)

    def probe(self, lines: list[str], output: list[str]) -> None:
        self.memory.update(a=1, b=2, s="s", t="")
        lines.append('probe begin { a = 1; b = 2; s = "s"; t = ""')
        for _ in range(STATEMENTS_PER_PROBE):
            expression = self.any(self.random.choice([int, int, str]), 5)
            is_printed = self.random.random() < 0.7
            statement = f"println({expression.text})" if is_printed else expression.text
            try:
                before = dict(self.memory)
                result = expression.value()
                output += [str(result)] * is_printed
            except Fault as fault:
                # Code whose value is not used may be removed, and its fault with it.
                if not is_printed:
                    self.memory = before
                    continue
                output.append(str(fault))
            lines.append(f"\ttry {{ {statement} }} catch (m) {{ println(m) }}")
        lines.append('\tprintdln("|", a, b, g, h, s, t, gs, numbers[0], texts[""]) }')
        output.append("|".join(str(self.memory[name]) for name in "a b g h s t gs".split()) +
                      f"|{self.memory.get(('numbers', 0), 0)}|{self.memory.get(('texts', ''), '')}")


def main() -> None:
    generator, name = Generator(int(sys.argv[1])), sys.argv[2]
    lines, output = [PRELUDE], list[str]()
    for _ in range(PROBES):
        generator.probe(lines, output)
    Path(f"{name}.stp").write_text("\n".join([*lines, "probe begin { exit() }\n"]))
    Path(f"{name}.out").write_text("\n".join([*output, ""]))


if __name__ == "__main__":
    main()
