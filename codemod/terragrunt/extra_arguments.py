"""What a unit's `extra_arguments` blocks pass to a plan."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..terraform.values.exact.value import Value, string_of
from .configuration import TerragruntFile
from .resolved import UNKNOWN, WILDCARD, member, pattern_of

_PLANNING = {"plan", "apply"}


class ExtraArguments:
    def __init__(self, layers: Sequence[TerragruntFile]) -> None:
        blocks: dict[str, list[Value]] = {}
        for layer in layers:
            own: dict[str, list[Value]] = {}
            for settings in layer.body.blocks("terraform"):
                for block in settings.body.blocks("extra_arguments"):
                    name = block.labels[0].value if block.labels else ""
                    own.setdefault(name, []).append(layer.arguments(block.body))
            blocks |= own  # A unit's block takes the place of an included one of its name.
        self._blocks = [each for named in blocks.values() for each in named if _may_plan(each)]

    def variables(self) -> dict[str, Value]:
        """A `-var` wins over TF_VAR_. A value that only some plans get counts as unknown."""
        found: dict[str, Value] = {}
        for read in (_from_environment, _from_flags):
            for block in self._blocks:
                is_sure = _commands(block).issuperset(_PLANNING)
                found |= {name: value if is_sure else UNKNOWN for name, value in read(block)}
        return found

    def variable_files(self) -> Iterator[str]:
        """As patterns, in the order in which they are passed."""
        for block in self._blocks:
            yield from _flag_values(block, "var-file")
            yield from () if member(block, "arguments").is_known else [WILDCARD]
            for kind in ("required", "optional"):
                paths = member(block, f"{kind}_var_files")
                yield from map(pattern_of, paths.items) if paths.is_known else [WILDCARD]


def _commands(block: Value) -> set[str]:
    commands = member(block, "commands")
    return set(map(pattern_of, commands.items)) if commands.is_known else {WILDCARD}


def _may_plan(block: Value) -> bool:
    return any(command in _PLANNING or WILDCARD in command for command in _commands(block))


def _from_environment(block: Value) -> Iterator[tuple[str, Value]]:
    for name, value in member(block, "env_vars").members.items():
        if name.startswith("TF_VAR_"):
            yield name.removeprefix("TF_VAR_"), value


def _from_flags(block: Value) -> Iterator[tuple[str, Value]]:
    for setting in _flag_values(block, "var"):
        name, _, text = setting.partition("=")
        yield name, UNKNOWN if WILDCARD in text else string_of(text)


def _flag_values(block: Value, flag: str) -> Iterator[str]:
    words = [pattern_of(word) for word in member(block, "arguments").items]
    for before, word in pairwise(["", *words]):
        if before in (f"-{flag}", f"--{flag}"):
            yield word
        elif found := re.match(rf"(?s)--?{flag}[=\s](.*)", word):
            yield found[1]
