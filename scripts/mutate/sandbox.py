"""Runs a program where it can do no harm, and times it in a way that a busy machine cannot sway.

A mutant may delete the wrong file, or call a programmer with the wrong arguments. Under bubblewrap
it can write only to a /tmp of its own, and has no network, no USB and no serial port.
"""

from __future__ import annotations

import os
import select
import signal
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mutants import ROOT

WALLS = (
    "bwrap --unshare-pid --unshare-net --as-pid-1 --die-with-parent --cap-drop ALL --ro-bind / / "
    f"--dev /dev --proc /proc --tmpfs /sys --tmpfs /run --size {1 << 30} --tmpfs /tmp"
).split()
# The cap is on data, since wasmtime reserves gigabytes of addresses that it never uses.
# The shell stays as process 1, whose end is the end of all that the program has started.
CAPPED = ["sh", "-c", f'ulimit -c 0; ulimit -S -d {2 << 20}; "$@"; exit', "sh"]
GLANCE = 0.1


@dataclass(frozen=True)
class Outcome:
    """How a run ended."""

    # None if it went over its limit.
    passed: bool | None
    # Processor time, and time in which all of its threads slept.
    seconds: float
    # The rest of the time that it took, which it spent waiting for a processor.
    delay: float


def usage(process: int) -> Iterator[tuple[float, bool]]:
    """Yield the processor time of a process and of each under it, and whether that one is awake."""

    def status(folder: Path) -> list[bytes]:
        return (folder / "stat").read_bytes().rpartition(b")")[2].split()

    folder = Path(f"/proc/{process}")
    try:
        # Its own time, and that of the children that have ended.
        ticks = sum(map(int, status(folder)[11:15]))
        threads = list((folder / "task").iterdir())
        is_awake = any(status(thread)[0] in b"RD" for thread in threads)
        children = [int(it) for at in threads for it in (at / "children").read_text().split()]
    except OSError:
        # It has just ended.
        ticks, is_awake, children = 0, True, []
    yield ticks / os.sysconf("SC_CLK_TCK"), is_awake
    for child in children:
        yield from usage(child)


def run(
    command: list[str], folder: Path, settings: dict[str, str], notes: str, limit: float
) -> Outcome:
    """Run `command` in `folder`. The one file that it may write is `notes`."""
    mounts = ["--ro-bind", str(ROOT), str(ROOT), "--bind", notes, notes, "--chdir", str(folder)]
    start = time.monotonic()
    process = subprocess.Popen(
        [*WALLS, *mounts, *CAPPED, *command],
        env={**os.environ, **settings, "TMPDIR": "/tmp"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # Or Ctrl-C would end it too, and pass for a catch.
        process_group=0,
    )
    ended, busy, asleep = os.pidfd_open(process.pid), 0.0, 0.0
    while busy + asleep <= limit and not select.select([ended], [], [], GLANCE)[0]:
        times, awake = zip(*usage(process.pid), strict=True)
        asleep += 0 if any(awake) or sum(times) > busy else GLANCE
        busy = max(busy, sum(times))
    os.close(ended)
    is_over = busy + asleep > limit
    if is_over:
        os.kill(process.pid, signal.SIGKILL)
    _, process.returncode, used = os.wait4(process.pid, 0)
    seconds = max(busy, used.ru_utime + used.ru_stime) + asleep
    passed = None if is_over else process.returncode == 0
    return Outcome(passed, seconds, time.monotonic() - start - seconds)
