"""What `tf-migrate rewrite` does with files on disk, and with an editor's buffer."""

import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from .. import migration
from ..errors import UsageError
from ..findings import Finding
from ..options import Options
from ..report import Framing, rewrite_framing
from ..result import FileChange, Result
from ..workspace import files
from ..workspace.findings import NOT_UTF8, SYNTAX_ERROR
from .output import exit_status, show
from .progress import ProgressBar
from .rewrite_states import all_states, given_states


def rewrite_files(arguments: Namespace) -> int:
    if "" in arguments.paths:
        raise UsageError("a PATH is empty")
    if "" in (only := arguments.only or []):
        raise UsageError("--only: a ROOT is empty")
    paths = [Path(path) for path in arguments.paths or ["."]]
    settings = migration.Settings(**_given_options(arguments))
    states, findings = all_states(arguments, paths, settings)
    writes = not (arguments.diff or arguments.check)
    result = Result(findings=findings)
    if not result.failed:
        with ProgressBar() as bar:
            result = migration.rewrite(
                paths,
                settings,
                only=list(map(Path, only)),
                write=writes,
                with_rows=arguments.format != "text",
                states=states,
                progress=bar.update,
            )
        result.findings += findings
    return _report(result, arguments, arguments.paths, written=writes)


def report_on_buffer(arguments: Namespace, buffer: bytes) -> int:
    result = _rewrite_buffer(arguments, buffer)
    return _report(result, arguments, [arguments.stdin_filename], written=False)


def filter_buffer(arguments: Namespace, buffer: bytes) -> int:
    """Prints a whole buffer whatever happens, since an editor takes the output for the file."""
    path = os.path.realpath(arguments.stdin_filename)
    try:
        result = _rewrite_buffer(arguments, buffer)
        own = next((file for file in result.files if file.path == Path(path)), None)
        result = _write_others(result, own)
        if own and result.files:
            buffer = own.after.encode()
    finally:
        sys.stdout.buffer.write(buffer)
        sys.stdout.buffer.flush()
    if result.files or result.findings:
        framing = rewrite_framing(result, written=True) if result.files else Framing(title="")
        show(result, "text", framing)
    is_unreadable = any(
        finding.kind in (SYNTAX_ERROR, NOT_UTF8) and os.path.realpath(finding.location.path) == path
        for finding in result.findings
    )
    return 2 if is_unreadable else 0


def _rewrite_buffer(arguments: Namespace, buffer: bytes) -> Result:
    path = Path(arguments.stdin_filename)
    settings = migration.Settings(**_given_options(arguments))
    text = files.decode(buffer, str(path))
    if isinstance(text, Finding):
        return Result(findings=[text])
    if not files.has_suffix(path.name, files.SUFFIXES):
        return Result()  # Editors send .tfvars files to the same formatter.
    states, faults = given_states(arguments)
    if faults:
        raise UsageError(f"{faults[0].location.path}: {faults[0].message}")
    return migration.rewrite_on_save(
        path,
        settings,
        whole_module=settings.saves_module(path),
        states=states,
        buffers={path: text},
    )


def _write_others(result: Result, own: FileChange | None) -> Result:
    """With `on-save = "module"`. The editor writes the file that it sent."""
    if others := [file for file in result.files if file is not own]:
        from ..workspace.write.write import write

        if (written := write(Result(others))).failed:
            return Result(findings=result.findings + written.findings)
    return result


def _report(result: Result, arguments: Namespace, paths: list[str], *, written: bool) -> int:
    command = _writing_command(arguments, paths)
    framing = rewrite_framing(
        result,
        written=written,
        command=command,
        paths=arguments.only or paths,
        program=arguments.program,
    )
    show(result, arguments.format, framing, diff=arguments.diff)
    return exit_status(result, check=arguments.check)


def _given_options(arguments: Namespace) -> dict[str, Any]:
    given = {name: getattr(arguments, name, []) for name in Options.__struct_fields__}
    return {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in given.items()
        if value != []
    }


def _writing_command(arguments: Namespace, paths: list[str]) -> str:
    """The command that writes what this one only showed."""
    words = ["tf-migrate", "rewrite"]
    for name, value in _given_options(arguments).items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            for item in value if isinstance(value, tuple) else [value]:
                words += [f"--{flag}", str(item)]
    for root in arguments.only or ():
        words += [f"--only={root}"] if root.startswith("-") else ["--only", root]
    for state in arguments.state or ():
        words += ["--state", state]
    if arguments.pull_state:
        words += ["--pull-state", *(["--program", arguments.program] if arguments.program else [])]
    if any(path.startswith("-") for path in paths):
        words.append("--")
    return shlex.join(words + paths)
