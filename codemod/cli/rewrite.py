"""The flags of `tf-migrate rewrite`. An editor runs this on every save, so it imports little."""

import sys
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from importlib import import_module

from ..errors import UsageError
from ..needle import NEEDLE
from . import flags


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS] [PATH...]"
    parser.epilog = "Defaults come from the nearest .tf-migrate.toml, if there is one."
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a folder to search, a file whose module to rewrite, or - to read"
        " standard input (default: .)",
    )
    add(
        "--target",
        type=int,
        choices=(1, 2),
        default=SUPPRESS,
        help="1: blocks, for provider 1.18+. 2 (default): attributes, for provider 2.x",
    )
    add(
        "--shards",
        choices=("dynamic", "repeat"),
        default=SUPPRESS,
        help="write N shards as range(N) (default), or as N copies where N is a literal",
    )
    flags.add_diff(parser)
    add("--check", action="store_true", help="write nothing; exit 1 if anything would change")
    flags.add_format(parser)
    selecting = "run only these rules; plain-outputs alone runs beside the usual ones"
    flags.add_names(parser, "--select", "RULE", selecting)
    flags.add_names(parser, "--ignore", "NAME", "skip these rules, or hide these warnings or notes")
    flags.add_exclude(parser)
    add(
        "--only",
        action="append",
        metavar="ROOT",
        help="migrate the roots under this folder, and keep the others on 1.x (repeatable)",
    )
    add(
        "--keep-versions",
        action=BooleanOptionalAction,
        default=SUPPRESS,
        help="leave provider version constraints as they are",
    )
    add(
        "--assume-root",
        action=BooleanOptionalAction,
        default=SUPPRESS,
        help="take a module that nothing calls for a root, which can get import blocks",
    )
    flags.add_states(parser)
    add("--stdin-filename", metavar="PATH", help="the file that standard input stands for")


def run(arguments: Namespace) -> int:
    if "-" not in arguments.paths and not arguments.stdin_filename:
        _load_libraries()
        from .rewrite_files import rewrite_files

        return rewrite_files(arguments)

    if arguments.paths not in ([], ["-"]):
        raise UsageError("standard input cannot be rewritten together with a PATH")
    if not arguments.stdin_filename:
        raise UsageError("give --stdin-filename PATH with -, so that the module can be found")
    if arguments.only:
        raise UsageError("--only cannot be used with standard input")
    if arguments.pull_state:
        raise UsageError("--pull-state cannot be used with standard input; give --state FILE")
    buffer = sys.stdin.buffer.read()
    is_filter = not (arguments.diff or arguments.check or arguments.format != "text")
    if is_filter and _has_nothing_to_migrate(buffer):
        sys.stdout.buffer.write(buffer)
        return 0
    _load_libraries()
    from .rewrite_files import filter_buffer, report_on_buffer

    return (filter_buffer if is_filter else report_on_buffer)(arguments, buffer)


def _load_libraries() -> None:
    """Without optional modules that a rewrite never uses, and that take a tenth of a short run."""
    for library, extras in (("msgspec", ["typing_extensions"]), ("shutil", ["bz2", "lzma"])):
        barred = {name: None for name in extras if name not in sys.modules}
        sys.modules.update(barred)  # type: ignore[arg-type]  # None makes an import fail.
        try:
            import_module(library)
        except ImportError:
            pass  # A release that needs one is loaded later, in the usual way.
        finally:
            for name in barred:
                del sys.modules[name]


def _has_nothing_to_migrate(buffer: bytes) -> bool:
    try:
        return NEEDLE not in buffer.decode()
    except UnicodeDecodeError:
        return False
