"""Decides which reads of an advanced cluster are still written for provider 1.x.

A read that is valid in one version only speaks for itself. One that is valid in both is settled by
the rest of its module, since a run rewrites all the readers of a module or none.
"""

from functools import cache
from typing import NamedTuple

from ....findings import Finding
from ....terraform.config.addresses import address_of
from ....terraform.config.declarations import Declaration, Declarations
from ....terraform.config.versions import provider_constraints
from ....terraform.readers.query.query import Escape, find_reads
from ...context import PROVIDER, VERSION_2, Context, is_in_blocks
from ..advanced.preview import has_old_arguments
from ..schema import ADVANCED, LEGACY
from .dialects import Ambiguity, AttributeUsage, Dialect, tried_in_both, usages_of
from .findings import UNCLEAR_READS
from .shared_reads import PER_SHARD

# Left in a data source whose rewritten readers would otherwise look like 1.x code.
MIGRATED = "# Its readers are written for provider 2.x."

_OLD = frozenset((Dialect.BLOCKS, Dialect.PREVIEW))
_NO_LONGER_LISTS = {
    "advanced_configuration",
    "bi_connector_config",
    "connection_strings",
    "pinned_fcv",
}


class ReadDialect(NamedTuple):
    usage: AttributeUsage
    dialect: Dialect | None  # None if it stays as it is.
    doubt: Finding | None = None


