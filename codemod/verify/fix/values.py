"""Makes an argument say what Atlas has: adds it, removes it, or corrects its literal."""

from collections.abc import Iterable
from typing import Any

from ...atlas.cluster.snapshot.differences import Difference
from ...atlas.cluster.snapshot.model import TAGS
from ...hcl.edit.code import NULL
from ...hcl.edit.comments import arrange
from ...hcl.edit.rearrange import Add, Declined, Remove, Replace
from ...hcl.syntax import nodes
from ...terraform.dumps.values import ValuePath, same, value_at
from ...terraform.sources.finder import Source
from ...terraform.sources.segments import unguarded
from ..cluster.planned import PlannedCluster, is_unset
from .as_code import as_member, as_value, settable
from .literals import check_unread_elsewhere, only_literal, spells, uses_of
from .repair import NOT_LITERAL, Edits, FileEdit, Repair, Stale
from .sharing import Sharing, Use, check_kept, needs_another


def live_value(cluster: PlannedCluster, difference: Difference) -> Repair:
    path, live, _ = cluster.as_printed(difference)
    words = f"remove `{path[-1]}`"
    if not is_unset(live):
        words = f"set `{path[-1]}` to {cluster.secrets.show(path, settable(live, path))}"
    return Repair(words, _copy, copies_atlas=True)


def _copy(cluster: PlannedCluster, difference: Difference, sharing: Sharing) -> Edits:
    path, live, planned = cluster.as_printed(difference)
    source, wanted = cluster.source(difference.path), settable(live, path)
    if cluster.has_blocks and path[0] in TAGS and None in (live, planned):
        raise Declined("it takes adding or removing a block")
    value = source.value if source.value is None or is_unset(wanted) else unguarded(source.value)
    is_here = source.holder is not None and not source.rest[source.is_omitted :]
    if not (is_here and all(map(is_written_out, (value,) if value else source.members))):
        if source.is_omitted:
            raise Declined("its whole block is omitted")
        return Edits([_set_elsewhere(cluster, difference, sharing)])
    if _is_stale(source, value, planned, wanted):
        raise Stale()
    uses = sharing.uses(cluster, difference.path)
    sharing.once((id(uses), repr(live)), lambda: _check_all(uses, cluster, difference, sharing))
    if is_unset(wanted):
        return Edits(removal(source, path))
    if value is not None:
        return Edits([(source.file, Replace(value, as_value(wanted)))])
    if source.members or source.holder is None:
        raise Declined("it would take rewriting whole blocks")
    blocks = isinstance(source.holder, nodes.Body) and cluster.has_blocks
    return Edits([(source.file, Add(source.holder, as_member(str(path[-1]), wanted, blocks)))])


def _set_elsewhere(cluster: PlannedCluster, difference: Difference, sharing: Sharing) -> FileEdit:
    """In a local, a module argument, a default, a file of variables or a unit's inputs."""
    literal = only_literal(cluster, difference.path)
    if literal is None or is_unset(difference.old) or isinstance(difference.old, dict | list):
        raise Declined(NOT_LITERAL)
    if not spells(literal.written.scope.file, literal.written.node, difference.new):
        raise Stale()
    uses = uses_of(literal, difference.path, sharing)

    def check() -> None:
        _check_all(uses, cluster, difference, sharing)
        check_unread_elsewhere(literal, uses, sharing)

    sharing.once((id(uses), repr(difference.old)), check)
    return literal.set_to(as_value(difference.old), sharing)


def _check_all(
    uses: Iterable[Use], asker: PlannedCluster, difference: Difference, sharing: Sharing
) -> None:
    """Raises Declined unless Atlas's value suits each use of the code that is to get it."""
    for use in uses:
        other, path = use
        check_kept(other)
        its = sharing.fixable.get(use)
        live = its.old if its else other.live_value(path)
        is_alike = same(live, difference.old) or (is_unset(live) and is_unset(difference.old))
        if is_alike and not its and path in other.differences and not other.is_idle(path):
            raise Declined(f"{other.name} shares this code, and `--adopt` does not name it")
        planned = value_at(other.planned.values, path)
        is_guarded = _is_guarded(other.source(path))
        is_unreached = (
            (is_guarded and (other.is_idle(path) or not same(planned, difference.new)))
            or (other is asker and not its and other.ignores(path))
            or (not its and live is None and other.is_idle(path))
        )
        if not (is_alike or is_unreached):
            raise needs_another("value", other, asker)


def _is_guarded(source: Source) -> bool:
    return source.value is not None and unguarded(source.value) is not source.value


def removal(source: Source, path: ValuePath) -> list[FileEdit]:
    holder = source.holder
    assert holder is not None
    entries = arrange(source.file.document, holder, holder.children()).entries
    is_described = any(entry.node in source.members and entry.comments.all for entry in entries)
    # Null keeps a comment beside what it describes, but is a value of its own in a map.
    if is_described and source.value is not None and not (path[0] in TAGS and path[1:]):
        return [(source.file, Replace(source.value, NULL))]
    return [(source.file, Remove(holder, member)) for member in source.members]


def is_written_out(member: nodes.Node) -> bool:
    computing = (nodes.Variable, nodes.Call, nodes.For, nodes.Conditional, nodes.Operation)
    return not any(isinstance(node, computing) for node in member.walk())


def _is_stale(source: Source, value: nodes.Expression | None, planned: Any, wanted: Any) -> bool:
    """Whether the plan cannot have come from this text."""
    if value is None:
        return source.is_omitted and is_unset(wanted)
    if spells(source.file, value, None):  # The provider plans its default.
        return is_unset(wanted) and planned is not None
    return not spells(source.file, value, planned)
