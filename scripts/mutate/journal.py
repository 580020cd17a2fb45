"""Keeps each result as it comes, so that a stopped run is not lost."""

from __future__ import annotations

import json
import threading
from typing import Any

from mutants import WORK


class Journal:
    """A dictionary that is also a file of JSON lines. A later line outranks an earlier one."""

    def __init__(self, name: str) -> None:
        self.file, self.lock = WORK / f"{name}.jsonl", threading.Lock()
        lines = self.file.read_text(encoding="utf-8").splitlines() if self.file.exists() else []
        self.entries: dict[str, dict[str, Any]] = dict(map(json.loads, lines))

    def note(self, key: str, **entry: Any) -> None:
        """Set one entry."""
        with self.lock, self.file.open("a", encoding="utf-8") as file:
            self.entries[key] = entry
            print(json.dumps([key, entry], ensure_ascii=False), file=file)

    def clear(self) -> None:
        """Forget every entry."""
        self.entries.clear()
        self.file.unlink(missing_ok=True)
