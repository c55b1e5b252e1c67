"""A JSON file as a source file: rules see native text, and their edits go back into the JSON."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ...findings import Finding, Location
from ...hcl.json.schema import COMMENT
from ...hcl.json.translate import Translation
from ...hcl.syntax.document import Document
from ...hcl.syntax.nodes import Block, Body
from ...hcl.syntax.parser import parse
from . import json_syntax
from .frozen import Frozen, GeneratedBy
from .module import Replacement, SourceFile
from .refusal import JSON_FILE

_GENERATOR = re.compile(
    r'(?i)(?:["!.:-]\s*|\b(?:file|code|configuration)\b[\w ]{0,20}?|auto(?:matically)?[ -]?)'
    r"generated\s+(?:by|from|with|using)\s+(?P<program>[\w./@-]*\w)"
    r"|auto-?generated|@generated|do\s+not\s+edit"
)


def read_json(path: Path, text: str, frozen: Frozen | None = None) -> SourceFile:
    """A configuration, test or variables file. Raises `HclSyntaxError`."""
    schema = json_syntax.configuration_file(lambda _: {})
    if path.name.endswith(".tfvars.json"):
        schema = json_syntax.VARIABLES_FILE
    elif path.name.endswith(("test.json", ".tfmock.json")):
        schema = json_syntax.TEST_FILE
    translation = Translation(text, schema)
    if not frozen and (program := _generator(translation)):
        frozen = GeneratedBy(program)
    return SourceFile(path, translation.document, frozen, JsonOrigin(path, translation))


def read_provider_blocks(file: SourceFile, blocks_of: json_syntax.BlocksOf) -> None:
    """Reads a JSON file again, now that it is known which of a provider's keys are blocks."""
    if isinstance(file.origin, JsonOrigin) and not file.is_test:
        translation = Translation(file.origin.text, json_syntax.configuration_file(blocks_of))
        file.document, file.origin = translation.document, JsonOrigin(file.path, translation)


class JsonOrigin:
    def __init__(self, path: Path, translation: Translation) -> None:
        self.text = translation.text
        self._path, self._schema = path, translation.schema
        self._native, self._source_map = translation.document.text, translation.source_map
        self._lines = Document(self.text, Body(0, 0, []), [])

    def locate(self, start: int, end: int) -> Location:
        start, end = self._source_map.span(start, end)
        return Location(self._path, *self._lines.position(start), *self._lines.position(end))

    def spans(self) -> list[tuple[str, int, int]]:
        return [(str(self._path), 0, len(self.text))]

    def write_back(self, text: str) -> list[Replacement] | Finding:
        from ...hcl.json.write_back import write_back

        native = _with_blocks_in_order(self._native, text)
        after = write_back(self.text, self._schema, native)
        if after is None:
            return JSON_FILE.at(Location(self._path), "the rewrite cannot be written as JSON")
        return [Replacement(self._path, self.text, 0, len(self.text), after)]


def _generator(translation: Translation) -> str | None:
    for slot in (slot for body in translation.objects for slot in body.named(COMMENT)):
        if '"stackName"' in slot.value.text:
            return "CDKTF"
        if found := list(_GENERATOR.finditer(slot.value.text)):
            return next((each["program"] for each in found if each["program"]), "a program")
    return None


def _with_blocks_in_order(old: str, new: str) -> str:
    """JSON keeps a type's dynamic blocks apart from its others, so make them all dynamic.

    zone { ... }    ->    dynamic "zone" { for_each = [1], content { ... } }
    """
    if "dynamic" not in new:
        return new
    document = parse(new)
    insertions = []
    for blocks in _mixed_blocks(document.body):
        if any(document.source(block) not in old for block in blocks):
            for block in (block for block in blocks if not block.labels):
                header = f'dynamic "{block.name}" {{\nfor_each = [1]\ncontent '
                insertions += [
                    (block.start, block.body.start, header),
                    (block.end, block.end, "\n}"),
                ]
    for start, end, text in sorted(insertions, reverse=True):
        new = new[:start] + text + new[end:]
    return new


def _mixed_blocks(body: Body) -> Iterator[list[Block]]:
    by_type = defaultdict(list)
    for block in body.blocks():
        is_dynamic = block.name == "dynamic" and block.labels
        by_type[block.labels[0].value if is_dynamic else block.name].append(block)
        yield from _mixed_blocks(block.body)
    yield from (same for same in by_type.values() if len({block.name for block in same}) > 1)