class OldReads:
    def __init__(self, context: Context) -> None:
        self._context, self._syntax = context, context.syntax
        clusters = (each for module in context.modules for each in module.all("resource", "data"))
        found = find_reads(context.modules, [c for c in clusters if self.is_in_target_syntax(c)])
        usages = usages_of(found.reads)
        deliberate = tried_in_both(usages)
        self._by_module: dict[Declarations, list[AttributeUsage]] = {}
        self._by_cluster: dict[Declaration, list[AttributeUsage]] = {}
        for usage in usages:
            self._by_cluster.setdefault(usage.declaration, []).append(usage)
            if not (usage in deliberate or usage.is_shared or _is_optional_legacy(usage)):
                self._by_module.setdefault(usage.module, []).append(usage)
        self._deliberate = deliberate
        self._typed_as_lists = found.typed_as_lists
        self._possible = cache(self._dialects_in)
        self._escapes: dict[Declaration, list[Escape]] = {}
        for escape in found.escapes:
            self._escapes.setdefault(escape.declaration, []).append(escape)

    def is_in_target_syntax(self, declaration: Declaration) -> bool:
        if declaration.type not in (ADVANCED, ADVANCED + "s"):
            return False
        if declaration.keyword == "resource":
            return is_in_blocks(declaration) == self._syntax.in_blocks
        module = declaration.module  # An installed one that rules out 2.x needs a new release.
        constraints = provider_constraints(module, PROVIDER) if module.source.is_remote else ()
        return all(each.admits.overlaps(VERSION_2) for each in constraints)

    def escapes(self, declaration: Declaration) -> list[Escape]:
        return self._escapes.get(declaration, [])

    def of(self, declaration: Declaration) -> list[ReadDialect]:
        return [self._dialect_of(usage) for usage in self._by_cluster.get(declaration, ())]

    def is_handed_on_as_old(self, declaration: Declaration) -> bool:
        """Whether a whole data source goes, from 1.x code, to where its reads cannot be seen."""
        if declaration.keyword != "data" or self._syntax.in_blocks:
            return False
        modules = {each.scope.module for each in self.escapes(declaration) if not each.read}
        return bool(modules) and all(map(self._seems_old, modules))

    def is_typed_as_old(self, declaration: Declaration) -> bool:
        """Whether it goes whole to a variable whose type only provider 1.x would fit."""
        lists = self._typed_as_lists.get(declaration, set())
        return not self._syntax.in_blocks and bool(lists & _NO_LONGER_LISTS)

    def _seems_old(self, module: Declarations) -> bool:
        possible = self._possible(module)
        has_legacy = any(each.type == LEGACY for each in module.all("resource"))
        is_hinted = _required_version(module) == 1 or has_legacy
        return Dialect.BLOCKS in possible and (Dialect.CURRENT not in possible or is_hinted)

    def _dialect_of(self, usage: AttributeUsage) -> ReadDialect:
        if usage in self._deliberate or usage.module.source.is_remote:
            return ReadDialect(usage, None)
        if _is_optional_legacy(usage) and not self._was_legacy(usage):
            return ReadDialect(usage, None, _doubt_of_fallback(usage))
        if self._syntax.in_blocks:
            return ReadDialect(
                usage, Dialect.LEGACY if usage.dialects == {Dialect.LEGACY} else None
            )
        possible = self._possible(usage.module)
        if usage.is_shared and usage.first.is_guarded and possible == {Dialect.CURRENT}:
            return ReadDialect(usage, None)  # 2.x code, which tries it for the other values.
        if Dialect.CURRENT not in usage.dialects:
            return ReadDialect(usage, self._old_dialect(usage))
        is_data = usage.declaration.keyword == "data"
        # The preview differs from 2.x only in the zones of a data source.
        by_zone = is_data and usage.ambiguity is Ambiguity.ZONES
        old = usage.dialects & (_OLD if by_zone else {Dialect.BLOCKS})
        if usage.is_rebuilt or not old or (possible and not old & possible):
            return ReadDialect(usage, None)
        if possible and Dialect.CURRENT not in possible:
            return ReadDialect(usage, self._old_dialect(usage))
        required = _required_version(usage.module)
        if possible and required == 2:
            return ReadDialect(usage, None)
        is_likely_old = Dialect.BLOCKS in possible and self._is_likely_old(usage, required)
        if usage.ambiguity is None:
            # At most a null becomes the empty list that it was, which suits both versions.
            is_harmless = "connection_strings" in usage.ends[0].path and Dialect.BLOCKS in old
            return ReadDialect(usage, Dialect.BLOCKS if is_harmless and is_likely_old else None)
        outcome = "taken for 1.x code" if is_likely_old else "left as it is"
        message = f"{usage.ambiguity.value}. This read was {outcome}"
        doubt = UNCLEAR_READS.at(usage.first.location, message)
        return ReadDialect(usage, Dialect.BLOCKS if is_likely_old else None, doubt)

    def _old_dialect(self, usage: AttributeUsage) -> Dialect | None:
        order = [Dialect.BLOCKS, Dialect.PREVIEW, Dialect.LEGACY]
        if self._was_legacy(usage):
            order.insert(0, Dialect.LEGACY)
        if Dialect.BLOCKS not in (self._possible(usage.module) or _OLD):
            order.insert(0, Dialect.PREVIEW)
        return next((dialect for dialect in order if dialect in usage.dialects), None)

    def _was_legacy(self, usage: AttributeUsage) -> bool:
        fellows = (u for u in self._by_cluster[usage.declaration] if u.module is usage.module)
        sure = (each for each in fellows if not each.first.is_guarded)
        is_read_so = any(each.dialects == {Dialect.LEGACY} for each in sure)
        return is_read_so or bool(former_names(usage.declaration))

    def _is_likely_old(self, usage: AttributeUsage, required: int | None) -> bool:
        """A 1.x constraint is only a hint, since --keep-versions leaves it on migrated code."""
        home = usage.declaration.module
        if home is usage.module:
            return self._seems_old(home)
        has_legacy = any(each.type == LEGACY for each in usage.module.all("resource"))
        if self._seems_old(usage.module) and (has_legacy or former_names(usage.declaration)):
            return True  # No run has been here yet, or it surely had one spec for each zone.
        is_ahead = required == 1 and _required_version(home) == 2
        return is_ahead and usage.ambiguity is not Ambiguity.ZONES

    def _dialects_in(self, module: Declarations) -> frozenset[Dialect]:
        """The dialects that fit all of a module. There is none if it is half migrated."""
        possible = _OLD | {Dialect.CURRENT}
        for usage in self._by_module.get(module, ()):
            if usage.is_rebuilt and Dialect.CURRENT in usage.dialects:
                possible &= {Dialect.CURRENT}
            elif usage.dialects:
                possible &= {Dialect.BLOCKS if d is Dialect.LEGACY else d for d in usage.dialects}
        for declaration in module.all("resource", "data"):
            if declaration.keyword == "resource" and declaration.type == ADVANCED:
                possible &= self._dialects_of_resource(declaration)
            elif declaration.argument(PER_SHARD):
                possible &= _OLD
            elif declaration.type.startswith(ADVANCED) and is_marked(declaration):
                possible &= {Dialect.CURRENT}
        required = _required_version(module)
        if required == 2:
            return possible - {Dialect.PREVIEW}
        if required is None and Dialect.CURRENT in possible:
            possible -= {Dialect.PREVIEW}  # It was rarely used, and nothing here points to it.
        # No run migrates the callers of a cluster that it leaves in blocks.
        resources = (found for callee in _callees(module) for found in callee.all("resource"))
        if any(found.type == ADVANCED and is_in_blocks(found) for found in resources):
            return possible & {Dialect.BLOCKS}
        return possible

    def _dialects_of_resource(self, cluster: Declaration) -> set[Dialect]:
        if is_in_blocks(cluster):
            return {Dialect.BLOCKS}
        if has_old_arguments(cluster, self._context):
            return {Dialect.PREVIEW}
        return {Dialect.PREVIEW, Dialect.CURRENT}


