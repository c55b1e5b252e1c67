"""Reads blocks, dynamic blocks and object expressions into members."""

from msgspec.structs import replace

from ...hcl.edit import code
from ...hcl.edit.code import Code, Slot
from ...hcl.edit.comments import Comments, Placed, arrange
from ...hcl.edit.edits import Editor
from ...hcl.edit.loops import LoopVariables
from ...hcl.syntax import nodes
from ...hcl.syntax.nodes import Attribute, Block, Body, Expression
from ..config.literals import is_literal, literal_string, unwrapped
from ..config.refusal import INVALID_INPUT, UNKNOWN_ARGUMENT, VALUE_TOO_LARGE, Refusal
from ..config.scope import Scope, iterator_name, references, through_locals
from ..values.evaluate import Evaluator
from ..values.terms import Choice, Term
from .members import Field, Loop, Member, Nested, Origin, Remark

META_ARGUMENTS = frozenset(
    ("connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner")
)
_KEEP_ELEMENTS = ("merge", "concat", "setunion", "toset", "tomap", "tolist", "distinct")


class MemberReader:
    """Reads one block. Make it before other edits, which may then quote its loop variables."""

    def __init__(self, body: Body, scope: Scope, editor: Editor, evaluator: Evaluator) -> None:
        self._body, self._scope, self._editor, self._evaluator = body, scope, editor, evaluator
        self._document = scope.file.document
        self._variables: dict[Block, LoopVariables] = {}
        self.instance = LoopVariables("index")  # Its value is `count.index`.
        self._switch: Code | None = None
        if scope.owner and scope.owner.may_be_absent:
            from .switch import switch_of

            self._switch = switch_of(scope.owner, evaluator)
        source = self._document.source(body)
        if "dynamic" in source or "count" in source.replace("_count", ""):
            self._mark_iterators()

    def members(self, *as_blocks: str) -> list[Member]:
        """All but the meta-arguments. Objects written out for `as_blocks` are read as blocks."""
        entries = arrange(self._document, self._body, self._body.items).entries
        return [
            member
            for entry in entries
            if entry.node is not None and entry.node.name not in META_ARGUMENTS
            for member in self._item(entry, entry.node, self._scope, as_blocks)
        ]

    def term(self, node: Expression, scope: Scope) -> Term:
        plain = self._tidied(node)
        known = self._evaluator.known(node, scope)
        if limit := self._evaluator.exceeded_limit(node, scope):
            message = f"this value cannot be worked out: {limit}"
            raise Refusal(VALUE_TOO_LARGE.at(scope.file.locate(node), message))
        return Term(self._editor.quote(plain), known, is_literal(node), self._choice(plain, scope))

    def _choice(self, node: Expression, scope: Scope) -> Choice | None:
        if not isinstance(node, nodes.Conditional) or "\n" in self._document.source(node):
            return None
        then, otherwise = self.term(node.then, scope), self.term(node.otherwise, scope)
        is_simple = then.is_literal or otherwise.is_literal
        if not is_simple or self._document.comments_between(node.start, node.end):
            return None
        test, defined = through_locals(node.condition, scope)
        is_named = test is not unwrapped(node.condition)
        definition = Editor(defined.file.document).quote(test) if is_named else None
        return Choice(self._editor.quote(node.condition), then, otherwise, definition)

    def _mark_iterators(self) -> None:
        for attribute, scope, _ in self._scope.attributes(self._body):
            for node, reference in references(attribute.value, scope):
                if (binding := reference.binding) and binding.dynamic:
                    kind = self._evaluator.known(binding.collection, binding.scope).kind
                    loop, role = self._loop_variables(binding.dynamic, kind), reference.names[0]
                    role = "value" if (kind, role) == ("set", "key") else role
                elif reference.kind == "count":
                    loop, role = self.instance, "value"
                else:
                    continue
                base = node.base if isinstance(node, nodes.Traversal) else node
                end = reference.head[-1].end if reference.head else base.end
                spelled = self._document.text[node.start : end]
                for comment in self._document.comments_between(node.start, end):
                    spelled = spelled.replace(comment.text, "")  # The editor keeps it.
                self._editor.replace_span(node.start, end, code.variable(Slot(loop, role, spelled)))

    def _loop_variables(self, dynamic: Block, kind: str | None) -> LoopVariables:
        if dynamic not in self._variables:
            name = iterator_name(dynamic)
            name = _singular(name) if name == dynamic.labels[0].value else name
            key = "index" if kind in ("list", "tuple", "range") else "key"
            self._variables[dynamic] = LoopVariables(name, f"{name}_{key}")
        return self._variables[dynamic]

    def _inside(self, body: Body, scope: Scope, as_blocks: tuple[str, ...]) -> "_Inside":
        arranged = arrange(self._document, body, body.items)
        members: list[Member] = []
        for entry in arranged.entries:
            if entry.node is None:
                members.append(Remark(entry.comments, entry.spaced))
            else:
                members += self._item(entry, entry.node, scope, as_blocks)
        return arranged.opening, members

    def _item(
        self, entry: Placed[nodes.Item], item: nodes.Item, scope: Scope, as_blocks: tuple[str, ...]
    ) -> list[Member]:
        if isinstance(item, Attribute):
            origin = Origin(scope.file, item.start, item.end, item, scope, self._switch)
            placed = Remark(entry.comments, entry.spaced, item.name)
            return self._value(placed, item.value, origin, scope, as_blocks)
        origin = Origin(scope.file, item.start, item.body.start + 1, item, scope, self._switch)
        header = tuple(self._document.comments_between(item.start, item.body.start))
        block = Nested(item.name, [], origin, entry.comments, entry.spaced, header)
        if item.name == "dynamic":
            return [self._dynamic(block, item, scope, as_blocks)]
        if item.labels:
            raise Refusal(UNKNOWN_ARGUMENT.at(origin.location, f"{item.name} takes no label"))
        opening, members = self._inside(item.body, scope, as_blocks)
        return [replace(block, members=members, opening=header + opening)]

    def _dynamic(
        self, block: Nested, item: Block, scope: Scope, as_blocks: tuple[str, ...]
    ) -> Nested:
        for_each, contents = item.body.attribute("for_each"), item.body.blocks("content")
        extra = {each.name for each in item.body.items} - {"for_each", "iterator", "content"}
        if len(item.labels) != 1 or for_each is None or len(contents) != 1 or extra:
            message = "a dynamic block takes one label, for_each, iterator and one content block"
            raise Refusal(INVALID_INPUT.at(block.origin.location, message))
        content = contents[0].body
        opening, members = self._inside(content, scope.inside_dynamic(item), as_blocks)
        collection = self.term(for_each.value, scope)
        elsewhere = {
            *collection.code.comments,
            *self._document.comments_between(content.start, content.end),
        }
        own = self._editor.comments_of(item.body, for_each).beside
        wrapper = self._document.comments_between(item.body.start, item.body.end)
        others = tuple(c for c in wrapper if c not in elsewhere and c not in own)
        loop = Loop(
            self._loop_variables(item, collection.known.kind),
            collection,
            Comments(others, own),
            iterator_name(item) if item.body.attribute("iterator") else None,
            self._is_lone_object(unwrapped(for_each.value), scope),
            is_filled=_is_filled(for_each.value, scope),
        )
        name = item.labels[0].value
        opening = block.opening + opening
        return replace(block, name=name, members=members, opening=opening, loops=(loop,))

    def _is_lone_object(self, node: Expression, scope: Scope) -> bool:
        if not isinstance(node, nodes.Traversal) or not isinstance(node.steps[-1], nodes.Splat):
            return False
        before = nodes.Traversal(node.start, node.end, node.base, node.steps[:-1])
        return self._evaluator.known(before, scope).kind == "object"

    def _value(
        self,
        placed: Remark,
        value: Expression,
        origin: Origin,
        scope: Scope,
        as_blocks: tuple[str, ...],
    ) -> list[Member]:
        inline = tuple(self._document.comments_between(origin.start, value.start))
        comments = Comments(beside=inline) + placed.comments if inline else placed.comments
        if placed.name not in as_blocks or not (objects := _objects_in(value)):
            return [Field(placed.name, self.term(value, scope), origin, comments, placed.spaced)]
        entries: list[Placed[nodes.Object]] = [Placed(objects[0], Comments(), False)]
        if isinstance(value, nodes.Tuple):
            arranged = arrange(self._document, value, objects)
            entries, comments = arranged.entries, comments + Comments(arranged.opening)
        members: list[Member] = []
        for entry in entries:
            first = not members
            own = comments + entry.comments if first else entry.comments
            spaced = placed.spaced if first else entry.spaced
            if entry.node is None:
                members.append(Remark(own, spaced))
            else:
                opening, inner = self._object(entry.node, scope, as_blocks)
                members.append(Nested(placed.name, inner, origin, own, spaced, opening))
        return members

    def _object(self, node: nodes.Object, scope: Scope, as_blocks: tuple[str, ...]) -> "_Inside":
        arranged = arrange(self._document, node, node.items)
        members: list[Member] = []
        for entry in arranged.entries:
            if (item := entry.node) is None:
                members.append(Remark(entry.comments, entry.spaced))
            else:
                placed = Remark(entry.comments, entry.spaced, literal_string(item.key) or "")
                origin = Origin(scope.file, item.start, item.end, None, scope, self._switch)
                members += self._value(placed, item.value, origin, scope, as_blocks)
        return arranged.opening, members

    def _tidied(self, node: Expression) -> Expression:
        """Drop the parentheses or the `"${...}"` around a lone expression."""
        match node:
            case nodes.Parentheses(inner=inner) | nodes.Template(
                parts=[nodes.Interpolation(value=inner)], heredoc=False
            ):
                has_comments = self._document.comments_between(node.start, node.end)
                if not has_comments and "\n" not in self._document.source(node):
                    return self._tidied(inner)
        return node


