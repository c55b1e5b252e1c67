"""The values that one plan gave to its root module, and the files that they stand in."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from ...hcl.syntax.nodes import Expression, Keyword, Number, Object, Tuple
from ..config.declarations import Declaration
from ..config.literals import as_number, literal_string, unwrapped
from ..config.module import Module, SourceFile
from ..config.variable_files import loaded_by_themselves


class RootInputs(Struct, frozen=True, eq=False):
    values: Mapping[str, Any]
    automatic: Sequence[SourceFile] = ()  # The files that Terraform read by itself.
    named: Sequence[SourceFile] = ()  # Those that `-var-file` named.
    possible: Sequence[SourceFile] = ()  # Those that `-var-file` may have named.
    available: Sequence[SourceFile] = ()  # All that `-var-file` could name.
    unit: Module | None = None  # The Terragrunt unit that was planned, if one was.

    @property
    def certain(self) -> list[SourceFile]:
        """The files that Terraform read. A later one wins."""
        return [*self.automatic, *self.named]

    @property
    def files(self) -> list[SourceFile]:
        return [*self.certain, *self.possible]

    @property
    def chosen(self) -> list[SourceFile]:
        """The files that count only where `-var-file` names them."""
        return [*self.named, *self.possible]

    def agrees_with(self, file: SourceFile) -> bool:
        """Whether the plan named this file, or has every value that it gives."""
        given = (each for each in file.document.body.attributes() if each.name in self.values)
        return file in self.named or all(_spells(e.value, self.values[e.name]) for e in given)

    def written(self, variable: Declaration) -> list[tuple[SourceFile, Expression]]:
        """Each place that the planned value may have come from."""
        name = variable.name
        fallback = [variable.argument("default"), *_assignments(self.certain, name)][-1:]
        places = [*filter(None, fallback), *_assignments(self.possible, name)]
        return [(file, node) for file, node in places if _spells(node, self.values.get(name))]


class VariableFiles:
    """Those of one root module, which thousands of Terragrunt units may run."""

    def __init__(self, module: Module) -> None:
        self._folder = module.folder
        self._by_path = {file.path: file for file in module.tfvars}
        self._by_folder: dict[Path, list[SourceFile]] = defaultdict(list)
        for file in module.tfvars:
            self._by_folder[file.path.parent].append(file)
        automatic = set(loaded_by_themselves(module.tfvars, module.folder, *module.units))
        self._others = [file for file in module.tfvars if not (_is_unit(file) or file in automatic)]

    def inputs(
        self, values: Mapping[str, Any], entry: Module, var_files: Sequence[Path] | None
    ) -> RootInputs:
        """`entry` is the module itself, or a Terragrunt unit that runs it."""
        folder, unit = entry.folder, entry if entry.is_unit else None
        folders = dict.fromkeys((self._folder, folder))
        near = [file for each in folders for file in self._by_folder[each]]
        automatic = [
            *filter(_is_unit, self._by_folder[folder]),
            *loaded_by_themselves(near, *folders),
        ]
        if var_files is None:
            return RootInputs(values, automatic, (), self._others, self._others, unit)
        paths = ((folder / path).resolve() for path in var_files)
        named = [self._by_path[path] for path in paths if path in self._by_path]
        return RootInputs(values, automatic, named, (), self._others, unit)


def _is_unit(file: SourceFile) -> bool:
    return file.path.name.endswith((".hcl", ".hcl.json"))


def _assignments(files: Sequence[SourceFile], name: str) -> list[tuple[SourceFile, Expression]]:
    found = ((file, file.document.body.attribute(name)) for file in files)
    return [(file, attribute.value) for file, attribute in found if attribute]


def _spells(node: Expression, value: Any) -> bool:
    """Whether nothing in the text contradicts the value, which a type may have added to."""
    match unwrapped(node):
        case Tuple(items=items):
            is_list = isinstance(value, list) and len(value) == len(items)
            return is_list and all(map(_spells, items, value))
        case Object(items=entries):
            keyed = ((literal_string(entry.key), entry.value) for entry in entries)
            return isinstance(value, dict) and all(
                _spells(member, value[key]) for key, member in keyed if key in value
            )
        case Keyword(value=None):
            return value is None
        case Keyword(value=flag):
            return str(flag).lower() == str(value).lower()
        case Number(text=digits):
            return as_number(digits) == as_number(str(value))
    text = literal_string(node)
    return text is None or text == (value if isinstance(value, str) else str(value).lower())
