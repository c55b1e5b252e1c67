"""Mends what still reads a migrated cluster as provider 1.x gave it."""

import re
from collections.abc import Collection, Iterator

from ....hcl.edit.code import Code
from ....hcl.syntax.nodes import Attribute, Node
from ....hcl.syntax.tokens import IN_NAME
from ....terraform.config.addresses import state_addresses
from ....terraform.config.declarations import Declaration, Declarations
from ....terraform.readers.flow.views import EVERYTHING, Record, View
from ....terraform.readers.query.query import Escape, Into
from ....terraform.readers.rewrite.draft import Conversion, Draft
from ....terraform.readers.rewrite.verb_conversion import items_at
from ...context import Context
from ...mocks import has_old_mocks
from ..advanced.reads import migrated_view
from ..legacy.reads import LegacyReads, shared_view
from ..schema import ADVANCED, LEGACY
from .dialects import Dialect
from .old_reads import former_names, old_reads
from .shared_reads import UNCHANGED, list_of_clusters
from .zone_reads import BACKUP_SCHEDULE, COPIED_SPEC


class StaleReads(Conversion):
    """`x.connection_strings[0].standard` loses its index, and what suits the target stays."""

    def __init__(self, declaration: Declaration, context: Context) -> None:
        super().__init__(declaration)
        self.context = context
        self.summary = f"the readers of {declaration.address} suit provider 2.x"
        if context.syntax.in_blocks:
            self.summary = f"the readers of {declaration.address} suit its new type"
        reads = old_reads(context)
        self.reads = reads.of(declaration)
        self.doubts = [each.doubt for each in self.reads if each.doubt]
        self._zone_ids = [
            (escape, argument)
            for escape in reads.escapes(declaration)
            for argument in _copied_specs(escape)
            if not context.syntax.keeps_old_attributes
        ]
        self.is_handed_on = reads.is_handed_on_as_old(declaration)
        self.is_typed_as_old = reads.is_typed_as_old(declaration)
        self.view = self._by_read = _ViewByRead(self)

    @property
    def is_stale(self) -> bool:
        has_old_reads = any(each.dialect for each in self.reads)
        return has_old_reads or self.is_handed_on or self.is_typed_as_old or bool(self._zone_ids)

    def edit(self, draft: Draft) -> None:
        for escape, argument in self._zone_ids:
            where = escape.scope.file.locate(argument)
            draft.edit(self.declaration, escape.scope.file, where).rename(argument, "zone_id")
            draft.settled_arguments.add(where)
        for doubt in self.doubts:
            draft.report(self.declaration, doubt)
        findings = draft.findings.get(self.declaration, [])
        is_refused = self.declaration in draft.refusals
        if findings and self.declaration not in draft.changed and not is_refused:
            draft.withdraw(self.declaration, findings)

    def is_old_in(self, module: Declarations) -> bool:
        """The module of a migrated resource has been migrated with it."""
        is_home = module is self.declaration.module and self.declaration.keyword == "resource"
        has_old_reads = any(each.dialect and each.usage.module is module for each in self.reads)
        is_old = has_old_reads or self.is_handed_on
        return is_old and not is_home and self._by_read.whole is not UNCHANGED


class _ViewByRead(Record):
    """Gives each read the view of the dialect that it was written in.

    A mock has no dialect of its own, so it is taken to be written for the blocks of provider 1.x.
    """

    def __init__(self, conversion: StaleReads) -> None:
        declaration, context = conversion.declaration, conversion.context
        stale = [each.dialect for each in conversion.reads if each.dialect]
        views = {each: old_view(declaration, each, context) for each in {Dialect.BLOCKS, *stale}}
        self._views: dict[Node, Record] = {
            usage.first.expression: views[dialect] if dialect else UNCHANGED
            for usage, dialect, _ in conversion.reads
        }
        new = {each.usage.module for each in conversion.reads if each.usage.is_new}
        escapes = old_reads(context).escapes(declaration)
        if declaration.keyword == "resource":  # Its own module has been migrated with it.
            wholes = (each for each in escapes if not each.read and each.into is not Into.OUTPUT)
            new |= {each.scope.module for each in wholes} & {declaration.module}
        is_old = bool(stale) or conversion.is_handed_on
        oldest = next((each for each in Dialect if each in stale), Dialect.BLOCKS)
        # New reads in its own module do not show that readers in other modules are new too.
        is_typed = conversion.is_typed_as_old or (is_old and new <= {declaration.module})
        self._typed = views[oldest] if is_typed else UNCHANGED
        self.whole = views[oldest] if is_old and not new else UNCHANGED
        is_old_elsewhere = conversion.is_typed_as_old or any(
            each.dialect and each.usage.module is not declaration.module
            for each in conversion.reads
        )
        leaving = (self._typed if is_old_elsewhere else self.whole).leaving
        super().__init__(views[Dialect.BLOCKS].reads, None, leaving)

    def at(self, node: Node) -> View:
        return next((self._views[each] for each in node.walk() if each in self._views), UNCHANGED)

    def restored(self, value: Code, names: Collection[str] | None) -> Code:
        is_whole = names is None or EVERYTHING in names
        return (self.whole if is_whole else self._typed).restored(value, names)


