"""Views: how to read, from a value in its new shape, what code used to read from the old one."""

from collections.abc import Callable, Collection, Mapping
from enum import Enum, auto
from functools import reduce

from msgspec import Struct

from ....findings import Kind, Severity
from ....hcl.edit import code
from ....hcl.edit.code import Code
from ....hcl.edit.loops import LoopVariables
from ....hcl.syntax.nodes import Node
from ...config.declarations import Declarations


class Reading(Struct, frozen=True):
    code: Code
    view: "View | None" = None  # None once the value is just what it used to be.


Read = Callable[[Code], Reading]
Mapper = Callable[[Reading], Code]

# The attributes that are needed of an object, or of each in a list, and what is needed of those.
Names = Mapping[str, "Names"]
EVERYTHING = "*"

INCOMPLETE_REBUILD = Kind(
    "incomplete-rebuild",
    Severity.WARNING,
    "A whole resource is output, or goes where it cannot be followed, so it is rebuilt in its old"
    " shape. A few old attributes have no equivalent, so the plan can show the value as changed.",
    "Check that nothing needs what differs, then delete the attributes that are unused.",
    risks_plan=True,
)


class Unreadable(Exception):
    """The new shape does not hold what is asked for."""


class NoSuchAttribute(Unreadable):
    """The old shape did not hold it either, so the code was invalid before."""


class Leaving(Enum):
    """What to do about a value that goes where its readers cannot be followed."""

    WHOLE = auto()  # A resource: rebuild it at the last reference to it alone.
    RESTORE = auto()  # Rebuild the old shape where the value is read.
    PASS = auto()  # Its shape is the old one, but for details.
    FOLLOW = auto()  # A string or a number that has changed: follow it through any expression.


class Caveat(Struct, frozen=True):
    kind: Kind
    message: str


class OnlyIn(Struct, frozen=True):
    """The code names variables or locals of this module, so it means nothing in another."""

    module: Declarations


Note = Caveat | OnlyIn | Unreadable


def noted(value: Code, note: Note | None) -> Code:
    """Attach a note that takes effect only if the code ends up being written."""
    return value.noted(note) if note else value


class View:
    __slots__ = ()  # Lets a `Struct` be one.

    leaving = Leaving.PASS
    general: "View | None" = (
        None  # A view that is right for every resource of the type, if this is not.
    )
    is_regrouped = False  # A list whose old items now stand at other positions.
    is_object = False
    was_set = False  # It was a set, so the key of a loop over it was the element.

    def at(self, node: Node) -> "View":
        """The view for the read in `node`, as reads may be written for different versions."""
        return self

    def attribute(self, value: Code, name: str) -> Reading:
        return Reading(value.attr(name))

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        return Reading(self.carried(value).code.index(key))

    def only(self, value: Code) -> Reading | None:
        """The element of a list that is known to hold just one."""
        return None

    def length(self, value: Code) -> Code | None:
        """The number of old elements, if that can be had without rebuilding them."""
        return None

    def in_any_order(self) -> "View":
        """The view for a loop whose result does not depend on the order of the elements."""
        return self

    def mapped(self, value: Code, read: Mapper) -> Code:
        """The list of what `read` makes of each element."""
        return each(self.carried(value).code, None, read)

    def carried(self, value: Code) -> Reading:
        """The value as code that any expression can use like the old one, and the view it then has.

        For a list that has become an object, that is `x[*]`.
        """
        return Reading(value, self)

    def restored(self, value: Code, names: Collection[str] | None) -> Code:
        """The value in its old shape, with just these attributes if they are given."""
        return self.carried(value).code

    def shortened(self, read: Code, was: Code) -> Code:
        """A new read, asking for a local in place of a long path that its author did not write."""
        return read


def restore(reading: Reading, names: Collection[str] | None = None) -> Code:
    return reading.view.restored(reading.code, names) if reading.view else reading.code


def names_within(names: Names, name: str) -> Names:
    return {**names.get(name, {}), **({EVERYTHING: {}} if EVERYTHING in names else {})}


