"""The template that a call of `templatefile` names, as an expression in the scope of its values."""

from weakref import WeakKeyDictionary

from ....findings import Location
from ....hcl.syntax.document import Document
from ....hcl.syntax.nodes import Body, Call, Expression, Interpolation, Template, Text, Variable
from ...config.frozen import Reason
from ...config.module import SourceFile
from ...config.scope import Binding, Scope, resolve, through_locals
from ...values.exact.errors import Inexact
from ...values.exact.templates import parse_template


class _TemplateFile(SourceFile, eq=False, kw_only=True):
    call: Location
    template: Template

    def locate_span(self, start: int, end: int) -> Location:
        return self.call


# Every flow must meet the same nodes, since what one finds out about them guides the next.
_PARSED: WeakKeyDictionary[SourceFile, dict[Call, _TemplateFile | None]] = WeakKeyDictionary()


def template_of(call: Call, scope: Scope) -> tuple[Expression, Scope] | None:
    """None unless the file is known, and parses."""
    if len(call.arguments) != 2 or call.expands:
        return None
    parsed = _PARSED.setdefault(scope.file, {})
    if call not in parsed:
        parsed[call] = None if isinstance(scope.file, _TemplateFile) else _read(call, scope)
    if (file := parsed[call]) is None:
        return None
    given = Binding("member", call.arguments[1], scope)
    names = (node.name for node in file.template.walk() if isinstance(node, Variable))
    return file.template, Scope(scope.module, file, bindings=dict.fromkeys(names, given))


def _read(call: Call, scope: Scope) -> _TemplateFile | None:
    name = _path(call.arguments[0], scope)
    if not name or (text := scope.module.source.read_text(name)) is None:
        return None
    try:
        template = parse_template(text)
    except Inexact:
        return None
    path, document = scope.module.source.folder / name, Document(text, Body(0, 0, []), [])
    return _TemplateFile(
        path, document, Reason.TEMPLATE, call=scope.file.locate(call), template=template
    )


def _path(node: Expression, scope: Scope) -> str | None:
    """From the module's folder. A bare path starts from the root's, so it does only in a root."""
    node, scope = through_locals(node, scope)
    is_root = not scope.module.callers and not scope.module.has_unseen_callers
    match node:
        case Template(parts=[Text(value=name)], heredoc=False) if is_root:
            return name
        case Template(parts=[Interpolation(value=folder), Text(value=name)], heredoc=False):
            found = resolve(folder, scope)
            if found and found.kind == "path" and (is_root or found.names == ("module",)):
                return name.lstrip("/")
    return None
