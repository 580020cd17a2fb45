"""Runs tests against a mutant, the most promising first."""

from __future__ import annotations

import re
import subprocess
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import sandbox
from journal import Journal
from mutants import Mutant
from weave import CRATE

LEFT_OUT = (
    # These could take credit for a mutant that they have not seen: they run against the clock,
    # or the picture of `play` changes with any ROM, or they read or build the source.
    "play::",
    "cli::play::",
    "flow::running::a_signal_ends",
    "flow::running::doctor_gives_up",
    "referee::command::a_design_that_goes_over_a_limit",
    "layers::",
    "new::the_rust_projects_source",
    # Outside the sandbox, these could reach an attached board.
    "flow::flash::the_real_programmers",
    "live::port::",
)
# The shortest wall-clock limit in the product or in a test is twice this.
HARMLESS_DELAY = 5
# The seconds that it costs to start any test.
START = 0.03


class BrokenTest(Exception):
    """A test fails with no mutant."""


@dataclass(eq=False)
class Test:
    """One test, and what is known of it."""

    program: Path
    name: str
    # Its name and a checksum of its file. What is known of it holds for as long as this does.
    key: str
    seconds: float = 0.0
    reaches: set[int] = field(default_factory=set)
    # Whether it has passed with no mutant since the last build.
    is_sound: bool = False
    # By the mutant's function, its file and its folder.
    catches: Counter[int | str | None] = field(default_factory=Counter)
    misses: Counter[int | str | None] = field(default_factory=Counter)

    def run(self, mutant: int | None, limit: float) -> bool | None:
        """Return whether it passes, or None if it takes more than `limit` seconds."""
        return self.attempt(mutant, limit)[0].passed

    def attempt(self, mutant: int | None, limit: float) -> tuple[sandbox.Outcome, set[int]]:
        """Return the outcome, and with no mutant the functions that it has reached."""
        with tempfile.NamedTemporaryFile() as notes:
            settings = {
                "MUTANT": notes.name if mutant is None else str(mutant),
                "CARGO_MANIFEST_DIR": str(CRATE),
                "INSTA_WORKSPACE_ROOT": str(CRATE),
                "INSTA_UPDATE": "no",
                "PROPTEST_MAX_SHRINK_ITERS": "0",
                "RUST_BACKTRACE": "0",
                # A woven function has the variables of all its versions.
                "RUST_MIN_STACK": str(32 << 20),
            }
            command = [str(self.program), "--exact", self.name]
            outcome = sandbox.run(command, CRATE, settings, notes.name, limit)
            if outcome.passed is False and outcome.delay > HARMLESS_DELAY:
                # The load may have made a tool late. That seldom happens twice.
                outcome = sandbox.run(command, CRATE, settings, notes.name, limit)
            return outcome, set(map(int, notes.read().split()))

    def survey(self, limit: float, journal: Journal) -> bool | None:
        """Note its time and the functions that it reaches. Return the same as `run`."""
        known = journal.entries.get(self.key)
        if not known or not known["ended"] and known["seconds"] < limit:
            outcome, reaches = self.attempt(None, limit)
            if outcome.passed is False:
                return False
            self.is_sound = bool(outcome.passed)
            known = {"ended": self.is_sound, "seconds": outcome.seconds, "reaches": list(reaches)}
            journal.note(self.key, **known)
        self.seconds, self.reaches = known["seconds"], set(known["reaches"])
        return known["ended"] or None

    def limit(self) -> float:
        """Return the seconds after which it counts as hung."""
        return 2 + 3 * self.seconds

    def learn(self, mutant: Mutant, has_caught: bool) -> None:
        """Add to its record."""
        (self.catches if has_caught else self.misses).update(mutant.places)

    def promise(self, mutant: Mutant) -> float:
        """Guess at its catches a second, from its aim and its record with nearby mutants."""
        is_its_own = self.name.startswith(Path(mutant.path).parts[1])
        chance = 0.5 if is_its_own else 0.02 + 1 / (10 + len(self.reaches))
        for place in reversed(mutant.places):
            tries = self.catches[place] + self.misses[place]
            chance = (self.catches[place] + 4 * chance) / (tries + 4)
        # Having caught one in this file, it is worth a try after the likelier ones have missed.
        chance = max(chance, 0.2 if self.catches[mutant.path] else 0)
        return chance / (START + self.seconds)


def tests_in(programs: list[Path]) -> Iterator[Test]:
    """Yield the tests that may judge a mutant."""
    checksums: defaultdict[str, int] = defaultdict(int)
    for file in [*CRATE.glob("src/**/*.rs"), *CRATE.glob("tests/**/*.rs")]:
        text = file.read_text(encoding="utf-8").split("#[cfg(test)]")[-1]
        for function in re.findall(r"#\[test\]\s+(?:#.*\s+)*fn (\w+)", text):
            checksums[function] ^= zlib.crc32(text.encode())
    for program in programs:
        listing = subprocess.check_output([program, "--list", "--format=terse"], text=True)
        for name in (line.removesuffix(": test") for line in listing.splitlines()):
            if not name.startswith(LEFT_OUT) and "::long_" not in name:
                yield Test(program, name, f"{name} {checksums[name.split('::')[-1]]:08x}")


def judge(
    mutant: Mutant, number: int, tests: list[Test], budget: float
) -> tuple[str, str, list[str]]:
    """Return the verdict, the test that gave it, and the keys of the tests that passed."""
    promises = {test: test.promise(mutant) for test in tests}
    passed: list[str] = []
    while promises := {test: it for test, it in promises.items() if test.seconds <= budget}:
        test = max(promises, key=promises.__getitem__)
        has_passed = test.run(number, test.limit())
        test.learn(mutant, not has_passed)
        if not has_passed:
            if number and not test.is_sound and not test.run(0, test.limit()):
                raise BrokenTest(test.name)
            test.is_sound = True
            return "hung" if has_passed is None else "caught", test.name, passed
        passed.append(test.key)
        budget -= test.seconds
        del promises[test]
        # Its neighbours are likely to miss what it has missed.
        module = test.name.rpartition("::")[0]
        for other in promises:
            promises[other] *= 0.7 if other.name.startswith(module) else 1
    return "missed", "", passed
