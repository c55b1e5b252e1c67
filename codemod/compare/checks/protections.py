"""What `ignore_changes`, `lifecycle` and the other meta-arguments protect."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from ...hcl.syntax import nodes
from ...hcl.syntax.errors import HclSyntaxError
from ...hcl.syntax.nodes import Expression
from ...hcl.syntax.parser import parse_expression
from ...needle import NEEDLE
from ...terraform.config.literals import literal_string, step_key
from ...terraform.dumps.values import ValuePath
from ..evaluation.addresses import name_in
from ..evaluation.arguments import Invalid, Items, Place, expression_of, lifecycle_of
from ..evaluation.reach import references_in
from ..provider.forms import Schema, is_old_name

_SWITCHES = ("prevent_destroy", "create_before_destroy")
_WITH_BLOCKS = ("precondition", "postcondition", "provisioner")
_GUARDS = {
    *(*_SWITCHES, *_WITH_BLOCKS),
    *("lifecycle", "provider", "depends_on", "replace_triggered_by"),
}


class Ignored(Struct, frozen=True):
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
        if schema and not _fits(path, schema, items):
            raise Invalid("ignore_changes names something that the resource does not have", place)
    return Ignored(paths)


class Changed(Struct, frozen=True):
    name: str
    place: Place | None  # In the old code.
    old: str = "was there"
    new: str = "is gone or changed"


def changed_guards(
    old: Items, new: Items, successor: Callable[[str], str | None]
) -> Iterator[Changed]:
    """Each that is gone, weaker or new. `successor` gives the new name of what an entry names."""
    if _GUARDS.isdisjoint(old | new):
        return
    before, after = old | lifecycle_of(old), new | lifecycle_of(new)
    changed = [
        name for name in _SWITCHES if _text(before, name) not in ("", "false", _text(after, name))
    ]
    providers = {_text(each, "provider") for each in (before, after)}
    changed += ["provider"] if len(providers) > 1 and providers != {"", NEEDLE} else []
    for name in _WITH_BLOCKS:
        changed += [name] if _in_force(after, name) < _in_force(before, name) else []
    awaited = {found for name, _ in _entries(before, "depends_on") if (found := successor(name))}
    if awaited and not awaited <= _awaited_by(after):
        changed.append("depends_on")
    was, now = (_entries(each, "replace_triggered_by") for each in (before, after))
    kept = {(found, is_whole) for name, is_whole in was if (found := successor(name))}
    changed += ["replace_triggered_by"] if len(was) != len(now) or kept - set(now) else []
    for name in changed:
        yield (
            Changed(name, before[name][0]) if name in before else Changed(name, None, "", "is new")
        )
    if () in ignored_paths(new).paths and () not in ignored_paths(old).paths:
        yield Changed("ignore_changes", None, "", "is now `all`, so no edit has an effect")


def _entries(items: Items, name: str) -> list[tuple[str, bool]]:
    """What each names, and whether that is a whole resource and not one of its attributes."""
    found = ((name_in(node), node) for _, node in listed_in(items, name))
    return [
        (address, sum(isinstance(each, nodes.GetAttr) for each in node.steps) == address.count("."))
        for address, node in found
        if address and isinstance(node, nodes.Traversal)
    ]


def _awaited_by(items: Items) -> set[str]:
    """A resource waits for whatever it names. Only part of a module waits for an argument."""
    names = ["depends_on"] if "source" in items else items
    places = (place for name in names for place in items.get(name, ()))
    return {each for place in places for each in references_in(place.text)}


def _in_force(items: Items, name: str) -> int:
    """A condition that is written as `true` guards nothing."""
    blocks = (node for _, node in items.get(name, ()) if isinstance(node, nodes.Block))
    conditions = (each.body.attribute("condition") for each in blocks)
    return sum(not (each and isinstance(each.value, nodes.Keyword)) for each in conditions)


def listed_in(items: Items, name: str) -> list[Place]:
    file, listed = expression_of(items, name) or (None, None)
    return (
        [Place(file, n) for n in listed.items] if file and isinstance(listed, nodes.Tuple) else []
    )


def _text(items: Items, name: str) -> str:
    found = expression_of(items, name)
    return Place(*found).text.strip('"') if found else ""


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


def _fits(path: ValuePath, schema: Schema, items: Items) -> bool:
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
            return not is_old_name(step) and (bool(names) or step in items)
    return True
