"""The flags and the report of `tf-migrate breaking`."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..breaking.diff import diff_schemas
from ..breaking.run import check_configuration, list_breaks
from ..errors import UsageError, unknown
from ..findings import Finding, Location, kinds_in
from ..migration import Settings
from ..report import Framing
from ..result import Result
from ..terraform.dumps.documents import UNUSABLE_JSON, DumpError
from ..terraform.dumps.schema import Provider, read_schemas
from . import flags
from .output import exit_status, show

_CHECK_THE_RESULT = ("terraform init -upgrade", "terraform validate", "terraform plan")


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] OLD.json NEW.json [PATH]"
    parser.epilog = "Make each dump with `terraform providers schema -json`."
    add = parser.add_argument
    add("old", type=Path, metavar="OLD.json", help="the schemas of the versions in use")
    add("new", type=Path, metavar="NEW.json", help="the schemas of the versions to move to")
    add("path", nargs="?", metavar="PATH", help="report only what this configuration runs into")
    add("--fix", action="store_true", help="turn the blocks under PATH into attributes")
    flags.add_diff(parser)
    flags.add_format(parser)
    flags.add_names(parser, "--ignore", "NAME", "hide the findings of these names")
    flags.add_exclude(parser)


def run(arguments: Namespace) -> int:
    _check_usage(arguments)
    result = _compare(arguments)
    result.findings = [found for found in result.findings if found.name not in arguments.ignore]
    framing = _framing(result, arguments)
    show(result, arguments.format, framing, diff=arguments.diff, text_to_stdout=True)
    return exit_status(result)


def _check_usage(arguments: Namespace) -> None:
    if arguments.path == "":
        raise UsageError("PATH is empty")
    if (arguments.fix or arguments.diff) and not arguments.path:
        raise UsageError("give the PATH to fix, such as . for this folder")
    names = [kind.name for kind in kinds_in("breaking")]
    for name in arguments.ignore:
        if name not in names:
            raise UsageError(f"--ignore: {unknown('name', name, names)}")


def _compare(arguments: Namespace) -> Result:
    old, new = _read(arguments.old), _read(arguments.new)
    if isinstance(old, Finding) or isinstance(new, Finding):
        return Result(findings=[side for side in (old, new) if isinstance(side, Finding)])
    diff = diff_schemas(old, new)
    if not diff.types:
        message = f"The dumps share no provider: the old has {_names(old)}, the new {_names(new)}."
        remedy = "Run `terraform providers schema -json` on two versions of one configuration."
        return Result(findings=[UNUSABLE_JSON.at(Location(arguments.new), f"{message} {remedy}")])
    if not arguments.path:
        return list_breaks(diff, arguments.new)
    settings = Settings(exclude=tuple(arguments.exclude))
    fix, write = arguments.fix or arguments.diff, arguments.fix and not arguments.diff
    return check_configuration(diff, Path(arguments.path), settings, fix=fix, write=write)


def _read(path: Path) -> list[Provider] | Finding:
    try:
        return read_schemas(path.read_bytes())
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except DumpError as error:
        return error.finding(path)


def _names(providers: list[Provider]) -> str:
    return ", ".join(provider.name for provider in providers)


def _framing(result: Result, arguments: Namespace) -> Framing:
    closing: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    if result.files:
        commands = (_fixing_command(arguments),) if arguments.diff else ()
        commands += _CHECK_THE_RESULT
    elif not result.has_errors:
        where = "this configuration is known to hit" if arguments.path else "the schemas show"
        closing = (f"No break that {where}.",)
    return Framing(
        title="tf-migrate breaking", written=not arguments.diff, closing=closing, commands=commands
    )


def _fixing_command(arguments: Namespace) -> str:
    words = ["tf-migrate", "breaking", str(arguments.old), str(arguments.new), arguments.path]
    for pattern in arguments.exclude:
        words += ["--exclude", pattern]
    return shlex.join([*words, "--fix"])
