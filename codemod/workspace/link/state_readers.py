"""Links each reader of a state, or of a Terragrunt dependency, to the roots that may write it."""

import re
from collections.abc import Iterator

from ...hcl.syntax.tokens import IN_NAME
from ...terragrunt.resolved import WILDCARD
from ..find.folders import Folder, StateRead, TextFile, UnitFolder, reads_state, users_of_needles
from .backends import Backends, StateAddress

_OUTPUT = re.compile(rf'\boutput\s+"?({IN_NAME}+)')
_Key = tuple[str, ...]


def link_states(folders: list[Folder]) -> None:
    """Only to roots that use a needle, and then to those that may pass such a root's values on."""
    by_key = {folder.key: folder for folder in folders}
    users = users_of_needles(folders)
    if not users:
        return
    reads = [(folder, key, address) for folder in folders for key, address in _reads(folder)]
    exact: dict[str, list[tuple[Folder, _Key, StateAddress]]] = {}
    for read in reads:
        exact.setdefault(WILDCARD if WILDCARD in read[2].key else read[2].key, []).append(read)
    has_data_sources = any(address.backend != "unit" for _, _, address in reads)

    seen: set[Folder] = set()
    while fresh := sorted(users - seen, key=lambda folder: folder.key):
        seen |= users
        for producer in fresh:
            for kept in _kept(producer, has_data_sources):
                likely = exact.get(kept.key, []) + exact.get(WILDCARD, [])
                for reader, key, address in reads if WILDCARD in kept.key else likely:
                    if reader is not producer and kept.overlaps(address):
                        _link(reader, key, producer, kept, address, by_key)
        users = users_of_needles(folders)
    _find_reading_files([folder for folder in folders if isinstance(folder, UnitFolder)])


def _reads(folder: Folder) -> Iterator[tuple[_Key, StateAddress]]:
    if reads_state(folder):
        yield from Backends(folder).read()
    if isinstance(folder, UnitFolder):
        for name, path in folder.unit.dependencies.items():
            yield ("dependency", name), StateAddress("unit", (), path)


def _kept(folder: Folder, has_data_sources: bool) -> Iterator[StateAddress]:
    if isinstance(folder, UnitFolder):
        yield StateAddress("unit", (), folder.path)
    if has_data_sources:
        yield from Backends(folder).kept()


def _link(
    reader: Folder,
    key: _Key,
    producer: Folder,
    kept: StateAddress,
    read: StateAddress,
    by_key: dict[str, Folder],
) -> None:
    if WILDCARD in (kept.key, read.key) and not _names_an_output(reader, producer, by_key):
        return
    is_sure, earlier = WILDCARD not in kept.key + read.key, reader.reads.get(key)
    is_same_store = WILDCARD not in "".join(kept.store + read.store)
    # A root that is surely meant displaces those that only may be.
    if earlier is None or (is_sure and not earlier.is_sure):
        reader.reads[key] = StateRead([producer], is_sure, is_same_store)
    elif is_sure == earlier.is_sure and producer not in earlier.producers:
        earlier.producers.append(producer)


def _names_an_output(reader: Folder, producer: Folder, by_key: dict[str, Folder]) -> bool:
    """The only sign that is left, where nothing is known of one side's key."""
    files = list(producer.files)
    if isinstance(producer, UnitFolder) and producer.runs in by_key:
        files += by_key[producer.runs].files
    texts = [file.text for file in reader.files]
    if isinstance(reader, UnitFolder):
        texts += [each.file.text for each in reader.unit.configurations]
    names = "|".join(name for file in files for name in _OUTPUT.findall(file.text))
    named = rf'(outputs|values)(\.|\["|, *")({names})(?!{IN_NAME})'
    pattern = re.compile(rf"{named}|\.outputs\b(?![.\[,])")
    return bool(names) and any(map(pattern.search, texts))


def _find_reading_files(units: list[UnitFolder]) -> None:
    """A file that several units include may read another producer for each."""
    contested = {
        (each.file.path, name)
        for folder in units
        for name in folder.unit.dependencies
        if ("dependency", name) not in folder.reads
        for each in folder.unit.configurations
    }
    for folder in units:
        if any(key[0] == "dependency" for key in folder.reads):
            folder.contested = contested
            hosts = (each.file for each in folder.unit.configurations if each.is_parsed)
            folder.readers = [
                TextFile(host.path, host.path, host.text, folder.why_frozen(host.path))
                for host in dict.fromkeys(hosts)
                if "dependency" in host.text
            ]
