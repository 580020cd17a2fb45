"""Lists the mutants: cargo-mutants', and our own in `update` and in `new`, which it passes over."""

from __future__ import annotations

import hashlib
import json
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target" / "mutants"

SWAPS = {
    "==": "!=", "!=": "==", "<": "<=", "<=": "<", ">": ">=", ">=": ">",
    "&&": "||", "||": "&&", "&": "|", "|": "&", "^": "|",
    "+": "-", "-": "+", "<<": ">>", ">>": "<<",
    "!": "", "true": "false", "false": "true", ".any()": ".all()", ".all()": ".any()",
}  # fmt: skip

# rustfmt ends a method at its own indentation, and puts spaces around binary operators.
OWN = re.compile(r"(?ms)^( *)(?:pub\S* )?fn (?:update|new)\b[^{]*\{\n(.*?)^\1\}")
TOKEN = re.compile(
    r"""(?P<skipped> //.* | ::<[^>]*> | ".*" )
      | (?<=\s) (?: [=!<>]= | && | \|\| | << | >> | [-+&|^<>] ) (?=\s)
      | (?<!\w) ! (?=[\w(])
      | \b (?: true | false | 0x[0-9A-Fa-f_]+ | 0b[01_]+ | \d+ ) \b
      | \. (?: any | all ) \(\)""",
    re.VERBOSE,
)
SIGNATURE = re.compile(r"^ *(?:pub\S* )?(const )?fn .*?\{\n", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Function:
    """Where a function's signature starts, its body starts, and its closing brace stands."""

    path: str
    start: int
    body: int
    end: int
    # Stands for it in the notes of what a test has reached. Edits to other code leave it as it is.
    number: int = 0


@dataclass(frozen=True)
class Mutant:
    """One edit: in the file `path`, the text from `start` to `end` becomes `new`."""

    path: str
    line: int
    start: int
    end: int
    new: str
    # None in what is evaluated at compile time.
    function: Function | None
    # The changed line, or words for a larger change. Other edits to the file leave it as it is.
    change: str

    @property
    def name(self) -> str:
        """What `excused.txt` calls it."""
        return f"{self.path}: {self.change}"

    @cached_property
    def number(self) -> int:
        """What `MUTANT` holds to switch it on."""
        return checksum(self.name)

    @cached_property
    def places(self) -> list[int | str | None]:
        """Its function, its file and its folder."""
        function = self.function.number if self.function else None
        return [function, self.path, str(Path(self.path).parent)]

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.change}"


def checksum(text: str) -> int:
    """Return a number of 63 bits for a name."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) >> 1


@cache
def read(path: str) -> str:
    """Return the text of one of the crate's files."""
    return (ROOT / path).read_text(encoding="utf-8")


def changed_line(text: str, start: int, end: int, new: str) -> str:
    """Return the line that holds an edit, with the edit marked."""
    before, after = text[text.rfind("\n", 0, start) + 1 : start], text[end : text.find("\n", end)]
    return f"{before}«{text[start:end]} → {new}»{after}".strip()


def cargo_mutants(*arguments: str) -> str:
    """Return what cargo-mutants prints. `.cargo/mutants.toml` gives it the files."""
    sources = [ROOT / ".cargo/mutants.toml", *sorted(ROOT.glob("src/**/*.rs"))]
    # It takes some seconds, so the answer is kept for as long as they stay the same.
    kept = WORK / "lists" / f"{checksum(str([arguments, *map(Path.read_bytes, sources)])):x}"
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(subprocess.check_output(["cargo", "mutants", *arguments], cwd=ROOT))
    return kept.read_text(encoding="utf-8")


def token_by_token() -> Iterator[Mutant]:
    """Change each operator and constant. A number has its lowest bit flipped, so it still fits."""
    for path in sorted(cargo_mutants("--list-files").split()):
        text = read(path).split("\n#[cfg(test)]\n")[0]
        for method in OWN.finditer(text):
            function = Function(path, method.start(), method.start(2), method.end() - 1)
            for token in TOKEN.finditer(text, *method.span(2)):
                if token["skipped"]:
                    continue
                new = SWAPS[token[0]] if token[0] in SWAPS else str(int(token[0], 0) ^ 1)
                line = text.count("\n", 0, token.start()) + 1
                change = changed_line(text, *token.span(), new)
                yield Mutant(path, line, *token.span(), new, function, change)


def offsets(text: str, span: dict[str, dict[str, int]]) -> tuple[int, int]:
    """Turn the lines and columns of cargo-mutants into offsets."""
    lines = text.splitlines(keepends=True)
    start, end = (
        sum(map(len, lines[: at["line"] - 1])) + at["column"] - 1
        for at in (span["start"], span["end"])
    )
    return start, end


def from_cargo_mutants() -> Iterator[Mutant]:
    """Yield what cargo-mutants finds."""
    for entry in json.loads(cargo_mutants("--list", "--json")):
        path, new, text = entry["file"], entry["replacement"], read(entry["file"])
        start, end = offsets(text, entry["span"])
        function = None
        if entry["function"]:
            first, last = offsets(text, entry["function"]["span"])
            signature = SIGNATURE.search(text, text.rfind("\n", 0, first) + 1)
            if signature and not signature[1]:
                function = Function(path, signature.start(), signature.end(), last - 1)
        if entry["genre"] == "StructField" and text[end] == ",":
            end += 1
        if entry["genre"] in ("BinaryOperator", "UnaryOperator"):
            change = changed_line(text, start, end, new)
        else:
            change = " ".join(entry["name"].split(": ", 1)[1].split())
        yield Mutant(path, entry["span"]["start"]["line"], start, end, new, function, change)


def outermost(inner: Function, functions: set[Function]) -> Function:
    """Return the function that holds `inner`, or `inner` itself. It is copied whole."""
    around = (f for f in functions if f.path == inner.path and f.start <= inner.start < f.end)
    outer = min(around, key=lambda function: function.start)
    text = read(outer.path)
    signature = text[outer.start : outer.body]
    namesakes = text.count(signature, 0, outer.start)
    return replace(outer, number=checksum(f"{outer.path} {signature} {namesakes}"))


def every_mutant() -> Iterator[Mutant]:
    """Yield them all, numbering those that would share a name."""
    mutants = [*token_by_token(), *from_cargo_mutants()]
    functions = {mutant.function for mutant in mutants if mutant.function}
    outer = {function: outermost(function, functions) for function in functions}
    seen: Counter[str] = Counter()
    for mutant in mutants:
        seen[mutant.name] += 1
        suffix = f" #{seen[mutant.name]}" if seen[mutant.name] > 1 else ""
        function = mutant.function and outer[mutant.function]
        yield replace(mutant, function=function, change=mutant.change + suffix)
