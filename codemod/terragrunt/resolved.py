"""Values as Terragrunt's own settings need them: read without failing, and merged."""

from collections.abc import Callable, Mapping

from ..hcl.syntax.nodes import Body, Expression
from ..terraform.values.exact.errors import EvaluationError, LimitExceeded
from ..terraform.values.exact.evaluate import Context, Frame
from ..terraform.values.exact.files import Files
from ..terraform.values.exact.passages import HostFile, Snippet
from ..terraform.values.exact.value import NULL, LazyMembers, Value, object_of, tuple_of, unknown

UNKNOWN = unknown("unknown")
WILDCARD = "\0"  # In a pattern, any text.


def frame_of(
    file: HostFile, names: Mapping[str, Callable[[], Value]] = {}, context: Context | None = None
) -> Frame:
    """Any other name is unknown."""
    context = context or Context(Files(None), keeps_origins=True)
    return Frame(file, lambda name: names[name]() if name in names else unknown(name), context)


def value_of(frame: Frame, node: Expression) -> Value:
    """What fails is unknown, and the rest of an object or list is kept."""
    try:
        return frame.evaluate(node)
    except EvaluationError as error:
        return error.remains or UNKNOWN
    except LimitExceeded:
        return UNKNOWN


def arguments_of(frame: Frame, *bodies: Body) -> Value:
    written = {each.name: each.value for body in bodies for each in body.attributes()}
    return object_of(LazyMembers(written, lambda name: value_of(frame, written[name])))


def partly_known(members: Mapping[str, Value]) -> Value:
    """An object that may have other members too."""
    return unknown("unknown", members=members)


def member(value: Value, name: str) -> Value:
    """Null if it is surely absent."""
    if name in value.members:
        return value.members[name]
    return NULL if value.is_known else UNKNOWN


def pattern_of(value: Value) -> str:
    """The string, with a wildcard for each part that is unknown."""
    if value.string is not None or not value.parts:
        return WILDCARD if value.string is None else value.string
    return "".join(p.text if isinstance(p, Snippet) else pattern_of(p.value) for p in value.parts)


def merged(*maps: Value, deep: bool = False) -> Value:
    """Later members win. A deep merge also merges their maps, and joins their lists."""
    members: dict[str, Value] = {}
    for each in maps:
        if not each.is_known:
            members = dict.fromkeys(members, UNKNOWN)
        for name, later in each.members.items():
            members[name] = _deeply(members[name], later) if deep and name in members else later
    return object_of(members) if all(each.is_known for each in maps) else partly_known(members)


def _deeply(old: Value, new: Value) -> Value:
    if new.is_mapping or new.members:
        return merged(old, new, deep=True)
    if new.is_sequence:
        return tuple_of(old.items + new.items) if old.is_known else UNKNOWN
    return new
