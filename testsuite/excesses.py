#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""excesses.py GROUP: writes NAME.stp for each script of the group, and prints the names.

Each would use up the translator's stack, memory or time, but for a bound or a linear algorithm.
"""

import sys
from pathlib import Path

MANY = 50_000


def each(count: int, template: str, separator: str = "\n") -> str:
    """The template once for each number: N stands for it, and M for the next."""
    return separator.join(template.replace("N", str(i)).replace("M", str(i + 1)) for i in range(count))


def begin(body: str) -> str:
    return f"\nprobe begin {{ {body} }}\n"


def doubled(body: str, times: int) -> str:
    """Defines @all, as that body doubled so often."""
    return (f"@define m0 %( {body} %)\n" + each(times, "@define mM %( @mN @mN %)") +
            f"@define all %( @m{times} %)")


def calls(count: int, statement: str = "") -> str:
    return "function f0() { exit() }" + each(count, f"global gN function fM() {{ {statement} fN() }}")


def matches(count: int, pattern: str) -> str:
    return begin(each(count, f'println(pp() =~ "{pattern}")'))


PAIRS = ".".join(["{a,b}"] * 13)

GROUPS = {
    "syntax": {
        "bytes": " " * (16 << 20) + begin("exit()"),
        "tokens": begin(";" * 1_000_000),
        "arguments": begin("$1 " * 100_000),
        "sum": begin("println(1" + " + 1" * 400_000 + ")"),
        "assignments": begin("x = " * 2001 + "1"),
        "parentheses": begin("(" * MANY + "1" + ")" * MANY),
        "blocks": begin("{" * 2500 + "exit()" + "}" * 2500),
        "else_if": begin("if (pid()) exit() else " * 2500 + "exit()"),
        "parameters": f"function f({each(257, 'pN', ',')}) {{ }}",
        "overloads": "function f() { next }" * MANY,
        "point_parts": "probe a" + ".a" * MANY + " { }",
        "point_name": "probe a" + "?" * MANY + "b { }",
        "braces": f"probe {PAIRS}.{PAIRS} {{ }}",
        "braces_listed": f"probe {each(300, PAIRS, ',')} {{ }}",
        "braces_condition": f"probe {PAIRS} if (x{' + x' * 1000}) {{ }}",
        "macro_tokens": doubled("x++", 40) + begin("@all"),
        "macro_nothing": doubled("", 40) + begin("@all"),
        "macro_bytes": doubled(f'println("{"x" * MANY}")', 16) + begin("@all"),
        "macro_arguments": "@define d(x) %( @x @x %)" + begin("@d(" * 40 + "x++" + ")" * 40),
        "macro_depth": "@define d(x) %( @x %)" + begin("@d(" * MANY + ")" * MANY),
        "macro_parameters": f"@define d({each(MANY, 'pN', ',')}) %( %)",
    },
    "elaboration": {
        "alias_depth": each(MANY, "probe aN = aM { }") + "probe a0 { exit() }",
        "alias_doubling": each(40, "probe aN = aM?, aM? { }") + "probe a0 { exit() }",
        "alias_suffixes": each(90, "probe aN = aM.x.x.x { }") + "probe a0 { exit() }",
        "alias_wildcards": each(14, "probe ownN = own* { }") + "probe own1 { exit() }",
        "alias_copies": each(2000, "probe ownN = begin { }") + f"probe own* {{ {'exit();' * 5000} }}",
        "sites": 'probe kernel.function("*").call { exit() }' * 500,
        "handler": begin("exit();" * MANY),
        "call_depth": calls(10_001) + begin("f10001()"),
        "call_globals": calls(9000, "gN++") + begin("f9000()"),
        "call_probes": calls(5000) + begin("f5000()") * 5000,
        "dead_chain": begin(each(20_000, "xM = xN") + " exit()"),
        "typed_chain": begin(each(2000, "xN = xM->parent") +
                             ' x2000 = &@cast(0, "task_struct") println(x0)'),
        "probewrite": (f"probe a = begin {{ {'y = @probewrite(x);' * 10_000} }}"
                       f"probe a {{ {'exit();' * 20_000} }}"),
        "regex_steps": matches(1, "((a{99}){99}){99}"),
        "regex_groups": matches(1, "(" * MANY),
        "regex_copies": matches(1, "a{4000}" + "{1}" * MANY),
        "regex_automata": matches(500, "a[ab]{4000}N"),
    },
    "allowed": {
        "deepest": begin("if (pid()) " * 2499 + "println(" + "pid() + (" * 1998 + "1" + ")" * 1999),
        "else_if": begin("if (pid()) exit() else " * 2499 + "exit()"),
        "conditionals": begin("%( 1 == 1 %? " * MANY + "exit()" + " %)" * MANY),
        "joined_strings": begin("println(" + '"abcdefgh" ' * MANY + ")"),
        "one_line": f"probe begin {{ x = pid() {'println(1 / x);' * 5000} }} " * 4,
        "alias_depth": each(99, "probe aN = aM { }") + "probe a99 = begin { } probe a0 { exit() }",
        "stars": f"probe {'a.' * 30}z = begin {{ }} probe a.{'**.' * 15}z {{ exit() }}",
        "call_depth": calls(9990) + begin("f9990()"),
        "typed_chain": begin('x0 = &@cast(0, "task_struct") ' + each(5000, "xM = xN->parent") +
                             " println(x5000)"),
        "type_words": begin(f'println(@cast(0, "{"const " * MANY}int")[0])'),
        "unset_locals": begin(each(15_000, "println(xN + 1)")),
    },
}

for name, text in GROUPS[sys.argv[1]].items():
    Path(f"{name}.stp").write_text(text)
    print(name)
