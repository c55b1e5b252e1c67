"""What the target provider will not read of a module, by its schemas."""

from collections.abc import Iterator, Sequence

from ..findings import Finding, Kind, Location, Severity
from ..hcl.syntax.nodes import Attribute, Block, Body, Keyword
from ..terraform.blocks.ignore_changes import ignored_paths
from ..terraform.blocks.read_members import META_ARGUMENTS
from ..terraform.config.declarations import Declaration, Declarations, Definition
from ..terraform.config.scope import Scope, contents, field_name
from ..terraform.config.versions import locked_version, provider_blocks
from ..terraform.readers.query.query import Escape, How, Read, find_reads
from ..terraform.readers.rewrite.draft import Draft
from ..terraform.readers.rewrite.verb_conversion import VerbConversion
from .cluster.schema import ADVANCED, LEGACY
from .context import PROVIDER, VERSION_2, Context
from .schema_changes import Names, TypeChanges

REMOVED_TYPE = Kind(
    "removed-type",
    Severity.ERROR,
    "The target provider no longer has this resource or data source.",
    "Replace it as the message says, or delete it. The new provider cannot plan while a state holds"
    " the type, so destroy such a resource on the old one, or back up the state, run"
    " `terraform state rm` on it and import its successor.",
)
REMOVED_ARGUMENT = Kind(
    "removed-argument",
    Severity.ERROR,
    "The target provider no longer has this argument or attribute, or now requires it.",
    "Edit it by hand as the message says.",
)
NOW_SENSITIVE = Kind(
    "now-sensitive",
    Severity.ERROR,
    "An output holds a value that the target provider marks as sensitive, which Terraform refuses"
    " in a root module.",
    "Add `sensitive = true` to the output, or give it only the attributes that are needed.",
)

_CLUSTERS = (LEGACY, f"{LEGACY}s", ADVANCED, f"{ADVANCED}s")
_NOT_SETTINGS = {*META_ARGUMENTS, "alias", "version"}


