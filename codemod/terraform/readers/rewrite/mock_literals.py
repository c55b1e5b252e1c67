"""Moves the values in the mock of a resource to where its view now reads them.

If `x.url` is now read as `x.links.main`, `{ url = "a" }` becomes `{ links = { main = "a" } }`.
"""

from collections.abc import Callable

from msgspec import Struct

from ....hcl.edit import code
from ....hcl.edit.code import Code, Form
from ....hcl.edit.comments import Comments, arrange, opened
from ....hcl.edit.edits import Editor
from ....hcl.syntax.nodes import Comment, Expression, Object, ObjectItem, Tuple
from ...config.literals import literal_string
from ..flow.views import Elements, Pairs, Record, Single, Unreadable, View

Steps = tuple[str | int, ...]

SAMPLE = code.variable("_")
_ANY_KEY = "mocked"


class Lost(Struct, frozen=True):
    """A value that has no place in the new shape, or whose place another value has taken."""

    node: Expression
    old: Steps
    new: Steps | None


class _MockedValue(Struct):
    value: Code | None = None
    members: dict[str | int, "_MockedValue"] = {}
    comments: Comments = Comments()
    spaced: bool = False
    is_multiline: bool = False
    opening: tuple[Comment, ...] = ()


class MockLiteral:
    """`spelled` turns the steps of a read into those of the literal, or None if it has none."""

    def __init__(self, spelled: Callable[[Steps], Steps | None] = lambda steps: steps) -> None:
        self._spelled, self._root = spelled, _MockedValue(is_multiline=True)
        self.lost: list[Lost] = []
        self.is_changed = False

    def take(self, node: Object, view: View | None, editor: Editor) -> None:
        """Adds what a literal in the old shape holds."""
        self._root.is_multiline = "\n" in editor.document.source(node)
        self._take(node, view, (), (), editor)

    def put(self, steps: Steps, value: Code) -> bool:
        """Whether the place now holds this value."""
        entry = self._entry(steps)
        if entry is None or entry.members:
            return False
        entry.value = entry.value or value
        return entry.value == value

    def get(self, steps: Steps) -> Code | None:
        entry: _MockedValue | None = self._root
        for step in self._spelled(steps) or ():
            entry = entry and entry.members.get(step)
        return entry.value if entry else None

    def written(self) -> Code:
        return _written(self._root)

    def _entry(self, steps: Steps) -> _MockedValue | None:
        spelled, entry = self._spelled(steps), self._root
        for step in spelled or ():
            if entry.value is not None and entry.value.operands:
                return None
            entry.value = None
            entry = entry.members.setdefault(step, _MockedValue())
        return None if spelled is None else entry

    def _take(
        self, node: Expression, view: View | None, old: Steps, new: Steps, editor: Editor
    ) -> None:
        if self._spelled(new) is None:
            self.is_changed = True
            if not (isinstance(node, Tuple) and not node.items):
                self.lost.append(Lost(node, old, new))
        elif isinstance(view, Pairs) and isinstance(node, Tuple):
            self._pairs(node, old, new, editor)
        elif isinstance(node, Tuple) and (node.items or isinstance(view, Elements)):
            self._elements(node, view, old, new, editor)
        elif isinstance(node, Object) and node.items and _has_plain_keys(node):
            # A mock gives one object for all the blocks of a list.
            element = _element(view) if isinstance(view, Elements) else view
            self._members(node, element, old, new, editor)
        elif not self.put(new, editor.quote(node)):
            self.lost.append(Lost(node, old, new))

    def _elements(
        self, node: Tuple, view: View | None, old: Steps, new: Steps, editor: Editor
    ) -> None:
        is_unwrapped = isinstance(view, Single)
        self.is_changed |= is_unwrapped
        if not node.items and not is_unwrapped:
            self.put(new, code.tuple_of())
        for position, item in enumerate(node.items):
            at = new if is_unwrapped else (*new, position)
            self._take(item, _element(view), (*old, position), at, editor)

    def _members(
        self, node: Object, view: View | None, old: Steps, new: Steps, editor: Editor
    ) -> None:
        arrangement = arrange(editor.document, node, node.items)
        if whole := self._entry(new):
            whole.is_multiline |= "\n" in editor.document.source(node)
            whole.opening += arrangement.opening
        moves = {item: _move(item, view) for item in node.items}
        loose = Comments()
        # What keeps its name comes first, and so wins over what moves to the same place.
        kept = {literal_string(item.key) for item in node.items}
        joining = {
            item
            for item, (steps, _) in moves.items()
            if steps and steps[0] in kept - {literal_string(item.key)}
        }
        for placed in sorted(arrangement.entries, key=lambda each: each.node in joining):
            loose += placed.comments if placed.node else Comments(placed.comments.all)
            if placed.node is None:
                continue
            name, (steps, inner) = str(literal_string(placed.node.key)), moves[placed.node]
            self.is_changed |= steps != (name,)
            if steps is None:
                self.lost.append(Lost(placed.node.value, (*old, name), None))
            else:
                self._take(placed.node.value, inner, (*old, name), (*new, *steps), editor)
                if entry := self._entry((*new, *steps)):
                    entry.comments, loose = entry.comments + loose, Comments()
                    entry.spaced = placed.spaced and len(steps) == 1
            loose = Comments(loose.all)
        if whole:
            whole.opening += loose.all

    def _pairs(self, node: Tuple, old: Steps, new: Steps, editor: Editor) -> None:
        self.is_changed = True
        for pair in node.items:
            items = pair.items if isinstance(pair, Object) else []
            parts = {literal_string(item.key): item.value for item in items}
            key = literal_string(parts["key"]) if "key" in parts else None
            if not (
                key and "value" in parts and self.put((*new, key), editor.quote(parts["value"]))
            ):
                self.lost.append(Lost(pair, old, new))


