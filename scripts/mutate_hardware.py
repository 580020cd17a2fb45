#!/usr/bin/env python3
"""Change one operator or constant at a time in the components' `update` bodies, and run the tests.

rust-hdl makes both the simulation and the Verilog from the text of `update`, so each mutant
is an edit to that text. The edits are made in a copy of the crate under target/mutants/.
A mutant that the tests pass is a gap in them, unless it leaves the behaviour as it was.

    scripts/mutate_hardware.py --list
    scripts/mutate_hardware.py --sample 20 --seed 3
    scripts/mutate_hardware.py src/hardware/fifteen -- --test it fifteen

Exit status: 0 if every mutant was caught, 1 if one was missed or the tests fail as they are.
"""

from __future__ import annotations

import argparse
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "mutants"

SWAPS = {
    "==": "!=", "!=": "==", "<": "<=", "<=": "<", ">": ">=", ">=": ">",
    "&&": "||", "||": "&&", "&": "|", "|": "&", "^": "|",
    "+": "-", "-": "+", "<<": ">>", ">>": "<<",
    "!": "", "true": "false", "false": "true", ".any()": ".all()", ".all()": ".any()",
}  # fmt: skip

# rustfmt ends a method at its own indentation, and puts spaces around binary operators.
BODY = re.compile(r"^( *)fn update\(&mut self\) \{\n(.*?)^\1\}", re.MULTILINE | re.DOTALL)
TOKEN = re.compile(
    r"""(?P<skipped> //.* | ::<[^>]*> )
      | (?<=\s) (?: [=!<>]= | && | \|\| | << | >> | [-+&|^<>] ) (?=\s)
      | (?<!\w) ! (?=[\w(])
      | \b (?: true | false | 0x[0-9A-Fa-f_]+ | 0b[01_]+ | \d+ ) \b
      | \. (?: any | all ) \(\)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Mutant:
    """One edit: in the file `path`, `old` at `offset` becomes `new`."""

    path: Path
    line: int
    column: int
    offset: int
    old: str
    new: str

    def applied_to(self, text: str) -> str:
        """Return the file's text with the edit made."""
        return text[: self.offset] + self.new + text[self.offset + len(self.old) :]

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: `{self.old}` -> `{self.new}`"


def mutants_of(path: Path) -> Iterator[Mutant]:
    """Yield the mutants of one file. A number has its lowest bit flipped, so it still fits."""
    text = (ROOT / path).read_text(encoding="utf-8")
    for body in BODY.finditer(text):
        for token in TOKEN.finditer(text, *body.span(2)):
            if token["skipped"]:
                continue
            old, offset = token[0], token.start()
            new = SWAPS[old] if old in SWAPS else str(int(old, 0) ^ 1)
            line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
            yield Mutant(path, line, column, offset, old, new)


def cargo_test(arguments: list[str], timeout: float | None = None) -> bool:
    """Return whether `cargo test` succeeds in the copy. Running out of time is a failure."""
    environment = {**os.environ, "CARGO_TARGET_DIR": str(WORK / "target")}
    with (WORK / "last.log").open("w") as log:
        process = subprocess.Popen(
            ["cargo", "test", *arguments],
            cwd=WORK / "crate",
            env=environment,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            return process.wait(timeout) == 0
        except subprocess.TimeoutExpired:
            return False
        finally:
            if process.poll() is None:
                # The whole group, or a simulator would run on.
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()


def verdict(mutant: Mutant, arguments: list[str], timeout: float) -> str:
    """Try one mutant, and put its file back."""
    file = WORK / "crate" / mutant.path
    original = file.read_text(encoding="utf-8")
    file.write_text(mutant.applied_to(original), encoding="utf-8")
    try:
        if not cargo_test(["--no-run", *arguments]):
            return "unviable"
        return "MISSED" if cargo_test(arguments, timeout) else "caught"
    finally:
        file.write_text(original, encoding="utf-8")


def try_all(mutants: list[Mutant], arguments: list[str]) -> int:
    """Print a verdict for each mutant, and return the exit status."""
    shutil.rmtree(WORK / "crate", ignore_errors=True)
    unwanted = shutil.ignore_patterns("target", "build", ".git")
    # Fresh times on the copies, or cargo could keep the last run's last mutant.
    shutil.copytree(ROOT, WORK / "crate", ignore=unwanted, copy_function=shutil.copy)
    print("testing the crate as it is", file=sys.stderr)
    built = cargo_test(["--no-run", *arguments])
    start = time.monotonic()
    if not (built and cargo_test(arguments)):
        print(f"the tests fail with no mutant; see {WORK / 'last.log'}", file=sys.stderr)
        return 1
    timeout = 20 + 3 * (time.monotonic() - start)

    tally: Counter[str] = Counter()
    for mutant in mutants:
        result = verdict(mutant, arguments, timeout)
        tally[result] += 1
        print(f"{result:9}{mutant}", flush=True)
    print(", ".join(f"{count} {result.lower()}" for result, count in sorted(tally.items())))
    return 1 if tally["MISSED"] else 0


def main() -> int:
    """Read the command line. What follows `--` goes to `cargo test`."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", nargs="*", type=Path, help="default: src/hardware")
    parser.add_argument("--list", action="store_true", help="only print the mutants")
    parser.add_argument("--sample", type=int, metavar="N", help="take N of them at random")
    parser.add_argument("--seed", type=int, default=1, help="of the sample; default: 1")
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    options = parser.parse_args(words[:split])

    mutants: list[Mutant] = []
    for path in [path.resolve() for path in options.paths] or [ROOT / "src" / "hardware"]:
        if not (path.exists() and path.is_relative_to(ROOT)):
            parser.error(f"{path} is not a file or folder of this crate")
        for file in sorted(path.rglob("*.rs")) if path.is_dir() else [path]:
            mutants.extend(mutants_of(file.relative_to(ROOT)))
    if not mutants:
        parser.error("there is no `update` body to change in these paths")
    if options.sample is not None:
        if options.sample < 1:
            parser.error("--sample needs 1 or more")
        mutants = random.Random(options.seed).sample(mutants, min(options.sample, len(mutants)))

    if options.list:
        print(*mutants, sep="\n")
        return 0
    return try_all(mutants, words[split + 1 :] or ["--lib", "--test", "it"])


if __name__ == "__main__":
    sys.exit(main())
