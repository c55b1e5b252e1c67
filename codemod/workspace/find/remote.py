"""Remote modules: the copies that `init` has installed, and checkouts among the given paths."""

import json
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from glob import escape, glob
from pathlib import Path

from msgspec.structs import replace

from .. import files
from .folders import Folder, Installed, users_of_needles
from .sources import RemoteSource, is_local, names_needle, remote_source

# The module in a folder, and then all that it calls locally.
WithCallees = Callable[[str], list[Folder]]

_CLOUD_PUBLISHERS = {
    *("terraform-aws-modules", "aws-ia", "cloudposse", "terraform-google-modules"),
    *("googlecloudplatform", "azure", "claranet", "hashicorp", "gruntwork-io"),
}
_HELPER = re.compile(r"terraform-(local|null|random|external|template|tls|time)-")
_GIT_REMOTE = re.compile(r"^\s*url\s*=.*?([^/:\s]+?)(?:\.git)?/?\s*$", re.MULTILINE)


def find_installed(root: str, with_callees: WithCallees, copy: str | None = None) -> None:
    """Tells each module that a root reaches what was installed for its remote calls.

    `copy` is where Terragrunt ran `init` on a copy of the root.
    """
    entries = dict(_manifest(copy or root))
    for key in sorted(entries, key=len) if copy else ():
        entry, above = entries[key], entries.get(key.rpartition(".")[0])
        if is_local(entry.source):
            original = os.path.join((above and above.folder) or root, entry.source)
            entries[key] = replace(entry, folder=os.path.realpath(original))
    relevant: set[str] = set()
    for key in sorted(entries, key=len, reverse=True):  # A call after those below it.
        entry, (parent, _, name) = entries[key], key.rpartition(".")
        caller = entries[parent].folder if parent in entries else root
        found = with_callees(entry.folder or "")
        if key in relevant or any(folder.is_relevant for folder in found):
            relevant |= {key, parent}
        if found and not is_local(entry.source):
            for folder in with_callees(caller or "")[:1]:
                kept = entry if key in relevant else replace(entry, folder=None)
                folder.installed.setdefault(name, []).append(kept)


def _manifest(root: str) -> Iterator[tuple[str, Installed]]:
    text = files.text_or_none(os.path.join(root, files.data_folder(), "modules", "modules.json"))
    try:
        for entry in json.loads((text or "").removeprefix("\ufeff"))["Modules"]:
            if entry["Key"]:
                folder = os.path.realpath(os.path.join(root, entry["Dir"]))
                version = str(entry.get("Version", ""))
                yield str(entry["Key"]), Installed(str(entry["Source"]), version, folder)
    except (ValueError, LookupError, TypeError):
        return  # As if `init` had not run.


def is_current(installed: Installed, source: str, constraint: str | None) -> bool:
    """Whether the call still asks for what was installed."""
    from ...terraform.config.versions import parse_range

    wanted, version = parse_range(constraint or ""), parse_range(installed.version)
    is_admitted = wanted is None or (version is not None and version.within(wanted))
    return is_admitted and remote_source(installed.source) == remote_source(source)


def working_copies(unit_folder: str, source: str) -> list[str]:
    """The folders of a unit's cache in which Terragrunt may have run its module."""
    below = source.partition("?")[0].replace("://", "").partition("//")[2]
    return glob(os.path.join(escape(unit_folder), ".terragrunt-cache/*/*", escape(below), ""))


def cached_module(unit_folder: str, source: str) -> str | None:
    """Where Terragrunt downloaded this version of a unit's source, if it has."""
    from base64 import urlsafe_b64encode
    from hashlib import sha1
    from urllib.parse import parse_qsl, urlencode

    if (remote := remote_source(source)) is None:
        return None
    query = urlencode(sorted(parse_qsl(remote.query)))
    digest = sha1(query.encode(), usedforsecurity=False).digest()
    wanted = urlsafe_b64encode(digest).decode().rstrip("=")
    marks = os.path.join(escape(unit_folder), ".terragrunt-cache/*/*/.terragrunt-source-version")
    downloads = [os.path.dirname(m) for m in glob(marks) if files.text_or_none(m) == wanted]
    found = [path for d in downloads if os.path.isdir(path := os.path.join(d, remote.folder))]
    return os.path.realpath(found[0]) if len(found) == 1 else None


def find_checkouts(folders: list[Folder]) -> None:
    """Matches remote sources to scanned modules, by the name of the repository and the folder."""
    own = (each for each in users_of_needles(folders) if each.is_scanned and each.key == each.path)
    checkouts = {name: folder.path for name, folder in by_remote_name(own).items()}
    scanned = set(checkouts.values())
    for folder in folders:
        for source in list(folder.remote_sources):
            if remote := remote_source(source):
                checkout = checkouts.get((remote.repository, remote.folder))
                folder.remote_sources[source] = checkout
                if shown := _own_module(folder, remote, checkout, scanned):
                    del folder.remote_sources[source]
                    folder.sources[source] = shown


def by_remote_name(modules: Iterable[Folder]) -> dict[tuple[str, str], Folder]:
    """By each repository and folder that a remote source may give for one."""
    names = cache(_repository_names)
    return {
        (name, path.relative_to(top).as_posix().strip(".")): module
        for module in sorted(modules, key=lambda folder: folder.key)
        for path in [Path(module.path)]
        for top in (path, *path.parents)
        for name in names(top)
    }


def _own_module(
    example: Folder, remote: RemoteSource, checkout: str | None, scanned: Collection[str]
) -> str | None:
    """The module that an example is there to show, if it calls that by its published name."""
    path = Path(example.path)
    shown = (each.parent for each in (path, *path.parents) if each.name == "examples")
    if not (top := next(shown, None)) or (module := str(top / remote.folder)) not in scanned:
        return None
    if checkout or any(name.startswith("terraform-") for name in _repository_names(top)):
        return module if checkout == module else None
    # Nothing gives the name under which it is published, so the provider in the name has to do.
    is_for_provider = names_needle(remote.repository, example.needles)
    return module if is_for_provider and module not in example.sources.values() else None


def _repository_names(folder: Path) -> set[str]:
    settings = files.text_or_none(folder / ".git" / "config")
    return {folder.name, *_GIT_REMOTE.findall(settings or "")}


def is_for_other_provider(source: str) -> bool:
    """A well-known publisher's module, or a helper. A company's own may hold anything."""
    remote = remote_source(source)
    return bool(remote and (remote.owner in _CLOUD_PUBLISHERS or _HELPER.match(remote.repository)))
