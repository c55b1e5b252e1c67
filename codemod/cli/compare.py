"""`tf-migrate compare`: do two versions ask Atlas for the same?"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from ..errors import UsageError
from ..findings import Location
from ..migration.comparison import Tree, compare
from ..report import Framing
from ..report.paths import local_path
from ..report.sameness import what_was_shown
from ..result import Result
from . import flags
from .output import exit_status, show


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] BEFORE AFTER\n       %(prog)s [OPTIONS] --base REF [PATH...]"
    parser.epilog = (
        "It runs offline, without Terraform, and writes nothing. Exit 1 means a difference."
    )
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="the old folder and the new one; with --base, the folders to check (default: .)",
    )
    parser.add_argument("--base", metavar="REF", help="take the old version from this git commit")
    flags.add_format(parser)


def run(arguments: Namespace) -> int:
    if "" in arguments.paths:
        raise UsageError("a PATH is empty")
    for path in arguments.paths:
        if not os.path.isdir(path):
            raise UsageError(f"{path}: not a folder")
    paths = [Path(path).resolve() for path in arguments.paths]
    if arguments.base is not None:
        result = _against_commit(arguments.base, paths or [Path.cwd()])
    elif len(paths) == 2:
        result = compare(*(Tree(path, [path], _line(local_path)) for path in paths))
    else:
        raise UsageError("give two folders, BEFORE and AFTER, or --base REF")
    closing = what_was_shown(result) or "Found no cluster to compare."
    framing = Framing("tf-migrate compare", closing=() if result.failed else (closing,))
    show(result, arguments.format, framing, text_to_stdout=True)
    return exit_status(result)


def _against_commit(base: str, paths: list[Path]) -> Result:
    from ..workspace.find.revision import checked_out

    with checked_out(base, paths) as (top, copy):
        old_paths = [old for path in paths if (old := copy / path.relative_to(top)).is_dir()]
        in_commit = _line(lambda path: f"{base}:{Path(os.path.relpath(path, copy)).as_posix()}")
        result = compare(Tree(copy, old_paths, in_commit), Tree(top, paths, _line(local_path)))
    # The copy is gone, so a fault in one of its files is named by the commit.
    for number, each in enumerate(result.findings):
        if each.location.path.is_relative_to(copy):
            place = Location(top / each.location.path.relative_to(copy))
            result.findings[number] = each.kind.at(
                place, f"in {in_commit(each.location)}: {each.message}"
            )
    return result


def _line(name: Callable[[Path], str]) -> Callable[[Location], str]:
    return lambda location: f"{name(location.path)}:{location.line}"
