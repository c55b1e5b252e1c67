"""What `ignore_changes`, `lifecycle` and the other meta-arguments protect."""

from collections.abc import Iterator
from typing import NamedTuple

from ..hcl.syntax import nodes
from ..hcl.syntax.errors import HclSyntaxError
from ..hcl.syntax.nodes import Expression
from ..hcl.syntax.parser import parse_expression
from ..terraform.config.literals import literal_string, step_key
from ..terraform.dumps.values import ValuePath
from .arguments import Invalid, Items, Place, expression_of, lifecycle_of
from .forms import Schema, is_old_name

_SWITCHES = ("prevent_destroy", "create_before_destroy")


class Ignored(NamedTuple):
    paths: dict[ValuePath, Place]  # `all` is the empty path.

    def covering(self, path: ValuePath) -> Place | None:
        found = (self.paths.get(path[:length]) for length in range(len(path) + 1))
        return next(filter(None, found), None)


def ignored_paths(items: Items, schema: Schema | None = None) -> Ignored:
    """Raises Invalid for a path that the schema does not have."""
    found = expression_of(lifecycle_of(items), "ignore_changes")
    if found is None:
        return Ignored({})
    file, listed = found
    if not isinstance(listed, nodes.Tuple):
        return Ignored({(): Place(file, listed)})
    paths = {path: Place(file, n) for n in listed.items if (path := _path_of(n)) is not None}
    for path, place in paths.items() if schema else ():
        if schema and not _fits(path, schema):
            raise Invalid("ignore_changes names something that the resource does not have", place)
    return Ignored(paths)


def lost_guards(old: Items, new: Items) -> Iterator[tuple[str, Place]]:
    """What the old resource has, and the new one has not, or has less of."""
    before, after = old | lifecycle_of(old), new | lifecycle_of(new)
    for name in (*_SWITCHES, "provider"):
        if name in before and _text(before, name) not in ("false", _text(after, name)):
            yield name, before[name][0]
    for name in ("precondition", "postcondition", "provisioner"):
        if len(after.get(name, ())) < len(before.get(name, ())):
            yield name, before[name][0]
    for name in ("depends_on", "replace_triggered_by"):
        if len(listed_in(after, name)) < len(listed_in(before, name)):
            yield name, before[name][0]


def listed_in(items: Items, name: str) -> list[Place]:
    file, listed = expression_of(items, name) or (None, None)
    return (
        [Place(file, n) for n in listed.items] if file and isinstance(listed, nodes.Tuple) else []
    )


def _text(items: Items, name: str) -> str:
    found = expression_of(items, name)
    return Place(*found).text if found else ""


def _path_of(node: Expression) -> ValuePath | None:
    if (quoted := literal_string(node)) is not None:  # As before Terraform 0.12.
        try:
            return () if quoted == "*" else _path_of(parse_expression(quoted))
        except HclSyntaxError:
            return None
    base, steps = (node.base, node.steps) if isinstance(node, nodes.Traversal) else (node, [])
    keys = [key for step in steps if (key := step_key(step)) is not None]
    is_static = isinstance(base, nodes.Variable) and len(keys) == len(steps)
    return (base.name, *keys) if is_static and isinstance(base, nodes.Variable) else None


def _fits(path: ValuePath, schema: Schema) -> bool:
    names: tuple[str, ...] = ()
    shape = "object"
    for step in path:
        if shape == "map" or (shape == "value" and names):
            return True
        if isinstance(step, int):
            if shape == "object":
                return False
            shape = "object" if names in schema else "value"
        elif step in schema.get(names, ()):
            shape, names = schema[names][step].shape, (*names, step)
        else:
            return not is_old_name(step)
    return True
