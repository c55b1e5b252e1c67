"""Rewrites the paths in `lifecycle.ignore_changes`."""

from collections.abc import Callable, Mapping, Sequence

from ...hcl.edit import code
from ...hcl.edit.code import Code, join, lines
from ...hcl.edit.comments import Comments, arrange, opened
from ...hcl.edit.edits import Editor
from ...hcl.syntax.errors import HclSyntaxError
from ...hcl.syntax.nodes import Body, Expression, Traversal, Tuple, Variable
from ...hcl.syntax.parser import parse_expression
from ..config.literals import literal_string, step_key

Path = tuple[str | int, ...]
Translate = Callable[[Path, Expression], Sequence[Path]]

EVERYTHING: Path = ()
_ONE_LINE = 80  # A longer list gets a line for each path.


def ignored_entries(body: Body) -> list[tuple[Path, Expression]]:
    """Each path in the list, with the text that spells it."""
    listed = _list_in(body)
    if listed is None:
        return []
    if not isinstance(listed, Tuple):
        return [(EVERYTHING, listed)]
    entries = ((EVERYTHING if literal_string(i) == "*" else _path_of(i), i) for i in listed.items)
    return [(path, node) for path, node in entries if path is not None]


def ignored_paths(body: Body) -> list[Path]:
    return [path for path, _ in ignored_entries(body)]


def rewrite_ignored(
    editor: Editor, body: Body, translate: Translate, extra: Sequence[Path] = ()
) -> None:
    """Replace each path with its translations, and add the `extra` ones."""
    new = {node: translate(path, node) for path, node in ignored_entries(body) if path}
    replace_ignored(editor, body, new, extra)


def replace_ignored(
    editor: Editor,
    body: Body,
    replacements: Mapping[Expression, Sequence[Path]],
    extra: Sequence[Path] = (),
    heading: str = "",
) -> None:
    """`heading` becomes a comment at the top of the list."""
    listed = _list_in(body)
    if listed is None and extra:
        paths = [_spelled(path) for path in extra]
        flat, tall = code.tuple_of(*paths), lines("[", *_rows(paths, Comments()), "]")
        _add_list(editor, body, flat if len(flat.text) <= _ONE_LINE else tall, heading)
    if not isinstance(listed, Tuple) or EVERYTHING in ignored_paths(body):
        return
    arranged = arrange(editor.document, listed, listed.items)
    written: set[Path] = set()
    entries: list[tuple[list[Code], Comments]] = []
    is_changed = False
    for entry in arranged.entries:
        paths = [editor.quote(entry.node).inline()] if entry.node else []
        if entry.node and (path := _path_of(entry.node)) is not None:
            new = list(dict.fromkeys(replacements.get(entry.node, [path])))
            if new != [path]:
                paths, is_changed = [_spelled(each) for each in new if each not in written], True
            written.update(new)
        entries.append((paths, entry.comments))
    if missing := [_spelled(path) for path in extra if path not in written]:
        entries.append((missing, Comments()))
    elif not is_changed:
        return
    flat = code.tuple_of(*(path for paths, _ in entries for path in paths))
    has_comments = editor.document.comments_between(listed.start, listed.end)
    is_tall = heading or has_comments or "\n" in editor.document.source(listed)
    if is_tall or len(flat.text) > _ONE_LINE:
        rows = [row for paths, comments in entries for row in _rows(paths, comments)]
        top = [f"# {heading}"] if heading else []
        flat = lines(opened("[", arranged.opening), *top, *rows, "]") if rows else code.tuple_of()
    editor.replace(listed, flat)


def remove_ignored(editor: Editor, body: Body) -> None:
    """Removes the list, and its lifecycle block if that holds nothing else."""
    for lifecycle in body.blocks("lifecycle"):
        if attribute := lifecycle.body.attribute("ignore_changes"):
            is_alone = len(lifecycle.body.items) == 1
            editor.remove_item(*((body, lifecycle) if is_alone else (lifecycle.body, attribute)))


def _rows(paths: list[Code], comments: Comments) -> list[Code]:
    if not paths:
        return [lines(*comments.all)] if comments.all else []
    first, *others = (join(path, ",") for path in paths)
    return [comments.around(first), *others]


def _list_in(body: Body) -> Expression | None:
    found = (block.body.attribute("ignore_changes") for block in body.blocks("lifecycle"))
    return next((attribute.value for attribute in found if attribute), None)


def _add_list(editor: Editor, body: Body, paths: Code, heading: str) -> None:
    assignment = join(f"# {heading}\n" if heading else "", "ignore_changes = ", paths)
    if lifecycles := body.blocks("lifecycle"):
        editor.append(lifecycles[0].body, assignment)
    else:
        editor.append(body, lines("lifecycle {", assignment, "}"), spaced=True)


def _path_of(node: Expression) -> Path | None:
    if quoted := literal_string(node):
        try:
            node = parse_expression(quoted)
        except HclSyntaxError:
            return None
    base, steps = (node.base, node.steps) if isinstance(node, Traversal) else (node, [])
    keys = [key for step in steps if (key := step_key(step)) is not None]
    return (base.name, *keys) if isinstance(base, Variable) and len(keys) == len(steps) else None


def _spelled(path: Path) -> Code:
    result = join(str(path[0]))
    for step in path[1:]:
        if isinstance(step, int):
            result = result.index(step)
        else:
            result = result.attr(step) if step.isidentifier() else result.index(code.string(step))
    return result
