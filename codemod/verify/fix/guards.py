"""Writes a guard that the rewrite left out, because it could not see the value that needs it."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import TAGS
from ...hcl.edit import code
from ...hcl.edit.code import NULL, Code
from ...hcl.edit.edits import Editor
from ...hcl.edit.rearrange import Declined, Replace, Revise
from ...hcl.syntax.nodes import Expression
from ...terraform.config.literals import unwrapped
from ...terraform.config.scope import resolve
from ...terraform.dumps.values import ValuePath, value_at
from ...terraform.sources.segments import unguarded
from ..cluster.planned import PlannedCluster
from .as_code import as_value
from .literals import spells
from .repair import Edits, Repair, Stale
from .sharing import Sharing, needs_another
from .values import is_written_out, removal


class Guarded:
    """The argument that gets a guard."""

    def __init__(self, cluster: PlannedCluster, path: ValuePath, node: Expression) -> None:
        self._cluster, self.path, self._node = cluster, path, node
        self._source = cluster.source(path)
        self.value = self._quote(node)

    @property
    def declared_type(self) -> str | None:
        """If it is just a variable."""
        scope = self._source.scope
        reference = resolve(unwrapped(self._node), scope)
        is_variable = reference and reference.kind == "var" and not reference.rest
        variable = reference.declaration(scope) if reference and is_variable else None
        declared = variable.argument("type") if variable else None
        return declared[0].document.source(declared[1]) if declared else None

    def planned_at(self, path: ValuePath) -> Any:
        return value_at(self._cluster.planned.values, path)

    def expression_at(self, path: ValuePath) -> Code | None:
        """Another argument that the guard depends on. None if it is omitted or a literal."""
        other = self._cluster.source(path)
        if other.is_omitted or (other.value and other.is_written and is_written_out(other.value)):
            return None
        holder = other.holder if other.is_written else None
        if not (other.value and holder and holder.start <= self._node.start < holder.end):
            raise Declined(f"`{path[-1]}` is not written beside it")
        return self._quote(other.value)

    def is_shared_tier(self) -> Code | None:
        """The test for a tenant or Flex cluster. None if the provider is a literal."""
        provider = self.expression_at((*self.path[:4], "provider_name"))
        return provider and code.call("contains", as_value(["TENANT", "FLEX"]), provider)

    def _quote(self, node: Expression) -> Code:
        return Editor(self._source.file.document).quote(node)


# The guarded expression, or None if the argument can never have an effect, and is to go.
Guard = Callable[[Guarded], Code | None]


def guard(
    words: str, write: Guard, literal: Any = None, alters: Callable[[Any], bool] = lambda _: False
) -> Repair:
    """`literal` takes the place of a literal, which needs no guard. `alters` says which planned
    values the guard would make differ in a cluster that has no need of it."""
    return Repair(words, _Guarding(write, literal, alters).make)


def null_if(test: Code, value: Code) -> Code:
    return code.conditional(test, NULL, value)


class _Guarding(Struct, frozen=True):
    write: Guard
    literal: Any
    alters: Callable[[Any], bool]

    def make(self, cluster: PlannedCluster, difference: Difference, sharing: Sharing) -> Edits:
        path, source = difference.path, cluster.source(difference.path)
        if source.is_omitted:
            raise Stale()
        if path[0] in TAGS and not (source.value and is_written_out(source.value)):
            path = path[:1]  # A map with a computed entry is guarded as a whole.
            source = cluster.source(path)
        if not (source.is_written and (whole := source.value)):
            raise Declined("the argument is not written out in the resource")

        def edits() -> Edits:
            for use in sharing.uses(cluster, path):
                planned = value_at(use.cluster.planned.values, use.path)
                if self.alters(planned) and use not in sharing.fixable:
                    raise needs_another("value", use.cluster, cluster)
            return self._edits(cluster, path, whole, difference.new)

        return sharing.once(("guard", whole, self.write), edits)

    def _edits(
        self, cluster: PlannedCluster, path: ValuePath, whole: Expression, planned: Any
    ) -> Edits:
        source, node = cluster.source(path), unguarded(whole)
        is_literal = is_written_out(node)
        if is_literal and not spells(source.file, node, planned):
            raise Stale()
        guarded = self.write(Guarded(cluster, path, node))
        if (is_literal or guarded is None) and cluster.is_migrated and not cluster.is_adopted:
            raise Declined("it was written after the migration, so it takes `--adopt`")
        if is_literal and self.literal is not None:
            return Edits([(source.file, Replace(node, as_value(self.literal)))])
        # A literal "", 0 or {} only ever stood for "not set".
        if guarded is None or (is_literal and not planned):
            return Edits(removal(source, path))
        if self._is_written(cluster, path, whole):
            raise Stale()
        guarded = guarded if node is whole else guarded.at_least(code.Precedence.OR)
        return Edits([(source.file, replacing(node, guarded))])

    def _is_written(self, cluster: PlannedCluster, path: ValuePath, whole: Expression) -> bool:
        """Whether some part of the argument has this guard already."""
        text = _squeezed(cluster.source(path).file.document.source(whole))
        parts = (part for part in whole.walk() if isinstance(part, Expression))
        guards = filter(None, (self.write(Guarded(cluster, path, part)) for part in parts))
        return any(_squeezed(each.text) in text for each in guards)


def replacing(value: Expression, new: Code) -> Revise:
    """For the whole value of an argument, which needs no parentheses."""
    return Revise(
        value, lambda editor, node: editor.replace_span(node.start, node.end, new.assignable())
    )


def _squeezed(text: str) -> str:
    """Without what the layout of a long line adds."""
    return "".join(text.translate(dict.fromkeys(map(ord, "(),"))).split())