class Removals:
    """What the target will not read, once the edits of a draft are made."""

    def __init__(self, context: Context, draft: Draft) -> None:
        self._context, self._draft = context, draft

    def in_modules(self, modules: Sequence[Declarations]) -> Iterator[Finding]:
        watched = []
        for module in modules:
            for provider in provider_blocks(module, PROVIDER):
                yield from self._in_body(self._changes("provider", PROVIDER), provider)
            for declaration in module.all("resource", "data"):
                if not declaration.type.startswith(f"{PROVIDER}_"):
                    continue
                changes = self._changes_of(declaration)
                if self._is_left_to_cluster_rules(declaration):
                    if declaration.keyword == "data" and changes.type.startswith(ADVANCED):
                        yield from self.in_declaration(declaration)
                elif fault := changes.type_fault():
                    yield REMOVED_TYPE.at(declaration.location, fault)
                elif changes.new:
                    yield from self.in_declaration(declaration)
                    watched.append(declaration)
        found = find_reads(self._context.modules, watched)
        for read in found.reads:
            if fault := self._read_fault(read):
                yield REMOVED_ARGUMENT.at(read.location, fault)
        for escape in found.escapes if not self._context.requires_2 else ():
            yield from self._in_output(escape)

    def _is_left_to_cluster_rules(self, declaration: Declaration) -> bool:
        """All but an advanced cluster that target 1 has no reason to convert."""
        if declaration.type not in _CLUSTERS or declaration.module.source.is_remote:
            return False
        is_current = declaration.type.startswith(ADVANCED) and self._context.syntax.in_blocks
        in_preview = declaration.argument("replication_specs")
        return bool(not is_current or in_preview or declaration in self._draft.conversions)

    def _changes(self, keyword: str, type: str) -> TypeChanges:
        context, target = self._context, self._context.options.target
        is_old = not context.requires_2 and (target == 1 or context.once(_is_on_1))
        return TypeChanges(keyword, type, target, is_old)

    def _changes_of(self, declaration: Declaration) -> TypeChanges:
        conversion = self._draft.conversions.get(declaration)
        new_type = conversion.new_type if conversion else declaration.type
        return self._changes(declaration.keyword, new_type)

    def _verbs(self, declaration: Declaration) -> VerbConversion | None:
        conversion = self._draft.conversions.get(declaration)
        return conversion if isinstance(conversion, VerbConversion) else None

    def in_declaration(self, declaration: Declaration) -> Iterator[Finding]:
        changes, verbs = self._changes_of(declaration), self._verbs(declaration)
        given = set(verbs.given) if verbs else set()
        for definition in declaration.definitions:
            body = definition.block.body
            given.update(map(field_name, body.items))
            yield from self._in_body(changes, definition)
            for path in ignored_paths(body):
                is_kept = not verbs or verbs.ignored(path) == [path]
                if is_kept and (fault := _ignored_fault(changes, path)):
                    yield REMOVED_ARGUMENT.at(_lifecycle(definition), f"in ignore_changes, {fault}")
        yield from _missing(changes, (), given, declaration.location)

    def _in_body(
        self, changes: TypeChanges, within: Definition, body: Body | None = None, at: Names = ()
    ) -> Iterator[Finding]:
        for item in (body or within.block.body).items:
            names, where = (*at, field_name(item)), within.file.locate(item)
            is_meta = not at and item.name in _NOT_SETTINGS and names not in changes.new
            is_removed = item in self._draft.editor(within.file).removed
            if is_meta or is_removed or where in self._draft.settled_arguments:
                continue
            if isinstance(item, Attribute) and _is_null(item) and names in changes.new:
                continue
            if fault := changes.setting_fault(names, as_block=isinstance(item, Block)):
                yield REMOVED_ARGUMENT.at(where, fault)
            elif isinstance(item, Block) and names in changes.new:
                for content in contents(item):
                    yield from self._in_body(changes, within, content.body, names)
                    yield from _missing(
                        changes, names, {*map(field_name, content.body.items)}, where
                    )

    def _read_fault(self, read: Read) -> str | None:
        changes, names = self._changes_of(read.declaration), read.names
        verbs = self._verbs(read.declaration)
        if verbs and any(v.read and names[: len(v.path)] == v.path for v in verbs.verbs):
            return None
        if read.access is How.NAME:
            return changes.gone(names, is_guarded=read.is_guarded)
        is_first = read.before is not None and read.before.access is How.NAME
        if is_first and read.access in (How.INDEX, How.POSITION):
            return changes.position_fault(names)
        return None

    def _in_output(self, escape: Escape) -> Iterator[Finding]:
        output = escape.scope.owner
        if output is None or output.keyword != "output" or output.module.callers:
            return
        names = escape.read.names if escape.read else ()
        secret = self._changes_of(escape.declaration).newly_sensitive(names)
        if secret and not self._is_marked(output):
            message = f"{secret} of {escape.declaration.address} is sensitive now"
            yield NOW_SENSITIVE.at(escape.location, message)

    def _is_marked(self, output: Declaration) -> bool:
        found = output.argument("sensitive")
        known = found and self._context.evaluator.known(found[1], Scope(output.module, found[0]))
        return bool(known and known.truth)


def _is_on_1(context: Context) -> bool:
    locked = (locked_version(module, PROVIDER) for module in context.modules)
    return context.requires_1 or any(each and each < VERSION_2.lowest for each in locked)


def _ignored_fault(changes: TypeChanges, path: Sequence[str | int]) -> str | None:
    names: Names = ()
    for step in path:
        names += (step,) if isinstance(step, str) else ()
        if isinstance(step, str) and (fault := changes.gone(names)):
            return fault
        if isinstance(step, int) and changes.position_fault(names):
            return f"{'.'.join(names)} has no index now: ignore all of it"
    return None


def _missing(changes: TypeChanges, block: Names, given: set[str], at: Location) -> list[Finding]:
    faults = changes.newly_required(block)
    return [REMOVED_ARGUMENT.at(at, fault) for name, fault in faults.items() if name not in given]


def _lifecycle(definition: Definition) -> Location:
    return definition.file.locate(definition.block.body.blocks("lifecycle")[0])


def _is_null(attribute: Attribute) -> bool:
    """Terraform lets a read-only argument be null."""
    return isinstance(attribute.value, Keyword) and attribute.value.value is None
