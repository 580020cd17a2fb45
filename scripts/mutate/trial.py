"""Runs tests against a mutant, the most promising first."""

from __future__ import annotations

import os
import signal
import subprocess
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from mutants import Function, Mutant
from weave import CRATE

LEFT_OUT = (
    # These could take credit for a mutant that they have not seen: the terminal's tests run
    # against the clock, the picture of `play` changes with any ROM, and `layers` reads the source.
    "play::",
    "cli::play::",
    "layers::",
    # With a mutant's arguments, a real programmer could reach an attached board.
    "flow::flash::the_real_programmers",
)
MEMORY_KIB = 4 << 20


class BrokenTest(Exception):
    """A test fails with no mutant."""


@dataclass(eq=False)
class Test:
    """One test, and what is known of it."""

    program: Path
    name: str
    seconds: float = 0.0
    reaches: set[int] = field(default_factory=set)
    # By the mutant's function, and by its file.
    catches: Counter[Function | str | None] = field(default_factory=Counter)
    misses: Counter[Function | None] = field(default_factory=Counter)

    def run(self, switch: str, limit: float) -> bool | None:
        """Return whether it passes, or None if it takes more than `limit` seconds."""
        capped = ["sh", "-c", f'ulimit -v {MEMORY_KIB}; exec "$@"', "sh"]
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            settings = {
                "MUTANT": switch,
                "TMPDIR": scratch,
                "CARGO_MANIFEST_DIR": str(CRATE),
                "INSTA_WORKSPACE_ROOT": str(CRATE),
                "INSTA_UPDATE": "no",
                "PROPTEST_MAX_SHRINK_ITERS": "0",
                "RUST_BACKTRACE": "0",
            }
            process = subprocess.Popen(
                [*capped, str(self.program), "--exact", self.name],
                cwd=CRATE,
                env={**os.environ, **settings},
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            try:
                process.communicate(timeout=limit)
                return process.returncode == 0
            except subprocess.TimeoutExpired:
                # The whole group, or a simulator would run on.
                os.killpg(process.pid, signal.SIGKILL)
                process.communicate()
                return None

    def survey(self, limit: float) -> bool:
        """Note its time and the functions that it reaches. Return whether it is quick enough."""
        with tempfile.NamedTemporaryFile() as notes:
            start = time.monotonic()
            passed = self.run(notes.name, limit)
            self.seconds = time.monotonic() - start
            self.reaches = set(map(int, notes.read().split()))
        if passed is False:
            raise BrokenTest(self.name)
        return passed is True

    def promise(self, mutant: Mutant) -> float:
        """Guess at its catches a second, from its aim and its record with nearby mutants."""
        aim = 2 / (1 + len(self.reaches))
        caught = self.catches[mutant.function] + self.catches[mutant.path] / 4
        return (aim + caught) / (1 + self.misses[mutant.function]) / self.seconds


def tests_in(program: Path) -> list[Test]:
    """Return the program's tests that may judge a mutant."""
    listing = subprocess.check_output([program, "--list", "--format=terse"], text=True)
    names = [line.removesuffix(": test") for line in listing.splitlines()]
    wanted = (name for name in names if not name.startswith(LEFT_OUT) and "::long_" not in name)
    return [Test(program, name) for name in wanted]


def judge(mutant: Mutant, number: int, tests: list[Test], budget: float) -> tuple[str, str]:
    """Return the verdict and the test that gave it. No test starts once `budget` is spent."""
    deadline = time.monotonic() + budget
    for test in sorted(tests, key=lambda test: -test.promise(mutant)):
        if time.monotonic() > deadline:
            break
        passed = test.run(str(number), 5 + 5 * test.seconds)
        if not passed:
            test.catches.update([mutant.function, mutant.path])
            return "hung" if passed is None else "caught", test.name
        test.misses[mutant.function] += 1
    return "MISSED", ""