def each(
    values: Code, view: View | None, read: Mapper, *, lone: bool = False, name: str = "item"
) -> Code:
    """A splat where that will do, and otherwise a `for`. A `lone` object counts as a list."""
    loop = LoopVariables(name)
    element = read(Reading(loop.value, view))
    steps = element.steps_after(loop.value)
    if steps == code.ELEMENT and not lone:
        return reduce(Code.noted, element.notes, values)
    if steps and not steps.roles(loop):
        return values.splat_of(steps)
    return loop.to_list(values.splat() if lone else values, element)


class Record(View):
    """An object. Attributes that are not in `reads` are unchanged, if they are among `same`."""

    is_object = True
    obsolete: Collection[str] = ()  # Of `reads`, those that only early releases of the type had.

    def __init__(
        self, reads: Mapping[str, Read], same: Collection[str] | None, leaving: Leaving
    ) -> None:
        self.reads, self.same, self.leaving = reads, same, leaving

    def attribute(self, value: Code, name: str) -> Reading:
        if name in self.reads:
            return self.reads[name](value)
        if self.same is not None and name not in self.same:
            raise NoSuchAttribute(f"there is no attribute named {name}")
        return Reading(value.attr(name))

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        if position is not None:
            raise NoSuchAttribute("an object has no positions")
        return Reading(self.restored(value, None).index(key))

    def mapped(self, value: Code, read: Mapper) -> Code:
        return each(value, self, read, lone=True)

    def restored(self, value: Code, names: Collection[str] | None) -> Code:
        """`{ a = x.a, b = x.c.b }`, or `merge(x, { b = x.c.b })` for all of a resource."""
        needed = names if isinstance(names, Mapping) else {EVERYTHING: {}}
        is_full = EVERYTHING in needed
        wanted = {*needed} - {EVERYTHING}
        if is_full and self.leaving is not Leaving.PASS:
            wanted |= {*self.reads, *(self.same or ())}.difference(self.obsolete)
        members, missing = {}, []
        for name in sorted(wanted):
            try:
                if name in self.reads or self.same is None or name in self.same:
                    members[name] = restore(self.attribute(value, name), names_within(needed, name))
            except Unreadable:
                if name in needed or self.leaving is Leaving.RESTORE:
                    raise
                missing.append(name)
        result = self._assembled(value, members, len(members) < len(wanted), is_full)
        if is_full and self.leaving is Leaving.WHOLE:
            return _with_one_caveat(result, members, missing)
        return result

    def _assembled(self, value: Code, members: dict[str, Code], lacks: bool, is_full: bool) -> Code:
        changed = {name: each for name, each in members.items() if each != value.attr(name)}
        is_part = self.leaving is Leaving.RESTORE
        if is_full:
            is_exact = is_part and self.same is not None
        else:
            is_exact = is_part or self.same is not None
        if not changed and not lacks and not (is_full and is_exact):
            return reduce(
                Code.noted, (note for each in members.values() for note in each.notes), value
            )
        if is_exact or (not is_full and changed == members):
            return code.object_of(members)
        return code.call("merge", value, code.object_of(changed))


def _with_one_caveat(rebuilt: Code, members: Mapping[str, Code], missing: list[str]) -> Code:
    """Nothing shows which of its attributes are read, so one finding names all that differ."""
    doubts = Caveat | Unreadable
    doubtful = [n for n, each in members.items() if any(isinstance(c, doubts) for c in each.notes)]
    said = [f"lacks {', '.join(missing)}"] if missing else []
    said += [f"may differ in {', '.join(doubtful)}"] if doubtful else []
    message = f"the rebuilt value {', and '.join(said) or 'has the new attributes too'}"
    others = [note for note in rebuilt.notes if not isinstance(note, doubts)]
    return reduce(
        Code.noted, [*others, Caveat(INCOMPLETE_REBUILD, message)], rebuilt.without_notes()
    )


