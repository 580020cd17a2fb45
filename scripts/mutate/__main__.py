"""Test the tests: make one small change to the code at a time, and see whether a test fails.

    python3 scripts/mutate                       # everything
    python3 scripts/mutate src/hardware/fifteen  # one folder or file
    python3 scripts/mutate --again               # what the last run missed

It needs cargo-mutants, and works on a copy of the crate under target/mutants/.
Mutants that no test can catch are listed, with the reason, in excused.txt.

Exit status: 0 if every other mutant was caught, and otherwise 1.
"""

from __future__ import annotations

import argparse
import os
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mutants import ROOT, Mutant, every_mutant
from trial import BrokenTest, judge, tests_in
from weave import WORK, BuildFailed, build_alone, build_woven, numbered

EXCUSED = Path(__file__).with_name("excused.txt")
MISSED = WORK / "missed.txt"


def names_in(file: Path) -> set[str]:
    """Return the mutants that a file names, one a line."""
    lines = file.read_text(encoding="utf-8").splitlines()
    return {line.strip() for line in lines if line.strip() and not line.startswith("#")}


def verdicts(mutants: list[Mutant], budget: float) -> Iterator[tuple[Mutant, str, str]]:
    """Yield each mutant with its verdict, and the test that gave that."""
    switchable = dict(enumerate((mutant for mutant in mutants if mutant.function), start=1))
    print(f"building {len(switchable)} mutants into one crate", file=sys.stderr)
    programs, viable = build_woven(switchable)
    yield from ((switchable[n], "unviable", "") for n in sorted(switchable.keys() - viable.keys()))

    print("finding the functions that each test reaches", file=sys.stderr)
    tests = [test for program in programs for test in tests_in(program)]
    functions = numbered(viable)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        quick = list(pool.map(lambda test: test.survey(budget), tests))
        tests = [test for test, is_quick in zip(tests, quick, strict=True) if is_quick]

        def attempt(number: int, mutant: Mutant) -> tuple[Mutant, str, str]:
            assert mutant.function
            reaching = [test for test in tests if functions[mutant.function] in test.reaches]
            return mutant, *judge(mutant, number, reaching, budget)

        yield from pool.map(attempt, viable.keys(), viable.values())

    for mutant in mutants:
        if not mutant.function:
            verdict = judge(mutant, 0, tests, budget) if build_alone(mutant) else ("unviable", "")
            yield mutant, *verdict


def report(mutants: list[Mutant], excused: set[str], budget: float) -> int:
    """Print each verdict as it comes and then the totals, and return the exit status."""
    tally = Counter("excused" for mutant in mutants if mutant.name in excused)
    missed = []
    for mutant, verdict, test in verdicts([m for m in mutants if m.name not in excused], budget):
        print(f"{verdict:9}{mutant}" + (f"\n{'':9}by {test}" if test else ""), flush=True)
        tally[verdict] += 1
        if verdict == "MISSED":
            missed.append(f"{mutant.name}\n")
    MISSED.write_text("".join(missed), encoding="utf-8")
    print(", ".join(f"{count} {verdict.lower()}" for verdict, count in tally.most_common()))
    return 1 if missed else 0


def main() -> int:
    """Read the command line, and choose the mutants."""
    parser = argparse.ArgumentParser(
        prog="scripts/mutate",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="default: all")
    parser.add_argument("--list", action="store_true", help="only print the mutants")
    parser.add_argument("--again", action="store_true", help="only those missed last time")
    parser.add_argument(
        "--budget",
        type=float,
        default=30,
        metavar="SECONDS",
        help="of tests for each mutant; slower tests are left out; default: 30",
    )
    options = parser.parse_args()
    if not shutil.which("cargo-mutants"):
        parser.error("cargo-mutants was not found; run `cargo install --locked cargo-mutants`")
    if options.again and not MISSED.exists():
        parser.error("--again needs a finished run before it")

    mutants, excused = list(every_mutant()), names_in(EXCUSED)
    if stale := excused - {mutant.name for mutant in mutants}:
        parser.error(f"these are gone, so remove them from {EXCUSED}:\n" + "\n".join(stale))
    folders = [path.resolve() for path in options.paths]
    mutants = [m for m in mutants if any(map((ROOT / m.path).is_relative_to, folders))]
    if options.again:
        missed = names_in(MISSED)
        mutants = [mutant for mutant in mutants if mutant.name in missed]
    if not mutants:
        parser.error("there is no such mutant; --list alone shows them all")
    if options.list:
        print(*mutants, sep="\n")
        return 0
    try:
        return report(mutants, excused, options.budget)
    except BuildFailed as failure:
        print(f"{failure}error: the crate does not build; try `cargo test`", file=sys.stderr)
    except BrokenTest as test:
        print(f"error: `{test}` fails with no mutant; mend that first", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
