"""An output that takes the new shape, although it may have readers that were not scanned.

In the run that converts a resource, nothing is rebuilt for such an output. In a later run, what was
rebuilt for it is taken out again: `merge(x, { url = x.links.url })` becomes `x`.
"""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from ....hcl.edit import code
from ....hcl.edit.code import Code, Precedence
from ....hcl.edit.edits import Editor
from ....hcl.syntax import nodes
from ....hcl.syntax.nodes import Comment, Expression, Node
from ...config.declarations import Declaration, Declarations
from ...config.scope import Scope, local_value, references, resolve
from ..flow.functions import function
from ..flow.kept import comments_above, says_kept
from ..flow.traces import NULL, OTHER, Trace, Traces, Wildcard, inside
from ..flow.views import Reading
from .draft import Conversion, Draft

# The value in its new shape and its view, if this is the code of a rebuild.
Unbuild = Callable[[Code], Reading | None]


class PlainOutput(Conversion):
    def __init__(self, output: Declaration, unbuild: Unbuild) -> None:
        super().__init__(output)
        self.summary = f"{output.address} has the shape that the new provider gives"
        self.plain_values: set[Node] = set()
        self.unbuilt: dict[Node, tuple[Code, Traces]] = {}
        self._unbuild = unbuild
        if found := output.argument("value"):
            scope = Scope(output.module, found[0], output)
            self._search(found[1], scope, is_held=not output.argument("type"))

    def edit(self, draft: Draft) -> None:
        """The flow has replaced the rebuilds. This removes their comments and their locals."""
        if self.declaration not in draft.changed:
            return
        if all(draft.sites.open(node, ()) is None for node in self.unbuilt):
            for file, _, block in self.declaration.definitions:
                inner = file.document.comments_between(block.start, block.end)
                for comment in filter(says_kept, inner):
                    draft.editor(file).discard(comment)
        if self.declaration.module not in draft.rid_of_locals:
            draft.rid_of_locals.add(self.declaration.module)
            _remove_locals(draft, self.declaration)

    def _search(self, node: Node, scope: Scope, is_held: bool) -> None:
        """`is_held` says that the output holds the value of the node as it is."""
        pending = [(node, scope, is_held)]
        seen: set[tuple[Node, bool]] = set()
        while pending:
            node, scope, is_held = pending.pop()
            if (node, is_held) in seen:
                continue
            seen.add((node, is_held))
            self.plain_values.update([node] if is_held else [])
            found = self._plain(node, scope) if isinstance(node, Expression) else None
            if found and (is_held or all(trace.is_changed_value for trace in found[1])):
                # No step follows such a value, so a splat there needs no parentheses.
                plain = found[0].with_precedence(Precedence.TERM) if is_held else found[0]
                self.unbuilt[node] = plain, found[1]
            elif (name := _local_named(node, scope)) and (value := local_value(scope.module, name)):
                pending.append((*value, is_held))
            else:
                inner = scope.inside_for(node) if isinstance(node, nodes.For) else scope
                pending += [(c, inner, is_held and _hands_on(node, c)) for c in node.children()]

    def _plain(self, node: Expression, scope: Scope) -> tuple[Code, Traces] | None:
        quote = Editor(scope.file.document).quote
        if name := _local_named(node, scope):
            value = local_value(scope.module, name)
            is_rebuild = value and any(map(says_kept, _comments_above(scope.module, name)))
            return self._plain(*value) if value and is_rebuild else None
        if not isinstance(node, nodes.Call | nodes.Tuple | nodes.For | nodes.Traversal):
            return self._plain_unless_null(node, scope)
        if reading := self._unbuild(quote(node)):
            trace = Trace(reading.view or OTHER, self.declaration)
            return reading.code, (replace(trace, is_carried=trace.is_changed_value),)
        is_loop = isinstance(node, nodes.For) and not node.condition and not node.grouping
        return (
            self._plain_elements(node, scope) if isinstance(node, nodes.For) and is_loop else None
        )

    def _plain_unless_null(self, node: Expression, scope: Scope) -> tuple[Code, Traces] | None:
        """`x == null ? null : merge(x, { ... })`"""
        if not isinstance(node, nodes.Conditional) or not _is_null(node.then):
            return None
        found, test = self._plain(node.otherwise, scope), node.condition
        if found and Editor(scope.file.document).quote(test) == code.binary(
            found[0], "==", code.NULL
        ):
            return found[0], (*found[1], Trace(NULL, None))
        return None

    def _plain_elements(self, loop: nodes.For, scope: Scope) -> tuple[Code, Traces] | None:
        """`[for item in x : merge(item, { ... })]` becomes `x`, if that is a list."""
        if (found := self._plain(loop.value, scope.inside_for(loop))) is None:
            return None
        quote = Editor(scope.file.document).quote
        element, traces = found[0], inside(Wildcard.KEY if loop.key else Wildcard.ITEM, found[1])
        steps = element.steps_after(code.variable(loop.value_name))
        reference = resolve(loop.collection, scope)
        resource = reference.declaration(scope) if reference and not reference.rest else None
        if steps and resource and not loop.key and resource.argument("count"):
            listed = quote(loop.collection)
            return listed if steps == code.ELEMENT else listed.splat_of(steps), traces
        keeps_keys = loop.key and quote(loop.key) == code.variable(loop.key_name or "")
        if steps == code.ELEMENT and keeps_keys and resource and resource.argument("for_each"):
            return quote(loop.collection), traces
        old = quote(loop.value)
        return quote(loop).rewritten(lambda part: element if part == old else None), traces


