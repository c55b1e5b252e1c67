"""Where a root keeps its state, and which state a data source reads."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...findings import Finding
from ...hcl.syntax.nodes import Block, Body
from ...terraform.config.module import Backend
from ...terraform.values.exact.evaluate import Frame
from ...terraform.values.exact.passages import HostFile
from ...terraform.values.exact.value import LazyMembers, Value, from_plain, object_of
from ...terragrunt.resolved import (
    WILDCARD,
    arguments_of,
    frame_of,
    member,
    merged,
    partly_known,
    pattern_of,
    value_of,
)
from ..find.folders import STATE_READERS, Folder, TextFile, UnitFolder
from .parsing import parse_file

# The settings that tell one state from another. The last is the one that differs between roots.
_IDENTITY = {
    "artifactory": ("repo", "subpath"),
    "azurerm": ("storage_account_name", "container_name", "key"),
    "consul": ("path",),
    "cos": ("bucket", "prefix", "key"),
    "etcdv3": ("prefix",),
    "gcs": ("bucket", "prefix"),
    "http": ("address",),
    "kubernetes": ("namespace", "secret_suffix"),
    "oci": ("namespace", "bucket", "key"),
    "oss": ("bucket", "prefix", "key"),
    "pg": ("conn_str", "schema_name"),
    "s3": ("bucket", "key"),
    "swift": ("container",),
}
_BACKEND = re.compile(r'\b(backend|cloud)\b[\s"]*[\w{:]')
_BACKEND_FILE = r"\.tfbackend$|backend.*\.(hcl|conf|config|tfvars)$"
_WORKSPACE_FILE = re.compile(r"terraform\.tfstate\.d/[^/]+/")


class StateAddress(NamedTuple):
    """Each part is a pattern, with a wildcard for whatever is set at `init` or by a variable."""

    backend: str
    store: tuple[str, ...]
    key: str

    def overlaps(self, other: "StateAddress") -> bool:
        mine, theirs = (self.backend, self.key, *self.store), (
            other.backend,
            other.key,
            *other.store,
        )
        return all(map(_overlap, mine, theirs))


def _overlap(first: str, second: str) -> bool:
    """Whether some text fits both patterns."""
    if WILDCARD not in first:
        first, second = second, first
    parts, others = first.split(WILDCARD), second.split(WILDCARD)
    if len(others) == 1:
        return bool(re.fullmatch(".*".join(map(re.escape, parts)), second))
    starts, ends = sorted((parts[0], others[0]), key=len), sorted((parts[-1], others[-1]), key=len)
    return starts[1].startswith(starts[0]) and ends[1].endswith(ends[0])


class Backends:
    """Parses only the files of a folder that say something about states."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def kept(self) -> list[StateAddress]:
        folder = self._folder
        if isinstance(folder, UnitFolder) and (state := folder.unit.remote_state).data is not None:
            return self._addresses(pattern_of(member(state, "backend")), member(state, "config"))
        found = []
        for frame, settings in self._blocks(_BACKEND, "terraform"):
            for block in settings.body.blocks("backend", "cloud"):
                backend = block.labels[0].value if block.labels else "remote"
                nested = {each.name: arguments_of(frame, each.body) for each in block.body.blocks()}
                config = merged(arguments_of(frame, block.body), object_of(nested))
                found += self._addresses(backend, config)
        return found or self._addresses("local", object_of({}))

    def own(self) -> Backend:
        """With a backend in an override file too, it assumes the worse of the two."""
        kept = self.kept()
        backend, store, key = next((each for each in kept if each.backend == "remote"), kept[0])
        # A unit's bucket is often named after the account, which is not known here.
        deciding = [key] if isinstance(self._folder, UnitFolder) else [key, *store]
        in_place = os.path.join(self._folder.path, "terraform.tfstate")
        is_in_place = all(each.key == in_place for each in kept)
        is_partial = any(WILDCARD in part for part in deciding) or self._is_redirected()
        return Backend(backend, is_in_place, is_partial)

    def _is_redirected(self) -> bool:
        """Whether the environment, or a file for `-backend-config`, may name another store."""
        folder = self._folder
        if isinstance(folder, UnitFolder):
            config = member(folder.unit.remote_state, "config")
            stores = (name for names in _IDENTITY.values() for name in names)
            return any(_is_chosen_outside(member(config, name)) for name in stores)
        near = (path for depth in ("*", "*/*") for path in Path(folder.path).glob(depth))
        return any(re.search(_BACKEND_FILE, p.relative_to(folder.path).as_posix()) for p in near)

    def read(self) -> Iterator[tuple[tuple[str, ...], StateAddress]]:
        """By the keyword and labels of each data source."""
        for frame, block in self._blocks(re.compile("|".join(STATE_READERS)), "data"):
            key = (block.name, *(label.value for label in block.labels))
            settings = arguments_of(frame, block.body)
            if key[1:2] == ("tfe_outputs",):
                owner = _setting(settings, "organization")
                yield key, StateAddress("remote", (owner,), _setting(settings, "workspace"))
            elif key[1:2] == ("terraform_remote_state",):
                backend = pattern_of(member(settings, "backend"))
                yield key, self._addresses(backend, member(settings, "config"))[0]

    def _addresses(self, backend: str, config: Value) -> list[StateAddress]:
        """The usual one first, and then that of a workspace if it can be named directly."""
        if backend == "local":
            path = member(config, "path")
            name = "terraform.tfstate" if path.data is None else pattern_of(path)
            base = "" if name.startswith(WILDCARD) else self._folder.path
            key = os.path.normpath(os.path.join(base, _WORKSPACE_FILE.sub("", name)))
            return [StateAddress(backend, (), key)]
        if backend in ("remote", "cloud"):
            workspaces = member(config, "workspaces")
            name = _setting(workspaces, "name")
            if member(workspaces, "prefix").string:
                name = pattern_of(member(workspaces, "prefix")) + WILDCARD
            return [StateAddress("remote", (_setting(config, "organization"),), name)]
        *store, key = [_setting(config, name) for name in _IDENTITY.get(backend, ("",))]
        found = [StateAddress(backend, tuple(store), key)]
        if backend == "s3":
            prefix = member(config, "workspace_key_prefix").string or "env:"
            found.append(found[0]._replace(key=f"{prefix}/{WILDCARD}/{key}"))
        return found

    def _blocks(self, pattern: re.Pattern[str], name: str) -> Iterator[tuple[Frame, Block]]:
        for file in self._folder.files:
            if pattern.search(file.text):
                names = {"local": lambda: self._locals, "path": self._paths}
                frame = frame_of(HostFile(file.path, file.text), names)
                body = _body(file)
                checked = (inner for check in body.blocks("check") for inner in check.body.blocks())
                found = (block for block in (*body.blocks(), *checked) if block.name == name)
                yield from ((frame, block) for block in found)

    @cached_property
    def _locals(self) -> Value:
        written = {
            attribute.name: (frame, attribute.value)
            for frame, block in self._blocks(re.compile("locals"), "locals")
            for attribute in block.body.attributes()
        }
        return partly_known(LazyMembers(written, lambda name: value_of(*written[name])))

    def _paths(self) -> Value:
        return from_plain(dict.fromkeys(("module", "root", "cwd"), self._folder.path))


def _is_chosen_outside(value: Value) -> bool:
    """A variable of the environment that is empty by default is taken for a mere prefix."""
    if value.is_known:
        return False
    if value.data.operation == "get_env":
        return [each.string for each in value.data.operands[1:]] != [""]
    return any(map(_is_chosen_outside, value.data.operands))


def _body(file: TextFile) -> Body:
    """What does not parse is reported if its module turns out to be needed."""
    parsed = parse_file(file)
    return Body(0, 0, []) if isinstance(parsed, Finding) else parsed.document.body


def _setting(config: Value, name: str) -> str:
    value = member(config, name)
    return WILDCARD if value.data is None else pattern_of(value).strip("/")
