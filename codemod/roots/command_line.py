"""How a command is addressed to one root: the program, its variables, and what a person types."""

import os
import shlex
import shutil
from collections.abc import Sequence

from .lock_files import read_lock
from .root import DEFAULT_WORKSPACE, Root

_ENGINES = ("terraform", "tofu")
_TOFU_FILES = (".tofu", ".tofu.json")


class CommandLine:
    def __init__(self, root: Root, program: str | None) -> None:
        """`program` is the one that `--program` names."""
        self.root = root
        chosen = program if program in _ENGINES else None
        self.engine = chosen or _engine_of(root)
        self.program = "terragrunt" if root.is_unit else self.engine
        self.variables: dict[str, str] = {}
        if root.is_unit and chosen:  # Terragrunt reads the second name before release 0.73.
            self.variables = {"TG_TF_PATH": chosen, "TERRAGRUNT_TFPATH": chosen}
        if root.data_folder != ".terraform":
            self.variables["TF_DATA_DIR"] = root.data_folder
        if root.named_workspace or root.workspace != DEFAULT_WORKSPACE:
            self.variables["TF_WORKSPACE"] = root.workspace

    def typed(self, words: Sequence[str], *, var_files: bool, file: str = "") -> str:
        """For a shell in the working directory. `file` is a last argument, in the root's folder."""
        root = self.root
        verb_length = 2 if words[0] == "state" else 1
        flags = [self._path(name, "-var-file=") for name in root.var_files if var_files]
        there = [] if root.is_unit or root.path == "." else [f"-chdir={root.path}"]
        command = " ".join(
            [
                *(f"{name}={shlex.quote(value)}" for name, value in self.variables.items()),
                *map(shlex.quote, [self.program, *there, *words[:verb_length]]),
                *flags,
                *map(shlex.quote, words[verb_length:]),
                *([self._path(file)] if file else []),
            ]
        )
        if not root.is_unit or root.path == ".":
            return command
        folder = f"./{root.path}" if root.path.startswith("-") else root.path
        return f"(cd {shlex.quote(folder)} && {command})"

    def _path(self, name: str, flag: str = "") -> str:
        """Terragrunt runs in its cache, where a relative path would lead nowhere."""
        if self.root.is_unit and not os.path.isabs(name):
            return f'{flag}"$PWD"/{shlex.quote(name)}'
        return shlex.quote(flag + name)


def _engine_of(root: Root) -> str:
    """The one that wrote the lock file, since the other would lock every provider anew."""
    lock = read_lock(root.folder)
    for engine in _ENGINES:
        if f'"{engine} init"'.encode() in lock:
            return engine
    has_tofu_files = any(path.name.endswith(_TOFU_FILES) for path in root.folder.glob("*"))
    only_tofu = shutil.which("tofu") and not shutil.which("terraform")
    return "tofu" if has_tofu_files or only_tofu else "terraform"
