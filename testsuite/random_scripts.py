#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""random_scripts.py SEED: prints a random script that is well typed, and so must build.

Nothing says what it should print: it is for a kernel that checks itself, and for the fuzzers. It
needs neither -g nor DWARF, and exits within a second of its start. Its values are wild, so most
statements are in a try; an error outside one ends it early, with status 1. Build it with -w.
"""

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace

LONG, STRING, STAT = "long", "string", "stat"
SCALARS = [LONG, STRING]

NUMBERS = ["0", "1", "-1", "2", "7", "8", "63", "64", "255", "511", "512", "4096", "65536",
           "0x7fffffff", "0x100000000", "0x7fffffffffffffff", "0x8000000000000000",
           "0xffff888000000000", "0xffffffff81000000", "0x7ffffffff000", "0777"]
TEXTS = ["", "a", "abc", "1234567", "12345678", "key=42", "a,b;;c", "%s%n", "-17", "0x1f", "/*", "*/",
         r"\"", r"\\", r"\n", r"\t\001\377", "é→", "x" * 63, "ab" * 300]
BINARY = "+ - * / % << >> >>> & | ^ && || < <= == != >= >".split()
COMPARISONS = "< <= == != >= >".split()
ASSIGNMENTS = {LONG: "= += -= *= /= %= <<= >>= &= ^= |=".split(), STRING: ["=", ".="]}
EXTRACTORS = ["@count", "@sum", "@min", "@max", "@avg", "@variance"]
SHAPES = ["@hist_log({})", "@hist_linear({}, 0, 100, 10)", "@hist_linear({}, -500, 500, 7)"]

# In a signature, n is any number, s any string, p perhaps a pointer, and i a small number.
LIBRARY = {
    LONG: """pid() tid() uid() cpu() ppid() target() gettimeofday_ns() jiffies() get_cycles()
        local_clock_us() thread_cpu_ns() user_mode() is_return() stack_used() stack_id() ngroups()
        task_current() task_parent(p) task_pid(p) task_state(p) task_open_file_handles(p) pid2task(i)
        task_fd_lookup(p,i) strlen(s) strtol(s,i) stringat(s,i) strpos(s,s) isinstr(s,s) isdigit(s)
        randint(n) kernel_long(p) kernel_char(p) user_int(p) user_long_error(p) htonl(n) stack(i)
        ustack(i) uaddr() long_arg(i) proc_mem_rss() fp_div(n,n) fp_sqrt(n) string_to_fp(s)
        thread_indent_depth(i) syscall_num(s) speculation() @uderef(8,p) @uregister(7)""".split(),
    STRING: """execname() pexecname() pp() pn() ppfunc() probefunc() cmdline_str() cmdline_arg(i)
        env_var(s) substr(s,n,n) substr(s,i,i) str_replace(s,s,s) tokenize(s,s) tokenize(s)
        text_str(s) text_strn(s,n,i) string_quoted(s) matched(i) kernel_string(p) kernel_string_n(p,n)
        kernel_buffer_quoted(p,i) user_string(p) user_string_n_quoted(p,n) user_string_utf16(p)
        task_execname(p) d_name(p) fullpath_struct_path(p) backtrace() ubacktrace() sprint_backtrace()
        sprint_stack(s) symname(n) symdata(p) usymname(n) ctime(n) errno_str(n) signal_str(i)
        bytes_to_string(n) nsecs_to_string(n) ip_ntop(n) fp_to_string(n,i) thread_indent(i)
        syscall_name(i) _sys_open_flag_str(n) _struct_sockaddr_u(p,i)""".split(),
}
PROCEDURES = """log(s) warn(s) error(s) assert(n,s) print_backtrace() print_ubacktrace() print_stack(s)
    print_regs() start_stopwatch(s) stop_stopwatch(s) speculate(i,s) commit(i) discard(i)""".split()


@dataclass(frozen=True)
class Point:
    text: str
    longs: tuple[str, ...] = ()
    strings: tuple[str, ...] = ()
    is_hot: bool = True
    first_text: str = "pp()"  # is used once, as there is little room for what @entry saves


POINTS = [
    Point("begin", is_hot=False),
    Point("end, error", is_hot=False),
    Point("timer.ms(50)", is_hot=False),
    Point("timer.ms(30).randomize(20)", is_hot=False),
    Point("timer.us(2000)"),
    Point("timer.jiffies(3)"),
    Point("timer.profile"),
    Point("perf.sw.cpu_clock.hz(100)"),
    Point('kernel.function("vfs_read").call', ("$count", "$buf", "$file", "$file->f_inode->i_ino"),
          ("$$parms", "$file$")),
    Point('kernel.function("vfs_read").return', ("$return", "@entry($count)", "@entry(cpu())"),
          ("$$return",), first_text="@entry(execname())"),
    Point('kernel.function("vfs_*stat*").call', (), ("$$parms",)),
    Point('kprobe.function("do_sys_openat2")', ("pointer_arg(2)",)),
    Point('kprobe.function("schedule").return', ("returnval()",)),
    Point('kernel.trace("sched_switch")', ("$prev", "$next->pid"), ("kernel_string($next->comm)",)),
    Point('kernel.trace("softirq_entry"), kernel.trace("softirq_exit")', ("$vec_nr",), ("$$name",)),
    Point('kernel.trace("kmalloc")', ("$ptr", "$bytes_req")),
    Point("syscall.openat, syscall.close, syscall.write", (), ("name", "argstr")),
    Point("syscall.read.return", ("retval",), ("retstr",)),
    Point("syscall_any", ("syscall_nr",), ("name",)),
    Point("vfs.write", ("bytes_to_write", "file"), ("name",)),
    Point("process.begin, process.end"),
]


@dataclass(frozen=True)
class Global:
    name: str
    type: str
    keys: tuple[str, ...]
    size: str
    shape: str
    use: str  # "any", or how handlers keep to a way of sharing: "adds" or "by thread"


@dataclass
class Function:
    name: str
    type: str
    parameters: list[str]
    writes: set[Global] = field(default_factory=set)


@dataclass(frozen=True)
class Place:
    """Where some code stands, which decides what it may hold."""
    point: Point = Point("")
    function: Function | None = None
    walked: frozenset[Global] = frozenset()
    loops: int = 0
    depth: int = 3

    @property
    def inner(self) -> "Place":
        return replace(self, depth=self.depth - 1)


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.functions: list[Function] = []
        self.globals = [self.make_global(f"g{number}") for number in range(self.pick(range(4, 12)))]

    def chance(self, percent: int) -> bool:
        return self.random.randrange(100) < percent

    def several(self, least: int, most: int, make: Callable[[], str]) -> list[str]:
        return [make() for _ in range(self.random.randint(least, most))]

    def make_global(self, name: str) -> Global:
        kind = self.pick([LONG, LONG, STRING, STAT])
        keys = self.several(1, self.pick([1, 2, 3, 9]), lambda: self.pick(SCALARS))
        keys = keys if self.chance(65) else []
        use = self.pick(["any", "any", "by thread" if keys else "any",
                         "any" if kind == STRING else "adds"])
        if use == "by thread":
            keys[0] = LONG
        size = self.pick(["", "", "", "[5]", "[300]", "%[3]", "%[100]", "%"]) if keys else ""
        return Global(name, kind, tuple(keys), size, self.pick(SHAPES), use)

    def find_global(self, place: Place, wanted: Callable[[Global], object],
                    writes: bool = False, adds: bool = False) -> Global | None:
        found = [each for each in self.globals
                 if wanted(each) and not (writes and each in place.walked)
                 and (each.use != "adds" or adds or not place.point.is_hot)]
        chosen = self.pick(found) if found else None
        if chosen and writes and place.function:
            place.function.writes.add(chosen)
        return chosen

    def keys(self, array: Global, place: Place, wild: bool = False) -> str:
        keys = ["*" if wild and self.chance(50) else self.value(kind, place.inner)
                for kind in array.keys]
        return f"[{', '.join(['tid()', *keys[1:]] if array.use == 'by thread' else keys)}]"

    def element(self, variable: Global, place: Place) -> str:
        return variable.name + (self.keys(variable, place) if variable.keys else "")

    def local(self, kind: str) -> str:
        return f"{kind[0]}{self.random.randrange(3)}"

    def target(self, kind: str, place: Place) -> str:
        variable = self.find_global(place, lambda each: each.type == kind, writes=True)
        return self.element(variable, place) if variable and self.chance(60) else self.local(kind)

    def pattern(self, depth: int = 2) -> str:
        def part() -> str:
            atom = self.pick(["a", "b", "=", ".", "[a-z]", "[^0-9]", "[[:digit:]]", r"\\."])
            if depth and self.chance(25):
                atom = f"({self.pattern(depth - 1)})"
            return atom + self.pick(["", "", "*", "+", "?", "{2}", "{0,3}"])
        return "|".join(self.several(1, 2, lambda: "".join(self.several(1, 3, part))))

    def match(self, place: Place) -> str:
        # The automaton of the last is too large, so it runs on the machine.
        pattern = self.pick(["{}", "^{}", "({})$", "({})|a[ab]{{20}}c"]).format(self.pattern())
        return f'({self.value(STRING, place)} {self.pick(["=~", "!~"])} "{pattern}")'

    def formatted(self, place: Place) -> str:
        """The arguments of a printf."""
        text, values = "", []
        for _ in range(self.random.randint(1, 4)):
            conversion = self.pick("dddiuoxXpssscbmM")
            size = self.pick(["", "", "5", "40", "*", ".3", "12.9", ".*", "*.*"])
            flag = self.pick(["", "", "-", "+", " ", "#", "0"])
            if conversion == "b":
                flag, size = "", self.pick("1248")
            text += f"%{flag}{size}{conversion}{self.pick(['', ' ', '%%', ':'])}"
            values += [self.argument("i" if self.chance(95) else "n", place)
                       for _ in range(size.count("*"))]
            values.append(self.argument({"s": "s", "m": "p", "M": "p"}.get(conversion, "n"), place))
        return ", ".join([f'"{text}\\n"', *values])

    def printing(self, place: Place) -> str:
        values = ", ".join(self.several(2, 4, lambda: self.value(self.pick(SCALARS), place)))
        return self.pick([f"printf({self.formatted(place)})"] * 3 +
                         [f"print({values})", f"println({values})", f'printdln("|", {values})'])

    def argument(self, letter: str, place: Place) -> str:
        if letter == "i" and self.chance(80):
            return str(self.random.randrange(-1, 12))
        if letter == "p" and self.chance(60):
            return self.pick(["task_current()", *place.point.longs])
        if letter.isdigit():
            return letter
        return self.value(STRING if letter == "s" else LONG, place)

    def library_call(self, signatures: list[str], place: Place) -> str:
        name, letters = self.pick(signatures)[:-1].split("(")
        arguments = [self.argument(letter, place) for letter in letters.split(",") if letter]
        return f"{name}({', '.join(arguments)})"

    def call(self, kind: str, place: Place) -> str | None:
        callees = [each for each in self.functions
                   if each.type == kind and not each.writes & place.walked]
        if not callees:
            return None
        callee = self.pick(callees)
        if place.function:
            place.function.writes |= callee.writes
        arguments = [self.value(each, place) for each in callee.parameters]
        return f"{callee.name}({', '.join([self.pick('00123'), *arguments])})"

    def read(self, kind: str, place: Place) -> str | None:
        variable = self.find_global(place, lambda each: each.type == kind)
        return variable and self.element(variable, place)

    def histogram(self, place: Place) -> str | None:
        variable = self.find_global(place, lambda each: each.type == STAT)
        return variable and variable.shape.format(self.element(variable, place))

    def membership(self, place: Place) -> str | None:
        array = self.find_global(place, lambda each: each.keys)
        return array and f"({self.keys(array, place, self.chance(30))} in {array.name})"

    def assignment(self, kind: str, place: Place) -> str:
        return f"{self.target(kind, place)} {self.pick(ASSIGNMENTS[kind])} {self.value(kind, place)}"

    def atom(self, kind: str, place: Place) -> str:
        if self.chance(50):
            return self.pick([self.local(kind),
                              *(place.point.longs if kind == LONG else place.point.strings)])
        if kind == STRING:
            return f'"{self.pick(TEXTS)}"'
        return self.pick(NUMBERS) if self.chance(50) else str(self.random.randrange(1, 100))

    def value(self, kind: str, outer: Place) -> str:
        if outer.depth <= 0 or self.chance(25):
            return self.atom(kind, outer)
        place = outer.inner

        def number() -> str:
            return self.value(LONG, place)

        def text() -> str:
            return self.value(STRING, place)

        ways: list[Callable[[], str | None]] = [
            lambda: self.read(kind, place),
            lambda: self.call(kind, place),
            lambda: self.library_call(LIBRARY[kind], place),
            lambda: self.library_call(LIBRARY[kind], place),
            lambda: f"({self.assignment(kind, place)})",
            lambda: f"({number()} ? {self.value(kind, place)} : {self.value(kind, place)})",
        ]
        ways += [
            lambda: f"({number()} {self.pick(BINARY)} {number()})",
            lambda: f"({number()} {self.pick(BINARY)} {number()})",
            lambda: f"({text()} {self.pick(COMPARISONS)} {text()})",
            lambda: f"{self.pick('!~-+')}({number()})",
            lambda: self.pick(["({}++)", "(--{})"]).format(self.target(LONG, place)),
            lambda: self.membership(place),
            lambda: self.match(place),
            lambda: (stat := self.read(STAT, place)) and f"{self.pick(EXTRACTORS)}({stat})",
            lambda: (shape := self.histogram(place)) and f"{shape}[{self.argument('i', place)}]",
            lambda: f'@cast({self.argument("p", place)}, "task_struct")->real_parent->tgid',
        ] if kind == LONG else [
            lambda: f"({text()} . {text()})",
            lambda: f"s{self.printing(place)}",
            lambda: (shape := self.histogram(place)) and f"sprint({shape})",
        ]
        return self.pick(ways)() or self.atom(kind, place)

    def addition(self, place: Place) -> str | None:
        variable = self.find_global(place, lambda each: each.type != STRING, writes=True, adds=True)
        return variable and (f"{self.element(variable, place)} "
                             f"{'<<<' if variable.type == STAT else '+='} {self.value(LONG, place)}")

    def deletion(self, place: Place) -> str | None:
        variable = self.find_global(place, lambda each: True, writes=True)
        if not variable:
            return None
        is_whole = not variable.keys or (variable.use != "by thread" and self.chance(30))
        return f"delete {variable.name}{'' if is_whole else self.keys(variable, place, True)}"

    def walk(self, place: Place) -> str | None:
        array = self.find_global(place, lambda each: each.keys and
                                 (each.use == "any" or not place.point.is_hot))
        if not array:
            return None
        place = replace(place, walked=place.walked | {array})
        keys = [f"k{place.loops}{kind[0]}{number}" for number, kind in enumerate(array.keys)]
        names = list(keys)
        source = array.name + (self.keys(array, place, True) if self.chance(25) else "")
        if self.chance(35):
            names[self.random.randrange(len(keys))] += self.pick("+-")
        elif self.chance(60):
            source += f" {self.pick(EXTRACTORS[:5]) if array.type == STAT else ''}{self.pick('+-')}"
        value = f"{self.local(array.type)} = " if array.type != STAT and self.chance(40) else ""
        limit = f" limit {self.argument('i', place)}" if place.point.is_hot or self.chance(70) else ""
        uses = [f"{self.local(kind)} = {key}" for key, kind in zip(keys, array.keys)]
        return f"foreach ({value}[{', '.join(names)}] in {source}{limit}) {self.body(place, uses)}"

    def buckets(self, place: Place) -> str | None:
        stat = self.find_global(place, lambda each: each.type == STAT and not each.keys)
        return stat and (f"foreach (l0 = b{place.loops} in {stat.shape.format(stat.name)} limit 9) "
                         f"{self.body(replace(place, walked=place.walked | {stat}), [])}")

    def loop(self, place: Place) -> str:
        counter, turns = f"i{place.loops}", self.pick([1, 2, 3, 5] if place.loops else [2, 4, 20])
        return self.pick([f"for ({counter} = 0; {counter} < {turns}; {counter}++) ",
                          f"{counter} = {turns}; while ({counter}--) "]) + self.body(place, [])

    def body(self, place: Place, first: list[str]) -> str:
        return self.block(replace(place, loops=place.loops + 1), first)

    def jump(self, place: Place) -> str:
        leave = f"return {self.value(place.function.type, place)}" if place.function else "next"
        word = self.pick(["break", "continue", leave] if place.loops else [leave])
        return f"if ({self.value(LONG, place)} % 3 == 1) {word}"

    def guarded(self, place: Place) -> str:
        return (f"try {self.block(place, [])} catch {self.pick(['', '(s0) '])}"
                f"{self.block(place.inner, []) if self.chance(20) else '{ }'}")

    def statement(self, place: Place) -> str:
        roomy = replace(place, depth=self.pick([1, 2, 2, 3]))
        ways: list[Callable[[], str | None]] = [
            lambda: self.assignment(self.pick(SCALARS), roomy),
            lambda: self.addition(roomy),
            lambda: f"s1 = s{self.printing(roomy)}" if place.point.is_hot else self.printing(roomy),
        ] * 2 + [
            lambda: self.printing(roomy),
            lambda: (shape := self.histogram(roomy)) and f"print({shape})",
            lambda: self.library_call(PROCEDURES, roomy),
            lambda: self.deletion(roomy),
            lambda: self.jump(roomy),
        ]
        ways += [
            lambda: f"if ({self.value(LONG, roomy)}) {self.block(place, [])}",
            lambda: (f"if ({self.value(LONG, roomy)}) {self.block(place, [])} "
                     f"else {self.block(place, [])}"),
            lambda: self.loop(place),
            lambda: self.walk(place),
            lambda: self.walk(place),
            lambda: self.buckets(place),
            lambda: self.guarded(place),
        ] if place.depth > 0 else []
        return self.pick(ways)() or self.assignment(LONG, roomy)

    def block(self, place: Place, first: list[str]) -> str:
        return braces(first + self.several(1, 3, lambda: self.statement(place.inner)))

    def locals(self, place: Place) -> list[str]:
        """The first assignments give each its type, whatever is removed."""
        return [f"l0 = l1 = l2 = {self.pick(['pid()', 'cpu()', 'randint(9)', *place.point.longs])}",
                f"s0 = s1 = s2 = {self.pick(['execname()', place.point.first_text])}"]

    def function(self, name: str) -> str:
        function = Function(name, self.pick(SCALARS), self.several(0, 3, lambda: self.pick(SCALARS)))
        place = Place(function=function, depth=2)
        names = [f"p{number}" for number in range(len(function.parameters))]
        typed = ["depth:long", *(f"{each}:{kind}" for each, kind in zip(names, function.parameters))]
        head = f"function {name}:{function.type}({', '.join(typed)})"
        lines = self.locals(place)
        lines += [f"{self.local(kind)} = {each}" for each, kind in zip(names, function.parameters)]
        lines += self.several(1, 2, lambda: self.statement(place))
        if self.chance(50):
            step = self.pick(["- 1"] * 9 + ["+ 1"])
            lines.append(f"if (depth) {self.local(function.type)} = "
                         f"{name}({', '.join([f'depth {step}', *names])})")
        text = f"{head}:2 {braces([*lines, f'return {self.value(function.type, place)}'])}"
        if self.chance(25):
            first = ["if (depth != 1) next", *self.locals(place),
                     f"return {self.value(function.type, place)}"]
            text += f"\n{head}:1 {braces(first)}"
        self.functions.append(function)
        return text

    def probe(self, number: int) -> str:
        place = Place(self.pick(POINTS), depth=2)
        lines = self.several(2, 4, lambda: f"try {self.block(place, [])} catch {{ }}")
        if self.chance(5):
            lines.append(self.statement(place))
        # An emulated machine must have time left to fire the timer that ends the script.
        first = ["if (randint(8)) next"] * place.point.is_hot + self.locals(place)
        condition = " if (is_on)" if self.chance(20) else ""
        if self.chance(75):
            return f"probe {place.point.text}{condition} {braces(first + lines)}"
        return (f"probe alias{number} = {place.point.text} {braces(first)}, {braces(lines[:1])}\n"
                f"probe alias{number}{condition} {braces(lines[1:])}")

    def script(self) -> str:
        parts = ["global is_on = 1", *(f"global {each.name}{each.size}" for each in self.globals)]
        parts += [self.function(f"f{number}") for number in range(self.random.randint(1, 4))]
        parts.append(f"probe begin(-1) {braces([first_value(each) for each in self.globals])}")
        parts += [self.probe(number) for number in range(self.random.randint(3, 6))]
        parts.append(f"probe timer.ms({self.pick([70, 150, 300])}) {{ is_on = !is_on }}")
        parts.append("probe timer.ms(800) { exit() }")
        parts.append(f"probe end(1), error(1) {braces([report(each) for each in self.globals])}")
        return "\n".join(parts)


def braces(statements: list[str]) -> str:
    lines = "".join(f"\n{statement};" for statement in statements)
    return "{" + lines.replace("\n", "\n\t") + "\n}"


def first_value(variable: Global) -> str:
    keys = ", ".join("tid()" if kind == LONG else '"key"' for kind in variable.keys)
    value = {LONG: "= 1", STRING: '= "first"', STAT: "<<< 1"}[variable.type]
    return f"{variable.name}{f'[{keys}]' if keys else ''} {value}"


def report(variable: Global) -> str:
    keys = ", ".join(f"{variable.name}_{number}" for number in range(len(variable.keys)))
    element = f"{variable.name}[{keys}]" if keys else variable.name
    line = f"println(@count({element}))" if variable.type == STAT else f"println({element})"
    return f"foreach ([{keys}] in {variable.name}- limit 20) {line}" if keys else line


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdigit():
        sys.exit("usage: random_scripts.py SEED")
    print(Generator(int(sys.argv[1])).script())
