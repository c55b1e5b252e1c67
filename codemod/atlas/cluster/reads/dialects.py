"""What each read of an advanced cluster shows about the provider that it was written for."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cache, cached_property

from msgspec import Struct

from ....hcl.edit.quote import overlapping
from ....hcl.syntax.nodes import (
    Attribute,
    Call,
    Expression,
    For,
    GetAttr,
    Node,
    Operation,
    Traversal,
    Variable,
)
from ....terraform.config.declarations import Declaration, Declarations
from ....terraform.dumps.schema_field import SchemaField
from ....terraform.readers.flow.kept import is_kept
from ....terraform.readers.query.query import How, Read
from ...provider_schema import RELEASES, Fields, fields_of
from ...read_paths import fits, shapes_at, subject_of
from ..schema import ADVANCED, LEGACY, OPTIONS_GONE_IN_2

_ONLY_IN_PREVIEW = (
    ("disk_size_gb",),
    ("id",),
    ("replication_specs", "id"),
    ("replication_specs", "num_shards"),
    *(("advanced_configuration", name) for name in OPTIONS_GONE_IN_2),
)


class Dialect(Enum):
    LEGACY = auto()  # mongodbatlas_cluster: x.srv_address
    BLOCKS = auto()  # The advanced cluster of 1.x: x.connection_strings[0].standard_srv
    PREVIEW = auto()  # Late 1.x had attributes on request, and still x.disk_size_gb
    CURRENT = auto()  # 2.x: x.connection_strings.standard_srv


class Ambiguity(Enum):
    """How a read that works on both provider versions comes out differently."""

    SHAPE = "1.x gave a list here, and 2.x gives an object or a map"
    ZONES = "1.x gave one replication spec for each zone, and 2.x gives one for each shard"


class AttributeUsage(Struct, frozen=True, eq=False, dict=True):
    """An expression that takes an attribute of a cluster, with every read that goes on from it."""

    declaration: Declaration
    ends: Sequence[Read]

    @property
    def first(self) -> Read:
        return self.ends[0].steps[0]

    @property
    def module(self) -> Declarations:
        return self.first.scope.module

    @cached_property
    def dialects(self) -> frozenset[Dialect]:
        """The dialects in which it is valid. A read that fits none is a typo, and is left out."""
        each = (_dialects_of(read) for read in self.ends)
        return frozenset(Dialect).intersection(*filter(None, each))

    @cached_property
    def ambiguity(self) -> Ambiguity | None:
        found = [_ambiguity(read) for read in self.ends]
        return next((each for each in Ambiguity if each in found), None)

    @property
    def is_shared(self) -> bool:
        """Whether it may be meant for another value, as in a collection of several kinds."""
        return any(step.is_shared for read in self.ends for step in read.steps)

    @property
    def is_new(self) -> bool:
        return Dialect.CURRENT in self.dialects and Dialect.BLOCKS not in self.dialects

    @property
    def is_rebuilt(self) -> bool:
        """Whether a rewrite wrote this, to get an old shape back from the new one."""
        steps = (step for read in self.ends for step in read.steps)
        return _is_under_kept_comment(self.first) or any(map(_is_rebuilt, steps))

    @property
    def guard(self) -> Node | None:
        """The outermost `try` around it."""
        around = _around(self.first) if self.first.is_guarded else []
        return next((node for node in around if _is_call(node, "try")), None)


def usages_of(reads: Iterable[Read]) -> list[AttributeUsage]:
    reads = list(reads)
    continued = {read.before for read in reads}
    grouped: dict[tuple[Declaration, Expression], list[Read]] = {}
    for read in reads:
        if read not in continued:
            grouped.setdefault((read.declaration, read.steps[0].expression), []).append(read)
    return [AttributeUsage(declaration, ends) for (declaration, _), ends in grouped.items()]


def tried_in_both(usages: Iterable[AttributeUsage]) -> set[AttributeUsage]:
    """`try(x.a[0].b, x.a.b)` is meant to work on either version, and does."""
    tries: dict[tuple[Node, Declaration], list[AttributeUsage]] = {}
    for usage in usages:
        if guard := usage.guard:
            tries.setdefault((guard, usage.declaration), []).append(usage)
    return {
        usage
        for found in tries.values()
        if any(Dialect.CURRENT not in each.dialects for each in found)
        and any(each.is_new for each in found)
        for usage in found
    }


def _dialects_of(read: Read) -> set[Dialect]:
    schemas = _schemas(subject_of(read.declaration))
    return {dialect for dialect, fields in schemas if fits(read, fields)}


@cache
def _schemas(subject: str) -> list[tuple[Dialect, Fields]]:
    *older, newest = RELEASES
    current = fields_of(subject, newest)
    prefix = ("results",) if ("results",) in current else ()
    value = SchemaField(element="dynamic")
    return [
        *((Dialect.LEGACY, fields_of(subject.replace(ADVANCED, LEGACY), each)) for each in older),
        *((Dialect.BLOCKS, fields_of(subject, each)) for each in older),
        (Dialect.PREVIEW, {**current, **{(*prefix, *path): value for path in _ONLY_IN_PREVIEW}}),
        (Dialect.CURRENT, current),
    ]


def _ambiguity(read: Read) -> Ambiguity | None:
    fields = fields_of(subject_of(read.declaration), RELEASES[-1])
    for step, after in zip(read.steps, (*read.steps[1:], None), strict=True):
        if step.key == "replication_specs":
            if not (after and after.key == 0) and not _goes_by_zone_name(step):
                return Ambiguity.ZONES
        elif step.key in ("labels", "tags") or _is_bare_object(step, after, fields):
            return Ambiguity.SHAPE
    # A whole zone or region holds what were lists.
    is_whole = "replication_specs" in read.path and shapes_at(read, fields) == {"object"}
    return Ambiguity.SHAPE if is_whole else None


def _is_bare_object(step: Read, after: Read | None, fields: Fields) -> bool:
    """A splat makes a list of the object, so it reads alike on both versions."""
    is_splatted = after and after.access is How.SPLAT
    return step.access is How.NAME and not is_splatted and shapes_at(step, fields) == {"object"}


def _goes_by_zone_name(specs: Read) -> bool:
    """`distinct(specs[*].zone_name)` and `specs[index(specs[*].zone_name, name)]`."""
    around = _around(specs)
    calls = [around[-1], *specs.expression.walk()]
    lists = (call.arguments[0] for call in calls if isinstance(call, Call) and _finds_zone(call))
    return any(_is_zone_name(names) for names in lists)


def _finds_zone(call: Call) -> bool:
    return call.name in ("distinct", "index") and bool(call.arguments)


def _is_rebuilt(step: Read) -> bool:
    """`coalesce(x.tags, {})`, or `[for shard in specs : shard if shard.zone_name == name]`."""
    if step.key in ("labels", "private_endpoint", "tags"):
        return step.is_last and _is_call(_around(step)[-1], "coalesce")
    if step.key == "connection_strings":  # `merge` fails on the list that 1.x gave.
        return step.is_last and _is_call(_around(step)[-1], "merge")
    match _around(step)[-2:] if step.key == "replication_specs" else ():
        case [Call(name="length"), For(value=Variable(), condition=Operation() as test)]:
            return _is_zone_name(test.operands[0])
    return False


def _is_under_kept_comment(read: Read) -> bool:
    document = read.scope.file.document
    arguments = (node for node in _around(read) if isinstance(node, Attribute))
    return any(is_kept(document, argument) for argument in arguments)


def _is_zone_name(node: Node) -> bool:
    match node:
        case Traversal(steps=[*_, GetAttr(name="zone_name")]):
            return True
    return False


def _is_call(node: Node, name: str) -> bool:
    return isinstance(node, Call) and node.name == name


def _around(read: Read) -> list[Node]:
    """The nodes that hold a read's expression, outermost first."""
    inner, nodes = read.expression, list[Node]()
    node: Node | None = read.scope.file.document.body
    while node and node is not inner:
        nodes.append(node)
        node = next(iter(overlapping(node, inner.start, inner.start + 1)), None)
    return nodes
