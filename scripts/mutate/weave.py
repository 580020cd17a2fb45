"""Builds a copy of the crate that holds many mutants, of which `MUTANT` picks one.

Each mutant gets its own copy of its function's body. That costs one build for all of them.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mutants import ROOT, WORK, Function, Mutant, read

CRATE = WORK / "crate"
MARK = re.compile(r"// mutant (\d+)$")
COMPONENT = re.compile(r"^(impl.*) Logic (for .*) \{\n    #\[hdl_gen\]\n\Z", re.MULTILINE)
OPAQUE = re.compile(r"-> impl (.*?)(?: \+ .*)? \{")
CHECK = ("check", "--lib", "--profile=test")
# The woven crate is several times its usual size, and the unit tests are quick anyway.
OPTIMISATION = {"--test=it": 1, "--lib": 0}
# A mutant that is sure to panic is left for a test to catch.
ALLOWANCES = b"#![allow(warnings, arithmetic_overflow, unconditional_panic)]\n"
KEEP_SWITCH = '.env_clear().env("MUTANT", std::env::var("MUTANT").unwrap())'


class BuildFailed(Exception):
    """The copy does not compile, and no woven mutant is to blame."""


def versions(text: str, function: Function, mutants: list[Mutant]) -> dict[int, str]:
    """Return the function's body for each of its mutants, and last for mutant 0, which is none."""
    bodies = {
        it.number: text[function.body : it.start] + it.new + text[it.end : function.end]
        for it in mutants
        if it.function == function
    }
    return {**bodies, 0: text[function.body : function.end]}


def woven_function(signature: str, bodies: dict[int, str], choice: str) -> str:
    """Return an ordinary function, short of its closing brace."""
    before = after = ""
    # Every version of an iterator or a closure has a type of its own.
    if opaque := OPAQUE.search(signature):
        before, after = f"std::convert::identity::<Box<dyn {opaque[1]}>>(Box::new(", "))"
    arms = (
        f"// mutant {number}\n{number or '_'} => return {before}{{\n{body}}}{after},\n"
        for number, body in bodies.items()
    )
    return f"{signature}match {choice} {{\n{''.join(arms)}}}\n"


def woven_component(header: re.Match[str], bodies: dict[int, str], choice: str) -> str:
    """Return a component's `impl Logic`, short of two closing braces.

    `#[hdl_gen]` would translate a switch inside `update`, so each version is an impl of its own.
    """
    pieces = [
        f"// mutant {number}\n{header[1]} crate::switch::Version<{number}> {header[2]} {{\n"
        f"#[hdl_gen]\nfn update(&mut self) {{\n{body}}}}}\n"
        for number, body in bodies.items()
    ]
    methods = []
    for name, rest in (
        ("update", "(&mut self)"),
        ("connect", "(&mut self)"),
        ("hdl", "(&self) -> Verilog"),
    ):
        arms = (f"{n or '_'} => crate::switch::Version::<{n}>::{name}(self)," for n in bodies)
        methods.append(f"fn {name}{rest} {{ match {choice} {{ {' '.join(arms)} }}")
    return "".join(pieces) + f"{header[1]} Logic {header[2]} {{\n" + "}\n".join(methods)


def woven_file(path: str, mutants: list[Mutant]) -> str:
    """Return a file with all its mutants in it."""
    original = text = read(path)
    mutants = [mutant for mutant in mutants if mutant.path == path]
    functions = {mutant.function for mutant in mutants if mutant.function}
    for function in sorted(functions, key=lambda function: -function.start):
        bodies = versions(original, function, mutants)
        choice = f"crate::switch::chosen!({function.number})"
        if header := COMPONENT.search(original, 0, function.start):
            start, woven = header.start(), woven_component(header, bodies, choice)
        else:
            signature = original[function.start : function.body]
            start, woven = function.start, woven_function(signature, bodies, choice)
        text = text[:start] + woven + text[function.end :]
    return text


def write_copy(edited: dict[str, str]) -> None:
    """Copy the crate with some files replaced. A file that stays the same keeps its time."""
    unwanted = shutil.ignore_patterns(
        "target", "build", ".git", "__pycache__", "mutants.out*", "node_modules"
    )

    def copy(source: str, destination: str) -> None:
        path, target = Path(source).relative_to(ROOT).as_posix(), Path(destination)
        data = edited[path].encode() if path in edited else Path(source).read_bytes()
        if path == "src/lib.rs":
            data = ALLOWANCES + data + b'#[path = "../scripts/mutate/switch.rs"]\nmod switch;\n'
        elif path.startswith("tests/"):
            data = data.replace(b".env_clear()", KEEP_SWITCH.encode())
        if not (target.exists() and target.read_bytes() == data):
            target.write_bytes(data)

    shutil.copytree(ROOT, CRATE, ignore=unwanted, copy_function=copy, dirs_exist_ok=True)
    for file in list(CRATE.rglob("*")):
        if file.is_file() and not (ROOT / file.relative_to(CRATE)).exists():
            file.unlink()


def cargo(*arguments: str) -> tuple[bool, list[dict[str, Any]]]:
    """Run cargo in the copy, and return whether it succeeded, and its messages."""
    done = subprocess.run(
        ["cargo", *arguments, "--message-format=json"],
        cwd=CRATE,
        env={**os.environ, "CARGO_TARGET_DIR": str(WORK / "target")},
        capture_output=True,
        check=False,
    )
    (WORK / "build.log").write_bytes(done.stderr)
    return done.returncode == 0, [json.loads(line) for line in done.stdout.splitlines()]


def errors(messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return rustc's errors."""
    said = [message["message"] for message in messages if message["reason"] == "compiler-message"]
    return [message for message in said if message["level"] == "error"]


def blamed(error: dict[str, Any]) -> Iterator[int]:
    """Yield the mutants in whose copy of a body an error lies."""
    for span in error["spans"]:
        if span["is_primary"]:
            while span["expansion"]:
                span = span["expansion"]["span"]
            lines = (CRATE / span["file_name"]).read_text(encoding="utf-8").splitlines()
            marks = filter(None, map(MARK.search, reversed(lines[: span["line_start"]])))
            yield next((int(mark[1]) for mark in marks), 0)


def build_tests() -> list[Path]:
    """Build the copy as it stands, and return the test programs."""
    programs = []
    for target, level in OPTIMISATION.items():
        setting = f"--config=profile.test.package.gatecade.opt-level={level}"
        built, messages = cargo("test", "--no-run", target, setting)
        if not built:
            said = "".join(error["rendered"] for error in errors(messages))
            raise BuildFailed(said or (WORK / "build.log").read_text(encoding="utf-8"))
        programs += [m["executable"] for m in messages if m.get("profile", {}).get("test")]
    return [Path(program) for program in programs]


def weave(mutants: list[Mutant]) -> list[Mutant]:
    """Write the copy, and return the mutants that compile and so are in it."""
    while True:
        write_copy({path: woven_file(path, mutants) for path in {it.path for it in mutants}})
        # rustc finds some kinds of error only once others are gone.
        unviable = {number for error in errors(cargo(*CHECK)[1]) for number in blamed(error)}
        viable = [mutant for mutant in mutants if mutant.number not in unviable]
        if viable == mutants:
            return mutants
        mutants = viable


def build_alone(mutant: Mutant) -> bool:
    """Rebuild the test programs with a mutant that cannot be switched, if that compiles."""
    text = read(mutant.path)
    write_copy({mutant.path: text[: mutant.start] + mutant.new + text[mutant.end :]})
    return cargo(*CHECK)[0] and bool(build_tests())