class Elements(View):
    """What used to be a list, and is restored element by element."""

    def restored(self, value: Code, names: Collection[str] | None) -> Code:
        result = self.mapped(value, lambda element: restore(element, names))
        # With fewer attributes, a set could take two elements for one.
        is_full = names is None or EVERYTHING in names
        return code.call("toset", result) if self.was_set and is_full else result


class Listed(Elements):
    """A list that is still a list, of elements that have changed."""

    def __init__(self, element: View, name: str = "item") -> None:
        self.element, self.leaving, self._name = element, element.leaving, name

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        return Reading(value.index(key), self.element)

    def mapped(self, value: Code, read: Mapper) -> Code:
        return each(value, self.element, read, name=self._name)


class Single(Elements):
    """A list of at most one object, which has become the object itself or null.

    With a `caveat`, there may now be an object where the list was empty.
    """

    def __init__(
        self, element: View | None = None, *, optional: bool = False, caveat: Caveat | None = None
    ) -> None:
        self.element, self.optional, self._caveat = element, optional, caveat
        self.leaving = element.leaving if element else Leaving.PASS

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        if position != 0:
            return Reading(value.splat().index(key), self.element)
        return Reading(value, self.element)

    def only(self, value: Code) -> Reading:
        return Reading(self.maybe_absent(value), self.element)

    def mapped(self, value: Code, read: Mapper) -> Code:
        return each(self.maybe_absent(value), self.element, read, lone=True)

    def carried(self, value: Code) -> Reading:
        listed = self.maybe_absent(value).splat()
        return Reading(listed, Listed(self.element) if self.element else None)

    def maybe_absent(self, value: Code) -> Code:
        """The value, for code that also worked on an empty list."""
        return noted(value, self._caveat)


class NullWhenEmpty(View):
    """A list that is now null where it used to be empty."""

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        return Reading(value.index(key))  # It fails on either.

    def carried(self, value: Code) -> Reading:
        return Reading(code.call("coalesce", value, code.tuple_of()))


class Pairs(View):
    """A set of `key` and `value` objects, which has become a map or null."""

    def item(self, value: Code, key: Code, position: int | None) -> Reading:
        return Reading(code.call("tolist", self.carried(value).code).index(key))

    def length(self, value: Code) -> Code:
        return code.call("length", self.entries(value))

    def in_any_order(self) -> View:
        return _UnorderedPairs()

    def carried(self, value: Code) -> Reading:
        entry = LoopVariables("value", "key")
        pair = code.object_of({"key": entry.key, "value": entry.value})
        return Reading(code.call("toset", entry.to_list(self.entries(value), pair)))

    def entries(self, value: Code) -> Code:
        return code.call("coalesce", value, code.object_of({}))


class _UnorderedPairs(Pairs):
    def mapped(self, value: Code, read: Mapper) -> Code:
        """`tags[*].key` becomes `keys(tags)`."""
        listed = super().mapped(value, read)
        for name in ("key", "value"):
            if listed == self.carried(value).code.splat(name):
                return code.call(f"{name}s", self.entries(value))
        return listed


class ChangedValue(View):
    """A value that differs from the old one. `exact` is the old one, for where that matters."""

    leaving = Leaving.FOLLOW

    def __init__(self, exact: Code | None = None) -> None:
        self.exact = exact

    def restored(self, value: Code, names: Collection[str] | None) -> Code:
        return self.exact or noted(value, self.caveat_elsewhere())

    def argument_name(self, owner_type: str, path: tuple[str, ...]) -> str | None:
        """The name that an argument must take in order to accept this value."""
        return None

    def why_ignored(self, owner_type: str, path: tuple[str, ...]) -> str | None:
        """For an argument that must not follow this value: the comment for its ignore_changes."""
        return None

    def caveat_elsewhere(self) -> Caveat | None:
        """What to say where the value arrives at any other argument, or at an output."""
        return None


def same(name: str, view: View) -> Read:
    """An attribute that keeps its name but not its shape."""
    return lambda value: Reading(value.attr(name), view)


def gone(reason: str) -> Read:
    def refuse(value: Code) -> Reading:
        raise Unreadable(reason)

    return refuse
