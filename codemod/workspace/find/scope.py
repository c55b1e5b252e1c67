"""What a run was pointed at, and so which files it may change."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

from msgspec import Struct

from ...errors import UsageError
from ...hcl.syntax.reparse import LatestDocuments
from ...options import RootSettings
from ...terraform.config.frozen import Reason
from .. import files
from .gitignore import tops_of
from .stages import is_copy

# The exclusion patterns in force in a folder.
ExcludeAt = Callable[[str], Sequence[str]]

# The other files that a run reads: variables, locks, shared Terragrunt files, data and templates.
_INPUTS = (".tfvars", ".hcl", ".json", ".yaml", ".yml", ".csv", ".tftpl", files.SETTINGS_FILE)
_COPIES = {
    ".terraform": Reason.INSTALLED,
    ".terragrunt-cache": Reason.INSTALLED,
    ".terragrunt-stack": Reason.TERRAGRUNT_COPY,
}


class Selection(Struct, frozen=True):
    """Narrows a run to some of the roots under its paths."""

    takes: Callable[[str], bool] = lambda folder: True
    gone: tuple[str, ...] = ()  # Folders to treat as deleted, with all that they hold.

    def is_gone(self, folder: str) -> bool:
        return any(files.is_within(folder, each) for each in self.gone)


class GivenPaths:
    """All paths are absolute, with links to folders resolved."""

    def __init__(
        self,
        paths: Sequence[Path],
        exclude_at: ExcludeAt,
        *,
        buffers: Mapping[Path, str] = {},
        documents: LatestDocuments | None = None,
        on_save: Path | None = None,
        search: bool = True,
        every_root: bool = False,
        selection: Selection | None = None,
        roots_at: Callable[[Path], Sequence[RootSettings]] = lambda folder: (),
        var_files_at: Callable[[Path], Sequence[Path]] = lambda folder: (),
    ) -> None:
        self.every_root = every_root  # Also find who else runs the modules that the paths call.
        self.selection = selection or Selection()
        self.roots_at = roots_at
        self.var_files_at = var_files_at  # Those that the settings name for a root.
        self.buffers = {absolute(path): text for path, text in buffers.items()}
        self.documents = documents
        self.on_save = on_save and absolute(on_save)
        self.trees: list[str] = []  # Searched at every depth.
        self.named: list[str] = []  # Those, and the module of each file that was given.
        for path in paths:
            if (full := absolute(path)) not in self.buffers:
                _check(path)
            if tree := path if path.is_dir() else _tree_configured_by(path):
                self.named.append(os.path.realpath(tree))
                self.trees += self.named[-1:] if search else []
            elif path.name.endswith(_INPUTS) and not _is_configuration(path):
                self.named.append(_reader_of(full))
            else:
                self.named.append(module_folder(full))
        self._prefixes = tuple({os.path.join(folder, "") for folder in self.named})
        self._is_in_copy: Callable[[str], bool] = cache(self._find_copy)
        self._installed_modules = _installed_modules()
        self._exclude_at = exclude_at
        self._patterns = cache(self._find_patterns)

    @cached_property
    def tops(self) -> set[str]:
        """The top of each checkout that holds a given path."""
        return tops_of(self.named)

    def contains(self, path: str) -> bool:
        """The copy that `--only` made of a module belongs to its callers, except in an editor."""
        is_below = (path + os.sep).startswith(self._prefixes)
        return is_below or (not self.buffers and self._is_in_copy(path))

    def _find_copy(self, path: str) -> bool:
        parent = os.path.dirname(path)
        return is_copy(path) or (parent != path and self._is_in_copy(parent))

    def excludes(self, path: str) -> bool:
        if not (patterns := self._patterns(os.path.dirname(path))):
            return False
        from .globs import matches

        return any(matches(path, pattern) for pattern in patterns)

    def why_frozen(self, path: str, target: str | None = None) -> Reason | None:
        """Why a file, which may be a link to another, is not to be changed."""
        target = target or os.path.realpath(path)
        is_link = path != target
        if copied := self.why_copied(target):
            return copied
        if self.excludes(path) or (is_link and self.excludes(target)):
            return Reason.EXCLUDED
        if self.on_save and path != self.on_save:
            return Reason.NOT_SAVED
        if self.on_save and is_link:
            return Reason.SAVED_LINK
        if not self.contains(path):
            return Reason.OUTSIDE
        if is_link and not self.contains(target):
            return Reason.LEAVES_PATHS
        return None

    def why_copied(self, path: str) -> Reason | None:
        """Whether it is in a folder that a program fills, unless that was itself given."""
        if self._installed_modules in path:
            return Reason.INSTALLED
        if ".terra" not in path:
            return None
        given = max(
            (p for p in self._prefixes if (path + os.sep).startswith(p)), key=len, default=""
        )
        return next(filter(None, map(_COPIES.get, path[len(given) :].split(os.sep))), None)

    def _find_patterns(self, folder: str) -> set[str]:
        anchored = set()
        if patterns := self._exclude_at(folder):
            from .globs import anchor

            bases = [os.getcwd(), *self.trees]
            anchored = {anchor(pattern, base) for pattern in patterns for base in bases}
            anchored |= {os.path.normpath(each) for each in patterns if os.path.isabs(each)}
        # Settings further down do not bring back a folder that those above exclude.
        parent = os.path.dirname(folder)
        if parent != folder and self.contains(parent):
            anchored |= self._patterns(parent)
        return anchored


def _installed_modules() -> str:
    """A part of the path of each module under TF_DATA_DIR, or of no path if that is not set."""
    folder = os.path.normpath(files.data_folder())
    is_usual = folder in (".terraform", ".")
    return (
        "\0" if is_usual else os.path.join(os.sep, folder.replace(f"..{os.sep}", ""), "modules", "")
    )


def _check(path: Path) -> None:
    try:
        path.stat()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if not (path.is_dir() or _is_configuration(path) or path.name.endswith(_INPUTS)):
        raise UsageError(f"{path}: neither a folder nor a Terraform configuration file")


def _is_configuration(file: Path) -> bool:
    return file.name.endswith(files.SUFFIXES + files.TERRAGRUNT_FILES)


def _tree_configured_by(file: Path) -> Path | None:
    """The settings hold for every folder below, and so may a file that Terragrunt units share."""
    is_shared = (
        file.suffix == ".hcl" and file.name != files.LOCK_FILE and not _is_configuration(file)
    )
    has_units = is_shared and any(file.parent.rglob(files.TERRAGRUNT_FILES[0]))
    return file.parent if has_units or file.name == files.SETTINGS_FILE else None


def _reader_of(file: str) -> str:
    """The nearest module or unit above a file of values. Without one, the file's own folder."""
    for folder in Path(file).parents:
        if any(map(_is_configuration, folder.glob("*"))):
            return str(folder)
        if (folder / ".git").exists():
            break
    return os.path.dirname(file)


def absolute(file: Path) -> str:
    """A link to a file stays a link, since it belongs to the module that it stands in."""
    return os.path.join(os.path.realpath(file.parent), file.name)


def module_folder(file: str) -> str:
    folder = os.path.dirname(file)
    if file.endswith(files.TEST_SUFFIXES) and holds_tests_of_parent(folder):
        return os.path.dirname(folder)
    return folder


def holds_tests_of_parent(folder: str) -> bool:
    parent, name = os.path.split(folder)
    return name == files.TEST_FOLDER and any(
        files.has_suffix(file.name, files.CONFIGURATION_SUFFIXES) for file in Path(parent).glob("*")
    )
