"""Finds the blocks of a module that a schema describes."""

from collections.abc import Iterator

from msgspec import Struct

from ..hcl.syntax.nodes import Expression, Text, Variable
from ..terraform.config.declarations import Declaration, Declarations, Definition
from ..terraform.config.literals import literal_string
from ..terraform.dumps.schema import Category
from .diff import Diff, Pair


class Target(Struct, frozen=True, eq=False):
    """A resource, a data source or a provider configuration, with its type in both versions."""

    declaration: Declaration
    pair: Pair

    @property
    def address(self) -> str:
        block = self.declaration.definitions[0].block
        words = [block.name, *(label.value for label in block.labels)]
        return ".".join(words).removeprefix("resource.")


class Providers:
    """Resolves the local names that one module gives to providers."""

    def __init__(self, module: Declarations, diff: Diff) -> None:
        self._diff = diff
        self._names = {each.entry.name: each.provider for each in module.requirements}

    def pair(self, local_name: str, category: Category, type_name: str = "") -> Pair | None:
        name = self._names.get(local_name, local_name)
        return self._diff.types.get((name, category, type_name or name))


def find_targets(module: Declarations, diff: Diff) -> Iterator[Target]:
    providers = Providers(module, diff)
    for declaration in _provider_configurations(module):
        if pair := providers.pair(declaration.name, Category.PROVIDER):
            yield Target(declaration, pair)
    for declaration in module.all("resource", "data", "ephemeral"):
        chosen = declaration.argument("provider")
        local_name = _first_word(chosen[1]) if chosen else declaration.type.partition("_")[0]
        if pair := providers.pair(local_name, Category(declaration.keyword), declaration.type):
            yield Target(declaration, pair)


def _provider_configurations(module: Declarations) -> list[Declaration]:
    """Test files have their own. Elsewhere a name and an alias stand for one, with overrides."""
    found: dict[object, Declaration] = {}
    for file in sorted(module.source.files, key=lambda file: file.is_override):
        for block in file.document.body.blocks("provider"):
            if len(block.labels) == 1:
                alias = block.body.attribute("alias")
                key = (
                    file.is_test and file,
                    block.labels[0].value,
                    alias and literal_string(alias.value),
                )
                declaration = found.setdefault(key, Declaration(module))
                declaration.definitions.append(Definition(file, file.document.body, block))
    return list(found.values())


def _first_word(reference: Expression) -> str:
    for node in reference.walk():
        match node:
            case Variable(name=name) | Text(value=name):
                return name.partition(".")[0]
    return ""
