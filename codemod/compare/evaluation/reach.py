"""Which declarations may read a cluster. It goes by names in the text, and may find too many."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ...hcl.syntax.tokens import IN_NAME
from ...terraform.config.declarations import Declaration, Declarations
from ...terraform.config.literals import literal_string
from ..provider.forms import CLUSTER_TYPES, DATA_TYPES
from .arguments import Items, Place, items_of, without

_REFERENCE = re.compile(rf"(?:data\s*\.\s*)?\w+\s*\.\s*{IN_NAME}+")
_DOT_AND_WORD = re.compile(r"\.\s*\w+")
_EVERY_ARGUMENT = "for_each"  # What this reads, any argument may read through `each`.
_TYPES = {"resource": CLUSTER_TYPES, "data": DATA_TYPES}

_Name = tuple[Declarations, str]


def is_cluster(declaration: Declaration) -> bool:
    """A resource or a data source."""
    types = _TYPES.get(declaration.keyword)
    return types is not None and declaration.type in types


def reference_to(declaration: Declaration) -> str:
    if declaration.keyword in ("resource", "data", "ephemeral"):
        return declaration.address
    return f"{declaration.keyword}.{declaration.name}"


class _Provider(Declaration):
    @property
    def name(self) -> str:
        alias = self.argument("alias")
        return self.type + (f"-{literal_string(alias[1])}" if alias else "")


def unnamed_readers(module: Declarations) -> list[Declaration]:
    """Blocks that no expression names. A provider for MongoDB is configured from a cluster."""
    kinds = {"provider": _Provider, "check": Declaration}
    blocks = (each for each in module.definitions(*kinds) if each.block.labels)
    return [kinds[each.block.name](module, [each]) for each in blocks]


def with_callers(modules: Iterable[Declarations]) -> set[Declarations]:
    found = list(dict.fromkeys(modules))
    seen = set(found)
    for module in found:  # Grows as it goes.
        callers = {call.module for call in module.callers} - seen
        seen |= callers
        found += callers
    return seen


class Reach:
    def __init__(self, modules: Sequence[Declarations]) -> None:
        self._clusters = {
            (module, each.address): each
            for module in modules
            for each in filter(is_cluster, module.all("resource", "data"))
        }
        self._sources: dict[_Name, list[_Name]] = {name: [] for name in self._clusters}
        self._mentions: dict[tuple[Declarations, str], dict[str, list[str]]] = {}
        self._in_module: dict[Declarations, list[tuple[str, Place]]] = {}
        self._places: dict[_Name, list[Place]] = {}
        self._readers_in: dict[Declarations, list[tuple[Declaration, list[str]]]] = {}
        self._given_inputs: dict[Declarations, list[Declarations]] = {}
        for module in modules:
            for inputs in module.inputs:
                self._given_inputs.setdefault(inputs.module, []).append(module)
        pending = list(self._sources)
        for name in pending:  # Grows as it goes.
            for reader in self._readers(*name):
                pending += [] if reader in self._sources else [reader]
                self._sources.setdefault(reader, []).append(name)
        self.modules = with_callers(module for module, _ in self._sources)
        self.folder_names = {each.source.folder.name for each in self.modules}

    @cached_property
    def mentions_endpoints(self) -> bool:
        texts = (file.document.text for each in self.modules for file in each.source.files)
        return any("private_endpoint" in text or "aws_private_link" in text for text in texts)

    def readers(self, module: Declarations) -> list[tuple[Declaration, list[str]]]:
        """Those whose arguments leave the evaluated code, each with the names of those."""
        if module not in self._readers_in:
            self._readers_in[module] = [
                (each, self._arguments(each))
                for each in (*module.all(), *unnamed_readers(module))
                if (module, _as_reader(each)) in self._sources and not is_cluster(each)
            ]
        return self._readers_in[module]

    def _arguments(self, reader: Declaration) -> list[str]:
        if reader.keyword == "module" and reader.name in reader.module.called:
            return []  # They matter only through what the called module does with them.
        items = items_of(reader.definitions)
        items = without(items, ["data"]) if reader.keyword == "check" else items
        found = [name for name in items if self._reads(reader.module, items, name)]
        if _EVERY_ARGUMENT in found:
            found += [name for name in items if "each." in "".join(p.text for p in items[name])]
        return list(dict.fromkeys(found))

    def clusters_read_by(self, reader: Declaration) -> list[Declaration]:
        return self.clusters_behind(reader.module, _as_reader(reader))

    def reads_cluster(self, module: Declarations, name: str) -> bool:
        return (module, name) in self._sources

    def clusters_behind(self, module: Declarations, name: str) -> list[Declaration]:
        behind = self._behind(module, name)
        return [self._clusters[each] for each in behind if each in self._clusters]

    def places_behind(self, reader: Declaration) -> list[Place]:
        """Its own, and those of the locals, calls and outputs through which it reads."""
        behind = self._behind(reader.module, _as_reader(reader))
        return [place for name in behind for place in self._places.get(name, ())]

    def _behind(self, module: Declarations, reader: str) -> list[_Name]:
        names = [(module, reader)]
        seen = set(names)
        for name in names:  # Grows as it goes.
            sources = [each for each in self._sources.get(name, ()) if each not in seen]
            seen.update(sources)
            names += sources
        return names

    def _reads(self, module: Declarations, items: Items, name: str) -> bool:
        texts = (place.text for place in items[name])
        return any(
            (module, each) in self._sources for text in texts for each in references_in(text)
        )

    def _mentioning(self, module: Declarations, reference: str) -> list[str]:
        """Searches only the places that hold its first word, once for each such word."""
        word = reference.partition(".")[0]
        if (module, word) not in self._mentions:
            mentions = self._mentions[module, word] = {}
            for reader, place in self._in_module[module]:
                for each in references_in(place.text) if word in place.text else ():
                    if each.startswith(word):
                        mentions.setdefault(each, []).append(reader)
        return self._mentions[module, word].get(reference, [])

    def _readers(self, module: Declarations, name: str) -> Iterator[_Name]:
        if module not in self._in_module:
            self._in_module[module] = list(_places_in(module))
            for reader, place in self._in_module[module]:
                self._places.setdefault((module, reader), []).append(place)
        kind, space, rest = name.partition(" ")
        if not space:
            yield from ((module, reader) for reader in self._mentioning(module, name))
        if kind == "output":
            yield from ((call.module, reference_to(call)) for call in module.callers)
            yield from ((each.module, reference_to(each)) for each in module.state_readers)
        elif kind == "argument":
            call, _, argument = rest.partition(" ")
            callee = module.called[call]
            every = [each.name for each in callee.all("variable")]
            for variable in every if argument == _EVERY_ARGUMENT else [argument]:
                yield callee, f"var.{variable}"
        elif kind == "inputs":
            for runs in self._given_inputs.get(module, ()):
                yield from ((runs, f"var.{each.name}") for each in runs.all("variable"))


def _as_reader(declaration: Declaration) -> str:
    """With a space, so that no reference has this name: what reads a resource gets a symbol."""
    name = reference_to(declaration)
    return name if is_cluster(declaration) else f"{declaration.keyword} {name}"


def references_in(text: str) -> set[str]:
    """Finds the word before each dot by reading backwards, as a search for a dot is fast."""
    starts = [len(text) - each.end() for each in _DOT_AND_WORD.finditer(text[::-1])]
    found = {each[0] for start in starts if (each := _REFERENCE.match(text, start))}
    return {"".join(each.split()) for each in found}


def _places_in(module: Declarations) -> Iterator[tuple[str, Place]]:
    for name, definitions in module.locals.items():
        yield f"local.{name}", Place(*definitions[-1])
    for each in (*module.all(), *unnamed_readers(module)):
        if each.keyword == "module" and each.name in module.called:
            for name, places in items_of(each.definitions).items():
                reader = f"argument {each.name} {name}"
                yield _as_reader(each) if name == "depends_on" else reader, places[0]
        elif each.keyword != "variable":
            yield from ((_as_reader(each), Place(d.file, d.block.body)) for d in each.definitions)
    for file in module.source.files if module.source.is_terragrunt else ():
        if inputs := file.document.body.attribute("inputs"):
            yield "inputs ", Place(file, inputs)
