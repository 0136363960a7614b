#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Writes the library's reference, as Markdown, from the comments in the tapsets.

The build makes manual pages of it with reference-to-man.awk, which must know each form written here.
"""

import argparse
import re
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

TAPSETS = Path(__file__).resolve().parent.parent / "tapsets"
NOTICE = "Generated from the comments in tapsets/ by ./dev docs."
SECTIONS = {"probe": "Aliases", "function": "Functions", "@define": "Macros", "global": "Globals"}


@dataclass
class Entry:
    """One public name, as tapline --doc describes it."""

    signature: str
    path: Path
    line: int
    paragraphs: list[str]
    variables: dict[str, str]

    @property
    def kind(self) -> str:
        return self.signature.split()[0]

    @property
    def name(self) -> str:
        return re.split(r"[ :(]", self.signature)[1]

    @property
    def heading(self) -> str:
        text = self.signature.removeprefix(self.kind + " ").removesuffix(" /* guru */")
        return {"probe": text.split()[0], "@define": "@" + text}.get(self.kind, text)

    @property
    def untested(self) -> str:
        """Why no guest can trigger it; "" if one can."""
        return " ".join(self.paragraphs).partition("Untested: ")[2]

    @property
    def description(self) -> list[str]:
        if self.signature.endswith("/* guru */"):
            return [*self.paragraphs[:-1], self.paragraphs[-1] + " It needs `-g`."]
        return self.paragraphs


@dataclass
class Topic:
    name: str
    entries: list[Entry] = field(default_factory=list)

    @property
    def introduction(self) -> list[str]:
        """The title, and then the notes of each of its files."""
        found: list[str] = []
        for path in sorted({entry.path for entry in self.entries}):
            lines = takewhile(lambda line: line.startswith("#") and not line.startswith("# @"),
                              path.read_text().splitlines())
            found += paragraphs_of("\n".join(line[2:] for line in lines))[bool(found):]
        title, _, rest = found[0].partition(". ")
        return [title.rstrip("."), *filter(None, [rest]), *found[1:]]

    @property
    def glossary(self) -> dict[str, str]:
        """The usual meaning of each variable."""
        uses = Counter(pair for entry in self.entries for pair in entry.variables.items())
        return dict(sorted(dict(pair for pair, _ in reversed(uses.most_common())).items()))


def paragraphs_of(text: str) -> list[str]:
    return [" ".join(part.split()) for part in text.split("\n\n") if part.strip()]


def read_entries(tapline: list[str]) -> list[Entry]:
    """Names that start with one underscore are the library's own."""
    text = subprocess.run([*tapline, "--doc", "*"], stdout=subprocess.PIPE, text=True,
                          check=True).stdout
    entries = []
    for signature, file, line, body in re.findall(r"^(\S.*)\n    in (.*):(\d+)\n((?:(?: .*)?\n)*)",
                                                  text, re.MULTILINE):
        term = re.compile(r"^    @(\w+): ?(.*)\n", re.MULTILINE)
        entry = Entry(signature, Path(file).resolve(), int(line), paragraphs_of(term.sub("", body)),
                      dict(term.findall(body)))
        if entry.path.parent.parent == TAPSETS and not re.match(r"_[^_]", entry.name):
            entries.append(entry)
    return sorted(entries, key=lambda entry: (entry.path, entry.line))


def topics_of(entries: list[Entry]) -> list[Topic]:
    topics: dict[str, Topic] = {}
    for entry in entries:
        topics.setdefault(entry.path.stem, Topic(entry.path.stem)).entries.append(entry)
    return sorted(topics.values(), key=lambda topic: topic.name)


def describe(entry: Entry, glossary: dict[str, str]) -> list[str]:
    """Paragraphs, with code between backquotes."""
    variables = [f"`{name}`" + ("" if text == glossary[name] else f" ({text})")
                 for name, text in entry.variables.items()]
    facts = []
    if entry.kind == "probe":
        facts.append(f"On `{entry.signature.split(' ', 3)[3]}`.")
    if variables:
        facts.append(f"Sets {', '.join(variables)}.")
    return entry.description + [" ".join(facts)] * bool(facts)


def markdown(text: str) -> str:
    parts = text.split("`")
    parts[::2] = [re.sub(r"([\\*<\[|$]|(?<![\w])_)", r"\\\1", part) for part in parts[::2]]
    return "`".join(parts)


def markdown_page(topic: Topic) -> str:
    title, *notes = map(markdown, topic.introduction)
    blocks = [f"<!-- {NOTICE} -->", f"# {title}", *notes]
    glossary = topic.glossary
    for kind, section in SECTIONS.items():
        entries = [entry for entry in topic.entries if entry.kind == kind]
        blocks += [f"## {section}"] * bool(entries)
        for entry in entries:
            text = "\n\n  ".join(map(markdown, describe(entry, glossary)))
            blocks.append(f"- **`{entry.heading}`**: {text}")
        if kind == "probe" and glossary:
            blocks.append("\n".join(["| variable | |", "|---|---|"] + [
                f"| `{name}` | {markdown(text)} |" for name, text in glossary.items()]))
    return "\n\n".join(blocks) + "\n"


def markdown_index(topics: list[Topic]) -> str:
    lines = [f"<!-- {NOTICE} -->", "", "# The library", "",
             "These pages describe the functions, aliases, globals and macros that every script can use.",
             "`tapline --doc NAME` prints the entry for one name. Use it for the",
             "[aliases of system calls](../probes.md#system-calls), which are not listed here.", "",
             "| topic | subject | includes |", "|---|---|---|"]
    for topic in topics:
        families = dict.fromkeys(entry.name.split(".")[0] + ".*" * ("." in entry.name)
                                 for entry in topic.entries if entry.kind == "probe")
        others = list(dict.fromkeys("@" * (entry.kind == "@define") + entry.name
                                    for entry in topic.entries if entry.kind != "probe"))
        names = [f"`{name}`" for name in [*families, *others[:3]]] + ["…"] * (len(others) > 3)
        lines.append(f"| [{topic.name}]({topic.name}.md) | {markdown(topic.introduction[0])} | "
                     f"{', '.join(names)} |")
    lines += ["", "## What the tests cannot trigger", "", "| alias | why |", "|---|---|"]
    reasons: dict[str, list[str]] = {}
    for entry in (entry for topic in topics for entry in topic.entries if entry.untested):
        reasons.setdefault(entry.untested, []).append(f"`{entry.name}`")
    lines += [f"| {', '.join(names)} | {markdown(reason)} |" for reason, names in reasons.items()]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="gets reference/, which is emptied first")
    parser.add_argument("tapline", nargs=argparse.REMAINDER, help="the translator, with options")
    options = parser.parse_args()

    topics = topics_of(read_entries(options.tapline))
    pages = {f"{topic.name}.md": markdown_page(topic) for topic in topics}
    pages["README.md"] = markdown_index(topics)
    folder = options.folder / "reference"
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("*.md"):
        old.unlink()
    for name, text in pages.items():
        (folder / name).write_text(text)


if __name__ == "__main__":
    main()