_Inside = tuple[tuple[nodes.Comment, ...], list[Member]]


def _is_filled(node: Expression, scope: Scope, depth: int = 4) -> bool:
    """As in `merge(var.tags, { team = "search" })`."""
    node, scope = through_locals(node, scope)
    match node:
        case nodes.Tuple() | nodes.Object():
            return bool(node.items)
        case nodes.Call(name=name, expands=False) if name in _KEEP_ELEMENTS and depth:
            return any(_is_filled(each, scope, depth - 1) for each in node.arguments)
    return False


def _objects_in(value: Expression) -> list[nodes.Object]:
    """An object, or those of a list, if all of them are written out."""
    elements = value.items if isinstance(value, nodes.Tuple) else [value]
    objects = [each for each in elements if isinstance(each, nodes.Object) and _is_plain(each)]
    return objects if len(objects) == len(elements) else []


def _is_plain(node: nodes.Object) -> bool:
    keys = {literal_string(item.key) for item in node.items}
    return None not in keys and len(keys) == len(node.items)


def _singular(label: str) -> str:
    """A short name for one block of a type: "spec" for `replication_specs`."""
    words = [word for word in label.split("_") if word]
    if len(words) > 1 and words[-1].startswith("config"):
        words.pop()
    word = words[-1] if words and words[-1][0].isalpha() else "item"
    return word if word.endswith(("ss", "us", "ies")) else word.removesuffix("s") or word
