"""Who gives a module's variables their values, and where each is written."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from ...hcl.syntax.nodes import Expression, Keyword
from ..config.declarations import Declaration, Declarations
from ..config.literals import as_bool, literal_string, unwrapped
from ..config.module import SourceFile
from ..config.scope import Scope, local_value, references

if TYPE_CHECKING:
    from .validations import Suggestions

Written = tuple[Expression, Scope]


class Source(Struct, frozen=True):
    # What decides the other variables too, such as a call. None if this may go with any.
    owner: Hashable | None
    written: Written | None  # None where the default applies.


class Inputs:
    def __init__(self, suggest: Callable[[Declaration], "Suggestions"]) -> None:
        self._suggest = suggest
        self._in_files: dict[Declarations, dict[str, dict[SourceFile, Expression]]] = {}
        self._suggestions: dict[Declaration, Suggestions] = {}

    def sources(self, variable: Declaration) -> list[Source]:
        """The scanned callers, variable files and Terragrunt inputs."""
        module = variable.module
        found = []
        for call in (*module.callers, *module.remote_callers):
            argument = call.argument(variable.name)
            found.append(
                Source(call, argument and (argument[1], Scope(call.module, argument[0], call)))
            )
        setting = self._files_by_variable(module).get(variable.name, {})
        # Files may be layered, so they stand for an environment each only if all of them set it.
        is_in_all = len(setting) == len(module.source.tfvars)
        found += [
            Source(file if is_in_all else None, (value, Scope(module, file)))
            for file, value in setting.items()
        ]
        if module.source.tfvars:  # It may also be run without the files that set this.
            found.append(Source(module if is_in_all else None, None))
        return found

    def are_all_seen(self, variable: Declaration) -> bool:
        """A root takes values from the command line and the environment, unless files hold them."""
        module = variable.module
        if module.has_unseen_callers or module.source.unknown_tfvars:
            return False
        if module.callers and variable.argument("default"):
            return True
        return any(source.written for source in self.sources(variable))

    def suggestions(self, variable: Declaration) -> "Suggestions":
        """The values that its `validation` blocks name."""
        if variable not in self._suggestions:
            self._suggestions[variable] = {}  # Stands while a condition reads the variable.
            if any(each.block.body.blocks("validation") for each in variable.definitions):
                self._suggestions[variable] = self._suggest(variable)
        return self._suggestions[variable]

    @staticmethod
    def flag(declaration: Declaration, name: str) -> bool | None:
        """An argument such as `sensitive`, which Terraform wants written out."""
        if not (found := declaration.argument(name)):
            return None
        node = unwrapped(found[1])
        return node.value if isinstance(node, Keyword) else as_bool(literal_string(node))

    def _files_by_variable(
        self, module: Declarations
    ) -> Mapping[str, Mapping[SourceFile, Expression]]:
        if module not in self._in_files:
            by_name = self._in_files[module] = {}
            for file in module.source.tfvars:
                for each in file.document.body.attributes():
                    by_name.setdefault(each.name, {})[file] = each.value
        return self._in_files[module]


def locals_first(value: Expression, scope: Scope, queued: set[Expression]) -> Iterator[Written]:
    """The locals that a value needs, each after those that it needs in turn, and then the value.

    Working them out in this order keeps a long chain from overflowing the stack.
    """
    pending = [(value, scope, False)]
    while pending:
        node, within, is_ready = pending.pop()
        if is_ready:
            yield node, within
        elif node not in queued:
            queued.add(node)
            pending.append((node, within, True))
            for _, reference in references(node, within):
                if reference.kind == "local":
                    found = local_value(within.module, reference.names[0])
                    pending += [(*found, False)] if found else []
