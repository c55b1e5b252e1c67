"""How Terraform reads its JSON files.

https://developer.hashicorp.com/terraform/language/syntax/json
"""

import re
from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from ...hcl.json.schema import BlockSchema, Strings
from ...hcl.json.tree import Container, Value

# The blocks that a provider defines, each with those inside it.
ProviderBlocks = Mapping[str, "ProviderBlocks"]
# For a resource, a data source or a provider, by its keyword and labels.
BlocksOf = Callable[[tuple[str, ...]], ProviderBlocks]

_DYNAMIC = re.compile(r'"dynamic"\s*:\s*[\[{]')


def _code(*names: str) -> dict[str, Strings]:
    return dict.fromkeys(names, Strings.EXPRESSION)


def _literal(*names: str) -> dict[str, Strings]:
    return dict.fromkeys(names, Strings.LITERAL)


_PLAIN = BlockSchema()
_REPEATED = BlockSchema(repeats=True)
_LITERALS = BlockSchema(other_strings=Strings.LITERAL)
_CONDITIONS = {"precondition": _REPEATED, "postcondition": _REPEATED}
_META_STRINGS = _code("depends_on", "provider")
_META_BLOCKS = {
    "lifecycle": BlockSchema(0, _CONDITIONS, _code("ignore_changes", "replace_triggered_by")),
    "connection": _PLAIN,
    "provisioner": BlockSchema(1, {"connection": _PLAIN}, _code("when", "on_failure")),
}
_TERRAFORM = replace(
    _LITERALS,
    blocks={
        "required_providers": _LITERALS,
        "backend": replace(_LITERALS, labels=1, blocks={"workspaces": _LITERALS}),
        "cloud": replace(_LITERALS, blocks={"workspaces": _LITERALS}),
        "provider_meta": replace(_LITERALS, labels=1),
    },
)
_MODULE_STRINGS = _code("depends_on", "providers") | _literal("source", "version")
_OVERRIDES = dict.fromkeys(
    ("override_resource", "override_data", "override_module"),
    BlockSchema(strings=_code("target", "override_during"), repeats=True),
)
_MOCKS = _OVERRIDES | dict.fromkeys(("mock_resource", "mock_data"), BlockSchema(1))
_RUN_BLOCKS = {
    "variables": _PLAIN,
    "assert": _REPEATED,
    "module": _LITERALS,
    "plan_options": BlockSchema(other_strings=Strings.EXPRESSION),
}

VARIABLES_FILE = _LITERALS
TEST_FILE = BlockSchema(
    blocks={
        "run": BlockSchema(
            1, _RUN_BLOCKS | _OVERRIDES, _code("command", "expect_failures", "providers")
        ),
        "variables": _PLAIN,
        "provider": BlockSchema(1),
        "mock_provider": BlockSchema(1, _MOCKS),
        **_MOCKS,
    }
)


def configuration_file(blocks_of: BlocksOf) -> BlockSchema:
    def body(keyword: str, labels: tuple[str, ...]) -> BlockSchema:
        own = _provider_body(blocks_of((keyword, *labels)))
        if keyword == "provider":
            return replace(own, strings=_literal("alias", "version"))
        return replace(own, blocks={**own.blocks, **_META_BLOCKS}, strings=_META_STRINGS)

    resources = {
        keyword: BlockSchema(2, by_labels=partial(body, keyword))
        for keyword in ("resource", "data", "ephemeral")
    }
    variable_strings = _code("type") | _literal("default", "description")
    return BlockSchema(
        blocks={
            **resources,
            "provider": BlockSchema(1, by_labels=partial(body, "provider")),
            "terraform": _TERRAFORM,
            "locals": BlockSchema(merges=True),
            "variable": BlockSchema(1, {"validation": _REPEATED}, variable_strings),
            "output": BlockSchema(1, _CONDITIONS, _code("depends_on") | _literal("description")),
            "module": BlockSchema(1, strings=_MODULE_STRINGS),
            "check": BlockSchema(1, {"data": resources["data"], "assert": _REPEATED}),
            "moved": replace(_REPEATED, strings=_code("from", "to")),
            "import": replace(_REPEATED, strings=_code("to", "provider")),
            "removed": replace(_REPEATED, blocks=_META_BLOCKS, strings=_code("from")),
        }
    )


def _provider_body(blocks: ProviderBlocks) -> BlockSchema:
    def dynamic(labels: tuple[str, ...]) -> BlockSchema:
        content = replace(_provider_body(blocks.get(labels[0], {})), repeats=False)
        return BlockSchema(blocks={"content": content}, strings=_code("iterator"))

    nested = {name: _provider_body(inner) for name, inner in blocks.items()}
    nested["dynamic"] = BlockSchema(1, by_labels=dynamic)
    return BlockSchema(blocks=nested, repeats=True, guess=_guess_block)


def _guess_block(value: Value | None) -> BlockSchema | None:
    """Any other block is as well read as an attribute, unless a dynamic block binds names in it."""
    text = value.text if isinstance(value, Container) else ""
    is_block = value is None or ('"for_each"' in text and _DYNAMIC.search(text))
    return _provider_body({}) if is_block else None
