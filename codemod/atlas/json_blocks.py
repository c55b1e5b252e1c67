"""Which keys of an Atlas resource in a JSON file are blocks.

For an advanced cluster the answer also says which provider it is written for:

"electable_specs": [{...}]    a block of 1.x
"electable_specs": "${...}"   an attribute of 2.x
"electable_specs": {...}      either
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from ..hcl.syntax.nodes import Attribute, Body, Expression, Keyword, Object, Tuple
from ..hcl.syntax.parser import parse
from ..terraform.blocks.shapes import Shape
from ..terraform.config.declarations import Declaration, Declarations, declare
from ..terraform.config.frozen import GeneratedBy
from ..terraform.config.json_files import JsonOrigin, read_provider_blocks
from ..terraform.config.json_syntax import ProviderBlocks
from ..terraform.config.literals import literal_string
from ..terraform.config.module import Module, Outcome, SourceFile
from ..terraform.config.refusal import FROZEN_FILE, JSON_FILE
from ..terraform.config.rewritten import rewritten
from ..terraform.config.versions import provider_constraints
from .cluster.schema import ADVANCED, ADVANCED_CLUSTER, LEGACY, LEGACY_BLOCKS
from .context import PROVIDER, VERSION_2
from .provider_schema import TESTED_RELEASE, Fields, fields_of

Key = tuple[str, ...]  # The keyword and labels of a block.

_MARK = "# In the syntax of provider 2.x."
_INDEXED_BLOCK = re.compile(
    r"(?:(?:electable|read_only|analytics)_specs|auto_scaling|advanced_configuration"
    r"|bi_connector_config)(?:\[0\]|\.0)"
)


def _names(shapes: Mapping[str, Shape]) -> ProviderBlocks:
    return {name: _names(shape.blocks) for name, shape in shapes.items()}


def read_atlas_blocks(modules: Sequence[Module]) -> None:
    """Until this is done, a JSON file has every key of a resource as an attribute."""
    indexed = declare(modules)
    on_2 = _groups_on_2(indexed)
    for module in indexed:
        requires_2 = module.source.provider_group in on_2
        own: dict[Key, ProviderBlocks] = {
            ("resource", resource.type, resource.name): _resource_blocks(resource, requires_2)
            for resource in module.all("resource")
        }
        for file in module.source.files:
            if PROVIDER in file.document.text:
                read_provider_blocks(file, partial(_blocks_of, own))


def _blocks_of(own: Mapping[Key, ProviderBlocks], key: Key) -> ProviderBlocks:
    return own[key] if key in own else _lasting_blocks(".".join(key[:2]))


def _resource_blocks(resource: Declaration, requires_2: bool) -> ProviderBlocks:
    if resource.type == LEGACY:
        return _names(LEGACY_BLOCKS)
    if resource.type == ADVANCED:
        return _names(ADVANCED_CLUSTER.blocks) if _is_in_blocks(resource, requires_2) else {}
    # A block that has become an object, as `timeouts` may, differs from it only in an array.
    arrays: ProviderBlocks = {
        path[0]: {}
        for path, facts in _fields(resource.type, 2).items()
        if len(path) == 1 and facts.shape == "object" and facts.as_attribute
        if (found := resource.argument(path[0])) and isinstance(found[1], Tuple)
    }
    return {**_lasting_blocks(resource.type), **arrays}


def _lasting_blocks(subject: str) -> ProviderBlocks:
    """Those that are blocks in both major versions."""
    old, new = _fields(subject, 1), _fields(subject, 2)
    return _nested(
        [path for path in old if old[path].as_block and new.get(path, old[path]).as_block]
    )


def _fields(subject: str, major: int) -> Fields:
    return fields_of(subject, TESTED_RELEASE[major]) if PROVIDER in subject else {}


def _nested(paths: Sequence[tuple[str, ...]]) -> ProviderBlocks:
    names = (path[0] for path in paths if len(path) == 1)
    return {name: _nested([p[1:] for p in paths if p[0] == name and p[1:]]) for name in names}


def finish_json(modules: Sequence[Module], outcome: Outcome) -> None:
    _mark_syntax(modules, outcome)
    # No other run could edit a generated file either, so it needs another remedy.
    files = (file for module in modules for file in module.files if _is_json(file))
    generated = {file.path for file in files if isinstance(file.frozen, GeneratedBy)}
    outcome.findings = [
        (
            replace(each, kind=JSON_FILE)
            if each.kind is FROZEN_FILE and each.location.path in generated
            else each
        )
        for each in outcome.findings
    ]


def _mark_syntax(modules: Sequence[Module], outcome: Outcome) -> None:
    """Where no constraint will say that JSON is written for 2.x, a comment has to."""
    documents = {file: parse(text) for file, text in outcome.texts.items()}
    on_2 = _groups_on_2(declare(rewritten(modules, documents)))
    unsaid = {file for each in modules if each.provider_group not in on_2 for file in each.files}
    for file, document in documents.items():
        if _is_json(file) and file in unsaid:
            text = document.text
            for block in reversed(document.body.blocks("resource")):
                is_new = document.source(block) not in file.document.text
                is_in_attributes = block.body.attribute("replication_specs")
                if is_new and is_in_attributes and block.labels[0].value == ADVANCED:
                    text = f"{text[: block.end - 1]}{_MARK}\n{text[block.end - 1 :]}"
            outcome.texts[file] = text


def _is_json(file: SourceFile) -> bool:
    return isinstance(file.origin, JsonOrigin)


def _groups_on_2(modules: Sequence[Declarations]) -> set[int]:
    return {
        module.source.provider_group
        for module in modules
        if any(each.admits.within(VERSION_2) for each in provider_constraints(module, PROVIDER))
    }


def _is_in_blocks(resource: Declaration, requires_2: bool) -> bool:
    majors: set[int] = set()
    for definition in resource.definitions:
        body, file = definition.block.body, definition.file
        if not _is_json(file):
            if any(item.name in ("replication_specs", "dynamic") for item in body.items):
                return not body.attribute("replication_specs")
            continue
        source = file.document.source(body)
        if _MARK in source:
            return False
        if _INDEXED_BLOCK.search("".join(map(file.document.source, _ignored(body)))):
            majors.add(1)
        for item in body.items:
            if isinstance(item, Attribute):
                majors.update(_majors(item.name, item.value, ADVANCED_CLUSTER))
            elif item.name == "dynamic" or item.name in ADVANCED_CLUSTER.blocks:
                majors.add(1)  # It is or holds a dynamic block.
    return 2 not in majors and (1 in majors or not requires_2)


def _ignored(body: Body) -> list[Attribute]:
    found = (block.body.attribute("ignore_changes") for block in body.blocks("lifecycle"))
    return [attribute for attribute in found if attribute]


def _majors(name: str | None, value: Expression, around: Shape) -> Iterator[int]:
    """The major version of the provider, for each thing here that only that version reads."""
    shape = around.blocks.get(name or "")
    if name == "num_shards" or (name == "disk_size_gb" and around is ADVANCED_CLUSTER):
        yield 1
    if shape is None or isinstance(value, Keyword):
        return
    is_array = isinstance(value, Tuple)
    if (is_array and shape.form != "list") or (isinstance(value, Object) and shape.form == "list"):
        yield 1
    for element in value.items if isinstance(value, Tuple) else [value]:
        if not isinstance(element, Object):
            yield 2
        elif shape.form == "pairs":
            if "key" not in (keys := _keys(element)) or keys - {"key", "value", "//"}:
                yield 2
        else:
            for item in element.items:
                yield from _majors(literal_string(item.key), item.value, shape)


def _keys(node: Object) -> set[str | None]:
    return {literal_string(item.key) for item in node.items}
