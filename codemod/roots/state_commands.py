"""The commands with which a person mends a state. tf-migrate never runs them."""

import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from ..migration import Settings
from ..result import EntryKind, EntryPoint
from ..workspace.files import CONFIGURATION_SUFFIXES, text_or_none
from .command_line import CommandLine
from .root import Root, as_configured


def state_commands(
    entry: EntryPoint, commands: Sequence[str], program: str | None
) -> Iterator[str]:
    """One line for each state of the root: a backup, and only if that works, the commands.

    Those start with `terraform state`, and are written for the root's folder.
    """
    root = Root(entry.folder, entry.kind is EntryKind.UNIT)
    roots = list(as_configured(root, Settings().roots(entry.folder)))
    if not roots[0].is_configured and len(entry.workspaces) > 1:
        roots = [replace(root, named_workspace=name) for name in entry.workspaces]
    if any(each.has_own_data_folder for each in roots):
        # Its settings may be secrets, so they are not printed for an `init`.
        yield "# This plan fails, but it initialises the backends for the commands below."
        path = f"./{root.path}" if root.path.startswith("-") else root.path
        yield shlex.join(["tf-migrate", "plan", path, *(["--program", program] if program else [])])
    # The local backend would put a backup of its own in the root's folder, wherever the state is.
    flags = ["-backup=/dev/null"] if _names_local_backend(entry.folder) else []
    steps = [["state", "pull"], *([*w[1:3], *flags, *w[3:]] for w in map(shlex.split, commands))]
    for each in roots:
        line = CommandLine(each, program)
        # Terraform's state commands take no variables, or do not need them.
        typed = [line.typed(words, var_files=line.engine == "tofu") for words in steps]
        # A state holds secrets, so it goes outside the repository, to a file that is new.
        name = "-".join(re.findall(r"\w+", f"{each.folder.name} {each.variant}", re.ASCII))
        yield " && ".join([f'{typed[0]} > "$(mktemp ~/{name}.tfstate.XXXXXX)"', *typed[1:]])


def _names_local_backend(folder: Path) -> bool:
    paths = (path for path in folder.glob("*") if path.name.endswith(CONFIGURATION_SUFFIXES))
    return any(re.search(r"backend\W+local\b", text_or_none(path) or "") for path in paths)
