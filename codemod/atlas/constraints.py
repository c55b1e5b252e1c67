"""Which provider constraints a rewrite outgrows, and the edits that raise them."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, reduce

from msgspec.structs import replace

from ..findings import Finding, Kind, Location, Severity
from ..hcl.edit import code
from ..hcl.syntax.nodes import Object
from ..result import Change
from ..terraform.config.declarations import Declarations
from ..terraform.config.literals import literal_string
from ..terraform.config.module import SourceFile
from ..terraform.config.versions import (
    Constraint,
    Range,
    Version,
    parse_version,
    provider_requirements,
    restyled,
    written_versions,
)
from ..terraform.readers.rewrite.draft import Draft
from .cluster.schema import ADVANCED
from .context import PROVIDER, VERSION_2, Context
from .provider_schema import TESTED_RELEASE

NO_CONSTRAINT = Kind(
    "no-provider-constraint",
    Severity.NOTE,
    "The module does not say which provider versions read it.",
    "Add a version to required_providers, and run `terraform init -upgrade`.",
)
CONSTRAINT_KEPT = Kind(
    "constraint-kept",
    Severity.WARNING,
    "A provider constraint admits versions that do not read the result, and was left as it is.",
    "Change it as the message says, and run `terraform init -upgrade`.",
)
CONSTRAINT_UNREADABLE = Kind(
    "constraint-unreadable",
    Severity.ERROR,
    "A provider constraint cannot be worked out, so it may rule out the target. The modules that"
    " run under it were left as they are.",
    "Write the constraint out. Or raise it yourself, and run again with --keep-versions.",
)
PROVIDER_ADDRESS = Kind(
    "provider-address",
    Severity.WARNING,
    "The provider has moved to mongodb/mongodbatlas, and the state still names the old address.",
    "Run `terraform state replace-provider` with the old address and the new one.",
)

READS_RESULT = {1: Range((1, 18, 0), (2, 0, 0)), 2: VERSION_2}
_NAME = "provider-version"
_FLOORS = {1: (1, 41, 0), 2: (2, 0, 0)}
_SOURCE, _OLD_SOURCE = f"mongodb/{PROVIDER}", f"terraform-providers/{PROVIDER}"


def outdated_constraints(
    context: Context, changed: Iterable[Declarations] = ()
) -> list[Constraint]:
    """Those that rule out the target, or let a module run on a provider that cannot read it."""
    wanted = READS_RESULT[context.options.target]
    if context.options.target == 1 and context.requires_2:
        return []  # Never a downgrade.
    found = ((module, each) for module, each in context.constraints if not module.source.is_remote)
    wider = [(module, each) for module, each in found if not each.admits.within(wanted)]
    if not any(each.admits.overlaps(wanted) for _, each in wider):
        return [each for _, each in wider]  # Whatever has changed, which is costly to find out.
    own = (module for module in context.modules if not module.source.is_remote)
    bound = _constraining([*changed, *filter(_has_advanced_cluster, own)])
    needed = [each for module, each in wider if module in bound or not each.admits.overlaps(wanted)]
    if len(needed) in (0, len(wider)):
        return needed
    # A link or a `generate` block is in several modules, and each copy must change alike.
    places = set(map(_real_place, needed))
    return [each for _, each in wider if _real_place(each) in places]


def unreadable_constraints(context: Context) -> Iterator[Finding]:
    readable = {each.node for _, each in context.constraints}
    for module in (each for each in context.modules if not each.source.is_remote):
        for file, node in written_versions(module, PROVIDER):
            if node not in readable:
                message = "it is unknown which provider versions this admits"
                yield CONSTRAINT_UNREADABLE.at(file.locate(node), message)


def _has_advanced_cluster(module: Declarations) -> bool:
    """No advanced cluster is read by both major versions, so even an unchanged one binds."""
    return any(each.type == ADVANCED for each in module.all("resource"))


def _constraining(modules: Iterable[Declarations]) -> set[Declarations]:
    """These modules, and the callers to which they leave the constraint."""
    found = set(modules)
    pending = list(found)
    while pending:
        module = pending.pop()
        if not any(written_versions(module, PROVIDER)):
            callers = {call.module for call in module.callers} - found
            found |= callers
            pending += callers
    return found


def _real_place(constraint: Constraint) -> Location:
    place = constraint.file.locate(constraint.node)
    return replace(place, path=place.path.resolve())


class ConstraintEdits:
    """For modules that share a provider. `migrated` has a place in each one that was changed."""

    def __init__(
        self, context: Context, draft: Draft, migrated: Mapping[Declarations, Location]
    ) -> None:
        self._context, self._draft, self._migrated = context, draft, migrated
        changed = filter(self._is_changed, context.modules)
        self._outdated = outdated_constraints(context, changed)

    def make(self) -> Iterator[Change | Finding]:
        for constraint in self._outdated:
            file, where = constraint.file, constraint.file.locate(constraint.node)
            old, new = constraint.text, self._restyled(constraint.text)
            if file.frozen:
                message = f'{file.path.name} {file.frozen}: change "{old}" to "{new}"'
                yield CONSTRAINT_KEPT.at(where, message)
            else:
                self._draft.editor(file).replace(constraint.node, code.string(new))
                yield Change(_NAME, where, f'the provider constraint "{old}" is now "{new}"')
        for module in self._context.modules:
            yield from self._move_source(module)
        yield from self._add_versions()

    def _is_changed(self, module: Declarations) -> bool:
        """To read a dynamic block is to make edits that change nothing."""
        editors = filter(None, map(self._draft.editors.get, module.source.files))
        return any(
            each.has_edits and (module in self._migrated or each.result() != each.document.text)
            for each in editors
        )

    def _restyled(self, text: str) -> str:
        target, release = self._context.options.target, self._release
        return restyled(text, READS_RESULT[target], min(_FLOORS[target], release), release)

    @cached_property
    def _release(self) -> Version:
        """One that the constraints which stay admit too."""
        target = self._context.options.target
        wanted, tested = READS_RESULT[target], parse_version(TESTED_RELEASE[target])
        edited = {each.node for each in self._outdated if not each.file.frozen}
        kept = (each.admits for _, each in self._context.constraints if each.node not in edited)
        room = reduce(Range.common, (each for each in kept if each.overlaps(wanted)), wanted)
        return tested if room.holds(tested) else room.lowest

    def _add_versions(self) -> Iterator[Change | Finding]:
        lacking = [module for module in self._migrated if not _is_constrained(module, frozenset())]
        if not lacking:
            return
        from ..hcl.edit.rearrange import edit_members

        version = self._restyled("~> 1.0")
        places: dict[Location, None] = {}
        for module in lacking:
            found = [file.locate(entry) for file, entry in _without_version(module)]
            places |= dict.fromkeys(found)
            if not found:
                message = f'the module needs {_SOURCE} "{version}", and does not say so'
                yield NO_CONSTRAINT.at(self._migrated[module], message)
        # A link or a `generate` block is in several modules, and each copy must change alike.
        for module in self._context.modules if places else ():
            for file, entry in _without_version(module):
                if file.locate(entry) in places:
                    member = code.join("version = ", code.string(version))
                    edit_members(self._draft.editor(file), entry, [], [member])
        for place in places:
            yield Change(_NAME, place, f'the provider constraint is now "{version}"')

    def _move_source(self, module: Declarations) -> Iterator[Finding]:
        for each in provider_requirements(module, PROVIDER):
            file, source = each.file, each.source
            old = (source and literal_string(source)) or ""
            if source and old.endswith(_OLD_SOURCE) and not file.frozen:
                self._draft.editor(file).replace(source, code.string(_SOURCE))
                finding = PROVIDER_ADDRESS.at(file.locate(source), f"it was {_OLD_SOURCE}")
                command = shlex.join(["terraform", "state", "replace-provider", old, _SOURCE])
                yield replace(finding, commands=() if module.callers else (command,))


def _without_version(module: Declarations) -> Iterator[tuple[SourceFile, Object]]:
    for each in provider_requirements(module, PROVIDER):
        if isinstance(each.entry.value, Object) and not each.version and not each.file.frozen:
            yield each.file, each.entry.value


def _is_constrained(module: Declarations, seen: frozenset[Declarations]) -> bool:
    """By itself, or by every module that calls it."""
    if any(written_versions(module, PROVIDER)):
        return True
    callers = {call.module for call in module.callers} - seen
    if not callers or module.has_unseen_callers:
        return False
    return all(_is_constrained(caller, seen | {module}) for caller in callers)
