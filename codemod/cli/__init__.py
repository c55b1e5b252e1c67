"""The command line. Each command is the module of its name, imported only when chosen."""

import argparse
import atexit
import gc
import os
import sys
from importlib import import_module

from ..errors import UsageError, describe_crash

COMMANDS = {
    "rewrite": "migrate Terraform files to advanced clusters and provider 2.x",
    "compare": "check, offline, that two versions ask Atlas for the same",
    "plan": "init, plan and verify every root that uses Atlas; never applies",
    "status": "say where each root stands in the migration",
    "tidy": "remove the blocks and saved plans that the migration no longer needs",
    "verify": "check that a plan holds nothing but the migration",
    "breaking": "list the breaking changes between two schemas of any provider",
    "explain": "list the rules and findings, or describe one",
    "lsp": "run the language server on standard input and output",
}
FAILED = 2
INTERRUPTED = 130


def program() -> int:
    """`main`, in a process that ends without taking each of its modules and objects apart."""
    status: int | None = None

    @atexit.register  # The first to be registered runs last, and after every thread has ended.
    def leave() -> None:
        if status is None:
            return
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        except (OSError, ValueError):
            return  # Python's own exit deals with a full or closed stream.
        os._exit(status)

    return (status := main())


def main(argv: list[str] | None = None) -> int:
    gc.set_threshold(50_000)  # Searching for garbage while modules load slows a short run.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed, as by `>&-`.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    try:
        return _dispatch(sys.argv[1:] if argv is None else argv)
    except UsageError as error:
        _complain(f"error: {error}")
    except KeyboardInterrupt:
        _complain("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        _abandon(sys.stdout.fileno())
        _abandon(sys.stderr.fileno())
    except OSError as error:
        _complain(f"error: {error}")
    except MemoryError:
        _complain("error: out of memory")
    except Exception as error:
        _complain(f"internal error, please report it: {describe_crash(error)}")
    return FAILED


def _dispatch(argv: list[str]) -> int:
    if not argv or argv[0] not in COMMANDS:
        return _without_command(argv)
    name = argv[0]
    command = import_module(f".{name}", __name__)
    parser = _parser(f"tf-migrate {name}", f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}.")
    command.add_arguments(parser)
    # Intermixed parsing loses the `--` that ends the flags.
    parse = parser.parse_args if "--" in argv else parser.parse_intermixed_args
    status: int = command.run(parse(argv[1:]))
    return status


def _without_command(argv: list[str]) -> int:
    parser = _parser("tf-migrate", "Migrate Terraform for MongoDB Atlas, and check the plan.")
    parser.epilog = "Start with `tf-migrate rewrite --diff`, which writes nothing."
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if not parser.parse_args(argv).version:
        parser.print_help(sys.stderr)
        return FAILED
    from importlib.metadata import version

    print(f"tf-migrate {version('tf-migrate')}")
    return 0


def _parser(program: str, description: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        program,
        description=description,
        # An abbreviation would stop working as soon as a new flag shared its start.
        allow_abbrev=False,
        # Asking for the terminal's width imports more than the on-save filter can afford.
        formatter_class=lambda prog: argparse.HelpFormatter(prog, max_help_position=28, width=80),
    )


def _complain(message: str) -> None:
    from ..report.wording import printable

    try:
        print(f"tf-migrate: {printable(message)}", file=sys.stderr)
    except OSError:
        _abandon(sys.stderr.fileno())


def _abandon(stream: int) -> None:
    """Its reader has gone, as `head` does. Python would fail on it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