def reshaped(view: View, node: Expression, editor: Editor) -> Code | None:
    """An object literal in its new shape, or None if some of it has no place there."""
    if not isinstance(node, Object) or not _has_plain_keys(node):
        return None
    literal = MockLiteral()
    literal.take(node, view, editor)
    if literal.lost:
        return None
    return literal.written() if literal.is_changed else editor.quote(node)


def place_of(read: Code) -> Steps | None:
    """Where in SAMPLE a value must lie for this read to give it back."""
    step: Steps
    match read.bare:
        case _ if read == SAMPLE:
            return ()
        case Code(Form.ATTRIBUTE, str(name), [inner]):
            step = (name,)
        case Code(Form.INDEX, _, [Code(Form.CALL, "values", [inner]), _]):
            step = (_ANY_KEY,)
        case Code(Form.CALL, "one", [Code(Form.CALL, "values", [inner])]):
            step = (_ANY_KEY,)
        case Code(Form.INDEX, _, [Code(Form.CALL, "split", [_, inner]), _]):
            step = ()
        case Code(Form.INDEX, _, [inner, Code(Form.LITERAL, str() | int() as key)]):
            step = (key,)
        case Code(Form.NAMED, _, [Code(Form.FOR, _, [inner, _])]):  # A filter.
            step = ()
        case Code(Form.CALL, "try", options) | Code(Form.NAMED, _, options):
            return next((each for each in map(place_of, options) if each is not None), None)
        case _:
            return None
    before = place_of(inner)
    return None if before is None else before + step


def _move(item: ObjectItem, view: View | None) -> tuple[Steps | None, View | None]:
    name = str(literal_string(item.key))
    if not isinstance(view, Record):
        return (name,), None
    try:
        reading = view.attribute(SAMPLE, name)
    except Unreadable:
        return None, None
    return place_of(reading.code), reading.view


def _element(view: View | None) -> View | None:
    return view.item(SAMPLE, code.number(0), 0).view if isinstance(view, Elements) else None


def _has_plain_keys(node: Object) -> bool:
    return all(literal_string(item.key) is not None for item in node.items)


def _written(entry: _MockedValue) -> Code:
    if entry.value is not None:
        return entry.value
    members = {key: _written(member) for key, member in entry.members.items()}
    if members and all(isinstance(key, int) for key in members):
        return code.tuple_of(*members.values())
    flat = code.object_of({str(key): value for key, value in members.items()})
    has_comments = entry.opening or any(each.comments.all for each in entry.members.values())
    if not members or not (has_comments or entry.is_multiline):
        return flat
    lines: list[Code | str] = []
    for key, member in entry.members.items():
        lines += [""] if member.spaced and lines else []
        lines.append(member.comments.around(code.join(code.key(str(key)), " = ", members[key])))
    return code.lines(opened("{", entry.opening), *lines, "}")
