"""Puts the items of a list in another order, where they are written."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from ...hcl.edit import code
from ...hcl.edit.code import Code, lines
from ...hcl.edit.edits import Editor
from ...hcl.edit.loops import LoopVariables
from ...hcl.edit.rearrange import Declined, Move, Revise, rearrange
from ...hcl.syntax.nodes import Block, Call, Expression, For, Node, Traversal, Tuple
from ..config.module import SourceFile
from ..config.scope import Reference, Scope, iterator_name, references
from .segments import Segment

NOT_WRITTEN_OUT = "the items are not written out one after another here"


def arranged(
    parts: Sequence[Segment], producers: Sequence[Segment], order: Sequence[int]
) -> list[Segment]:
    """The parts in their new order. Each item has its producer, and its new place in `order`."""
    if len(set(producers)) == 1:
        raise Declined(NOT_WRITTEN_OUT)
    indexes = sorted(range(len(producers)), key=order.__getitem__)
    wanted = list(dict.fromkeys(producers[index] for index in indexes))
    if indexes != sorted(range(len(producers)), key=lambda index: wanted.index(producers[index])):
        raise Declined("the order does not keep the items of one loop together")
    queue = iter(wanted)
    return [next(queue) if part in wanted else part for part in parts]


def moved(file: SourceFile, old: Sequence[Segment], new: Sequence[Segment]) -> Move:
    pairs = [(was, now) for was, now in zip(old, new, strict=True) if was != now]
    parent = pairs[0][0].parent
    if parent is None or any(was.parent is not parent for was, _ in pairs):
        raise Declined("the items stand in different lists")
    before, after = [was.node for was, _ in pairs], [now.node for _, now in pairs]
    return rearrange(file.document, parent, before, after)


class Loop(Struct, frozen=True):
    """A `for`, a dynamic block, or `keys` or `values`, which visits a map or a set by key."""

    node: For | Block | Call
    scope: Scope
    is_over_set: bool
    label: tuple[str, ...] = ()  # The attribute of each value that serves as its key, if any does.

    def in_order(self, keys: Code, comment: str) -> Revise:
        """Makes it visit these keys first. One that is missing is skipped, and others follow.

        for name, zone in var.zones : zone.shards

        for name in [for key in distinct(concat(["us", "eu"], keys(var.zones))) :
          key if contains(keys(var.zones), key)] : var.zones[name].shards
        """
        return Revise(self.node, partial(self._rewrite, keys, comment))

    def _rewrite(self, first: Code, comment: str, editor: Editor, node: Node) -> None:
        source = collection_of(node)
        if self.label:
            editor.replace_span(
                source.start, source.end, self._by_label(first, comment, editor.quote(source))
            )
            return
        whole, key = editor.quote(source), LoopVariables("key")
        present = code.call("tolist" if self.is_over_set else "keys", whole)
        every = code.call("distinct", code.call("concat", first, present))

        def listing(element: Code) -> Code:
            is_present = code.call("contains", present, key.value)
            clause = key.clause(every, element, code.join(" if ", is_present))
            return lines("[", f"# {comment}", clause, "]")

        def value_at(name: Code) -> Code:
            return name if self.is_over_set else whole.index(name)

        if isinstance(node, Call):
            editor.replace(node, listing(key.value if node.name == "keys" else value_at(key.value)))
        elif not self.uses_key:
            editor.replace_span(source.start, source.end, listing(value_at(key.value)))
        else:
            name = self._rename(editor, node, source, listing(key.value))
            for use, reference in self._uses(node, source):
                roles = {"key": name, "value": value_at(name)}
                variable = use.base if isinstance(use, Traversal) else use
                end = (variable, *reference.head)[-1].end
                editor.replace_span(
                    use.start, end, roles.get(reference.names[0], code.object_of(roles))
                )

    def _by_label(self, first: Code, comment: str, whole: Code) -> Code:
        name, item = LoopVariables("name"), LoopVariables("item")
        label = item.value.attr(*self.label)
        every = code.call("distinct", code.call("concat", first, item.to_list(whole, label)))
        named = item.to_list(whole, item.value, code.binary(label, "==", name.value))
        return code.call(
            "flatten", lines("[", f"# {comment}", name.clause(every, "\n", named), "]")
        )

    @property
    def uses_key(self) -> bool:
        uses = self._uses(self.node, collection_of(self.node))
        return any(reference.names != ("value",) for _, reference in uses)

    def _rename(self, editor: Editor, node: Node, source: Expression, keys: Code) -> Code:
        """Makes the loop run over the keys, and gives what then stands for one."""
        if isinstance(node, Block):
            editor.replace_span(source.start, source.end, keys)
            return code.variable(iterator_name(node)).attr("value")
        assert isinstance(node, For) and node.key_name
        head = editor.document.text[node.start : source.start]
        start = node.start + head.rindex(node.key_name, 0, head.rindex(","))
        editor.replace_span(start, source.end, code.join(node.key_name, " in ", keys))
        return code.variable(node.key_name)

    def _uses(self, node: Node, source: Expression) -> list[tuple[Expression, Reference]]:
        """Of the loop's own variables."""
        found: list[tuple[Expression, Reference]] = []
        if isinstance(node, Block):
            inside = self.scope.inside_dynamic(node)
            for content in node.body.blocks("content"):
                for attribute, scope, _ in inside.attributes(content.body):
                    found += references(attribute.value, scope)
        elif isinstance(node, For):
            found += references(node, self.scope)
        return [(use, r) for use, r in found if r.binding and r.binding.collection is source]


def keys_in_order(loop: For) -> Expression | None:
    """The keys that come first, if this is a loop that `Loop.in_order` has written."""
    match loop.collection:
        case Call(name="distinct", arguments=[Call(name="concat", arguments=[first, rest])]):
            is_rest = isinstance(rest, For) or (
                isinstance(rest, Call) and rest.name in ("keys", "tolist")
            )
            is_first = isinstance(first, Tuple) or (
                isinstance(first, Call) and first.name == "lookup"
            )
            is_filtered = loop.condition or isinstance(rest, For)
            return first if is_rest and is_first and is_filtered else None
    return None


def collection_of(loop: Node) -> Expression:
    match loop:
        case For(collection=found) | Call(arguments=[found]):
            return found
        case Block() if for_each := loop.body.attribute("for_each"):
            return for_each.value
    raise Declined(NOT_WRITTEN_OUT)
