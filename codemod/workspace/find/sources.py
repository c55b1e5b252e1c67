"""The `source` of a module call: finding it in a text, and taking a remote one apart."""

import os
import re
from collections.abc import Callable, Iterable

from msgspec import Struct

from .folders import Folder

_GAP = r"(?:\s|/\*[^\n]{0,200}?\*/){0,200}+"
_SOURCE = re.compile(rf'source"?{_GAP}[=:]{_GAP}"([^"\n]+)"')
_REGISTRY = r"(?:[^/:]+\.[^/]+/)?([\w-]+)/([\w-]+)/([a-z0-9]+)"
_HOSTED = ("github.com/", "bitbucket.org/")
_SCHEME = r"^(?:\w+::)?(?:[\w+]+://+)?(?:[^/@]+@)?"


class RemoteSource(Struct, frozen=True):
    """The same for every spelling of one source."""

    owner: str
    repository: str  # For a registry module, the name that its repository must have.
    folder: str
    query: str


def sources_in(text: str) -> list[str]:
    return _SOURCE.findall(text)


def replace_sources(text: str, replace: Callable[[str], str]) -> str:
    """Leaves a line that is commented out."""

    def replaced(found: re.Match[str]) -> str:
        before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        is_comment = before.lstrip().startswith(("#", "//"))
        head = text[found.start() : found.start(1)]
        return found[0] if is_comment else f'{head}{replace(found[1])}"'

    return _SOURCE.sub(replaced, text)


def has_computed_source(text: str) -> bool:
    """Found by pattern, so it may be the `source` of something other than a module."""
    if "module" not in text:
        return False
    return bool(re.search(r'source[ \t]*=[ \t]*(?:"[^"\n]*\$\{(?!path\.)|[^\s"<=])', text))


def is_local(source: str) -> bool:
    return source in (".", "..") or source.startswith(("./", "../", ".\\", "..\\"))


def source_key(source: str) -> str:
    """One spelling for a source with Windows separators, or with those that JSON escapes."""
    return re.sub(r"\\+/?", "/", source)


def note_sources(folder: Folder, texts: Iterable[str], base: str) -> None:
    """Records what may be module calls, with local ones taken from `base`."""
    for source in (source for text in texts for source in sources_in(text)):
        if is_local(source):
            called = os.path.normpath(os.path.join(base, source_key(source)))
            if os.path.isdir(called):
                folder.sources[source_key(source)] = os.path.realpath(called)
        elif remote_source(source):
            folder.remote_sources[source] = None


def remote_source(source: str) -> RemoteSource | None:
    """None for what is no remote module, such as the address of a provider."""
    if source.count("/") < 2 and not any(sign in source for sign in ":@."):
        return None
    bare = re.sub(_SCHEME, "", source)
    address, _, query = bare.partition("?")
    address, _, folder = address.partition("//")
    folder = os.path.normpath(folder).strip("./")
    is_url = bare != source and not source.startswith("tfr:")
    if not is_url and not address.startswith(_HOSTED):
        if found := re.fullmatch(_REGISTRY, address):
            return RemoteSource(found[1].lower(), f"terraform-{found[3]}-{found[2]}", folder, query)
        if address.count("/") < 3:
            return None
    *_, owner, repository = re.split("[/:]", "/" + address.rstrip("/"))
    return RemoteSource(owner.lower(), repository.removesuffix(".git"), folder, query)


def names_needle(text: str, needles: Iterable[str]) -> bool:
    """Also as people write a provider's name: `MongoDB-Atlas`."""
    return any(_squashed(needle) in _squashed(text) for needle in needles)


def _squashed(text: str) -> str:
    return re.sub(r"[-_/ ]", "", text.lower())
