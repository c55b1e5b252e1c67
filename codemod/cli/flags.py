"""Flags that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

FORMATS = ("text", "json", "github", "sarif", "markdown")


def add_format(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=FORMATS,
        default="text",
        metavar="FORMAT",
        help=f"one of {', '.join(FORMATS)} (default: text)",
    )


def add_diff(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--diff",
        "--dry-run",
        action="store_true",
        help="write nothing; print a patch that git apply takes",
    )


def add_exclude(parser: ArgumentParser, effect: str = "never change") -> None:
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="GLOB",
        help=f"{effect} the files or folders that match; may be repeated",
    )


def add_root_paths(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        type=_not_empty,
        metavar="PATH",
        help="a folder to search for roots (default: .)",
    )


def _not_empty(path: str) -> str:
    if not path:  # An unset shell variable must not stand for the working directory.
        raise ArgumentTypeError("it is empty")
    return path


def add_states(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--state",
        action="append",
        default=[],
        metavar="[ROOT=]FILE",
        help="the output of `terraform state pull` or `terraform show -json`; may be repeated",
    )
    parser.add_argument(
        "--pull-state",
        action="store_true",
        help="read the state of each root through Terraform, in memory",
    )
    add_program(parser)


def add_program(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--program",
        choices=("terraform", "tofu", "terragrunt"),
        metavar="NAME",
        help="terraform, tofu or terragrunt (default: what each root's files show)",
    )


def add_accept(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--accept",
        action="append",
        default=[],
        metavar="ADDRESS",
        help="pass an expected change to output.NAME or to a resource that is not a cluster;"
        " may be repeated",
    )


def add_fix(parser: ArgumentParser, help: str) -> None:
    parser.add_argument("--fix", action="store_true", help=help)
    parser.add_argument(
        "--adopt",
        action="append",
        default=[],
        metavar="ADDRESS",
        help="with --fix, also copy what Atlas has into the code of this cluster; may be repeated",
    )


def add_names(parser: ArgumentParser, flag: str, metavar: str, help: str) -> None:
    parser.add_argument(
        flag,
        action="extend",
        type=lambda names: [name.strip() for name in names.split(",")],
        default=[],
        metavar=metavar,
        help=f"{help}; repeat it or use commas",
    )


def root_flags(arguments: Namespace) -> list[str]:
    """`--exclude` and `--program` as they were given, for the next command."""
    words = [word for pattern in arguments.exclude for word in ("--exclude", pattern)]
    return words + (["--program", arguments.program] if arguments.program else [])


def state_flags(arguments: Namespace) -> list[str]:
    """`--state` and `--pull-state` as they were given, for the next command."""
    words = [word for state in arguments.state or () for word in ("--state", state)]
    return words + (["--pull-state"] if arguments.pull_state else [])