def old_reads(context: Context) -> OldReads:
    return (context.outer or context).once(OldReads)


def _is_optional_legacy(usage: AttributeUsage) -> bool:
    """`try(x.srv_address, "")` may be written for either type of cluster."""
    return usage.first.is_guarded and usage.dialects == {Dialect.LEGACY}


def _doubt_of_fallback(usage: AttributeUsage) -> Finding | None:
    """A data source leaves no `moved` block to show that it had the old type."""
    home = usage.declaration.module
    is_behind = _required_version(home) == 2 and _required_version(usage.module) != 2
    if usage.declaration.keyword != "data" or not is_behind:
        return None
    message = (
        f"only {LEGACY} has {usage.ends[0].names[-1]}, so this gives its fallback. It was left"
    )
    return UNCLEAR_READS.at(usage.first.location, message)


def is_marked(declaration: Declaration) -> bool:
    return any(
        MIGRATED in each.file.document.source(each.block) for each in declaration.definitions
    )


def former_names(cluster: Declaration) -> list[str]:
    """The names of the mongodbatlas_cluster resources that `moved` blocks lead here from."""
    names = []
    for moved in cluster.module.definitions("moved"):
        ends = (moved.block.body.attribute(name) for name in ("from", "to"))
        old, new = (end and address_of(end.value, cluster.module) for end in ends)
        if old and new and old.type == LEGACY and new.declaration is cluster:
            names += [old.name] if old.module is cluster.module else []
    return names


def _required_version(module: Declarations) -> int | None:
    """The major version that a module requires, or else the nearest of its callers."""
    modules = [module]
    for each in modules:
        ranges = [constraint.admits for constraint in provider_constraints(each, PROVIDER)]
        if any(admits.within(VERSION_2) for admits in ranges):
            return 2
        if any(not admits.overlaps(VERSION_2) for admits in ranges):
            return 1
        modules += [call.module for call in each.callers if call.module not in modules]
    return None


def _callees(module: Declarations) -> list[Declarations]:
    modules = [module]
    for each in modules:
        modules += [callee for callee in each.called.values() if callee not in modules]
    return modules[1:]
