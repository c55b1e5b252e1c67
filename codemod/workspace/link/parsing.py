"""Parses the files of one module, leaving out those that name nothing the job needs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ...findings import Finding, Location
from ...hcl.syntax.errors import HclSyntaxError
from ...hcl.syntax.nodes import Item, Traversal, Variable
from ...hcl.syntax.parser import parse
from ...hcl.syntax.tokens import IN_NAME
from ...terraform.config.literals import step_key
from ...terraform.config.module import SourceFile
from .. import files
from ..find.folders import STATE_READERS, TextFile
from ..findings import SYNTAX_ERROR

# Blocks that speak for the whole module, or join it to others. Only a comment can stand before one.
_STRUCTURE = r"\n[ \t\ufeff]*(?:terraform|provider|module|moved|removed|import)\b(?![ \t]*[=.])"
_WORD = f"{IN_NAME}+"

# How something is read: ("local", "name"), ("var", "name") or ("some_type", "name").
_Name = tuple[str, ...]


def parse_file(file: TextFile) -> SourceFile | Finding:
    if file.problem:
        return file.problem
    path = Path(file.path)
    try:
        if file.path.endswith(".json"):
            from ...terraform.config.json_files import read_json

            parsed = read_json(path, file.text, file.frozen)
            parsed.origin = file.origin or parsed.origin
            return parsed
        kept = file.documents
        document = kept.parse(file.path, file.text) if kept else parse(file.text)
        return SourceFile(path, document, file.frozen, file.origin)
    except HclSyntaxError as error:
        location = Location(path, error.line, error.column, error.line, error.column + 1)
        if file.origin:
            offset = sum(len(line) + 1 for line in file.text.split("\n")[: error.line - 1])
            location = file.origin.locate(offset, offset)
        return SYNTAX_ERROR.at(location, error.cause, error.source_line)


def is_always_needed(file: TextFile) -> bool:
    if file.mentions_needle or file.problem or not file.path.endswith((".tf", ".tofu")):
        return True
    is_override = file.path.rpartition(".")[0].endswith("override")
    reads_state = any(word in file.text for word in STATE_READERS)
    lines = "\n" + file.text.replace("*/", "\n")
    return is_override or reads_state or bool(re.search(_STRUCTURE, lines))


def next_needed(
    parsed: Sequence[SourceFile], others: Sequence[TextFile], needles: Sequence[str]
) -> list[TextFile]:
    """Those that may read a value of the provider's, or declare what such a reader refers to."""
    if not others or any(file.path.name.endswith(files.TEST_SUFFIXES) for file in parsed):
        return list(others)
    items = dict(_items(parsed))
    carriers = _carriers(items, needles)
    # What names the provider can only be read by a file that names it too.
    readable = (name for item in carriers if (name := items[item][0]))
    wanted = {name for name in readable if not any(needle in name[0] for needle in needles)}
    consulted = _consulted(carriers, items)
    return [
        file
        for file in others
        if any(all(word in file.text for word in name) for name in wanted)
        or any(_may_describe(file.text, name) for name in consulted)
    ]


_Items = dict[Item, tuple[_Name, str]]  # The name by which each is read, and its text.


def _items(parsed: Iterable[SourceFile]) -> Iterator[tuple[Item, tuple[_Name, str]]]:
    for file in parsed:
        source = file.document.source
        for block in file.document.body.blocks():
            labels = tuple(label.value for label in block.labels)
            if block.name == "locals":
                for local in block.body.attributes():
                    yield local, (("local", local.name), source(local))
            elif block.name in ("resource", "data", "ephemeral"):
                yield block, (labels, source(block))
            else:
                keyword = {"variable": "var", "module": "module"}.get(block.name)
                yield block, ((keyword, *labels) if keyword else (), source(block))


def _carriers(items: _Items, needles: Sequence[str]) -> list[Item]:
    """What may hold a value of the provider's."""
    sources = (*needles, *STATE_READERS)
    found = [
        item
        for item, (name, text) in items.items()
        if name[:1] == ("module",) or any(word in text for word in sources)
    ]
    # Whatever reads something that is named after a source has been found already.
    names = (name for item in found if (name := items[item][0]))
    pending = [name for name in names if not any(word in name[0] for word in sources)]
    seen = set(found)
    readers: dict[str, list[Item]] = {}
    for item in (item for item in items if item not in seen) if pending else ():
        for word in set(re.findall(_WORD, items[item][1])):
            readers.setdefault(word, []).append(item)
    for name in pending:  # Grows as it goes.
        for reader in readers.get(name[-1], ()):
            own, text = items[reader]
            if reader not in seen and name[0] in text:
                seen.add(reader)
                found.append(reader)
                pending += [own] if own else []
    return found


def _consulted(carriers: Iterable[Item], items: _Items) -> set[_Name]:
    """The names that the carriers refer to, however indirectly."""
    declared: dict[_Name, list[Item]] = {}
    for item, (name, _) in items.items():
        declared.setdefault(name, []).append(item)
    found: set[_Name] = set()
    pending = list(carriers)
    while pending:
        for node in pending.pop().walk():
            if isinstance(node, Traversal) and isinstance(node.base, Variable):
                words = (node.base.name, *(str(step_key(step)) for step in node.steps[:2]))
                name = words[1:] if words[0] in ("resource", "data", "ephemeral") else words[:2]
                if name not in found:
                    found.add(name)
                    pending += declared.get(name, ())
    return found


def _may_describe(text: str, name: _Name) -> bool:
    if name[-1] not in text:
        return False
    if name[0] == "local":
        return "locals" in text
    if name[0] == "var":  # A comparison with null anywhere is evidence on a variable too.
        word = re.escape(name[-1])
        declared = rf"variable(?:\W|/\*.*?\*/)*{word}(?!{IN_NAME})"
        return bool(re.search(rf"{declared}|{word}\W*[!=]=\s*null", text))
    return "_" in name[0] and name[0] in text