def _hands_on(node: Node, child: Node) -> bool:
    """Whether the value of `node` holds that of `child`, and never converts it to another type."""
    match node:
        case nodes.Parentheses() | nodes.Tuple() | nodes.Object():
            return True
        case nodes.ObjectItem() | nodes.For():
            return child is node.value
        case nodes.Conditional():
            return child is not node.condition and (_is_null(node.then) or _is_null(node.otherwise))
    return isinstance(node, nodes.Call) and function(node.name).hands_on


def _is_null(node: Node) -> bool:
    return isinstance(node, nodes.Keyword) and node.value is None


def _local_named(node: Node, scope: Scope) -> str | None:
    reference = resolve(node, scope) if isinstance(node, nodes.Traversal) else None
    is_local = reference and reference.kind == "local" and not reference.rest
    return reference.names[0] if reference and is_local else None


def _comments_above(module: Declarations, name: str) -> Iterator[Comment]:
    for file, item in module.locals.get(name, ()):
        yield from comments_above(file.document, item)


def _remove_locals(draft: Draft, output: Declaration) -> None:
    """Those that only the rebuilds referred to."""
    unused = _only_in_rebuilds(draft, output.module)
    for holder in output.module.definitions("locals"):
        file, body = holder.file, holder.block.body
        going = [item for item in body.attributes() if item.name in unused]
        if not going:
            continue
        editor = draft.edit(output, file, holder.location)
        for item in going:
            for comment in filter(says_kept, editor.comments_of(body, item).above):
                editor.discard(comment)
            editor.remove_item(body, item)
        if len(going) == len(body.items):
            editor.remove_item(holder.parent, holder.block)


def _only_in_rebuilds(draft: Draft, module: Declarations) -> set[str]:
    users: dict[str, set[Node]] = {}
    for file in module.source.files:
        for attribute, scope, _ in Scope(module, file).attributes(file.document.body):
            for node, reference in references(attribute.value, scope):
                if reference.kind == "local":
                    users.setdefault(reference.names[0], set()).add(node)
    gone = [node for node in draft.unbuilt if draft.sites.open(node, ()) is None]
    removed = {part for node in gone for part in node.walk()}
    # A local that a person has commented on is theirs to delete.
    users = {n: users[n] for n in users if all(map(says_kept, _comments_above(module, n)))}
    unused: set[str] = set()
    while more := {name for name, found in users.items() if found <= removed} - unused:
        unused |= more
        values = filter(None, (local_value(module, name) for name in more))
        removed.update(part for value, _ in values for part in value.walk())
    return unused