class _RetiredAddress(Declaration, kw_only=True):
    """A made-up declaration, so that references to a replaced mongodbatlas_cluster resolve."""

    successor: Declaration
    old_name: str

    @property
    def type(self) -> str:
        return self.successor.type.replace(ADVANCED, LEGACY)

    @property
    def name(self) -> str:
        return self.old_name


class RetiredReferences(Conversion):
    """`mongodbatlas_cluster.x.srv_address`, where x has become an advanced cluster already."""

    def __init__(self, retired: _RetiredAddress, context: Context) -> None:
        super().__init__(retired)
        successor = retired.successor
        self.new_type, self.new_name = successor.type, successor.name
        self.summary = f"what named {retired.address} now names {successor.address}"
        self.view = old_view(successor, Dialect.LEGACY, context)

    def edit(self, draft: Draft) -> None:
        """The declaration itself has changed already."""


def stale_reads(declaration: Declaration, context: Context) -> Conversion | None:
    if not old_reads(context).is_in_target_syntax(declaration):
        return None
    conversion = StaleReads(declaration, context)
    is_needed = conversion.is_stale or conversion.doubts or has_old_mocks(conversion, context)
    return conversion if is_needed else None


def leftovers(context: Context) -> Iterator[Conversion]:
    """The stale reads of clusters in installed modules, and of clusters that were replaced."""
    for module in (each for each in context.modules if each.source.is_remote):
        yield from filter(None, (stale_reads(c, context) for c in module.all("resource", "data")))
    yield from _retired_references(context)


def _retired_references(context: Context) -> Iterator[Conversion]:
    mentions = _mentions(context)
    reads = old_reads(context) if mentions else None
    for module in context.modules:
        for successor in module.all("resource", "data"):
            if not (reads and reads.is_in_target_syntax(successor)):
                continue
            for name in former_names(successor) or [successor.name]:
                retired = _RetiredAddress(
                    module, successor.definitions, successor=successor, old_name=name
                )
                is_free = not module.find(retired.keyword, retired.type, name)
                if is_free and mentions & {(retired.type, name), (retired.type, "")}:
                    module.remember(retired)
                    yield RetiredReferences(retired, context)


def old_view(declaration: Declaration, dialect: Dialect | None, context: Context) -> Record:
    if dialect is None:
        return UNCHANGED
    if dialect is Dialect.LEGACY:
        is_data = declaration.keyword == "data"
        cluster = shared_view(LegacyReads(context.options.target, is_data, context.is_mocked))
    else:
        cluster = migrated_view(declaration, context, in_blocks=dialect is Dialect.BLOCKS)
    if not declaration.type.endswith("s"):
        return cluster
    return list_of_clusters(cluster, context.syntax, without_flex=dialect is Dialect.LEGACY)


def _mentions(context: Context) -> set[tuple[str, str]]:
    """Each old type and name in the text, outside `moved` and `removed`. A mock gives no name."""
    pattern = re.compile(rf'({LEGACY}(?<!\w{LEGACY})s?)(?:\.({IN_NAME}+)|"\s*\{{)')
    history = {
        (definition.file, address.parts[0].end)
        for module in context.modules
        for definition, _, address in state_addresses(module)
        if definition.block.name != "import"
    }
    return {
        (found[1], found[2] or "")
        for module in context.modules
        for file in module.source.files
        for found in pattern.finditer(file.document.text)
        if (file, found.end(1)) not in history
    }


def _copied_specs(escape: Escape) -> list[Attribute]:
    """`replication_spec_id = module.db.spec_id`, where that output is a zone_id by now."""
    owner = escape.scope.owner
    if not (owner and owner.type == BACKUP_SCHEDULE and escape.path[-1:] == ("zone_id",)):
        return []
    found = (item for d in owner.definitions for _, item in items_at(d.block.body, COPIED_SPEC))
    return [item for item in found if isinstance(item, Attribute) and item.value is escape.node]
