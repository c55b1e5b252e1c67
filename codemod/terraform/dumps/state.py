"""State, from `terraform state pull` or `terraform show -json`."""

from collections.abc import Iterator
from enum import Enum
from typing import Any

from msgspec import Struct

from .documents import STATE, module_path


class Withheld(Enum):
    SENSITIVE = "(sensitive value)"


class Instance(Struct, frozen=True):
    module_address: str  # Such as `module.a["x"].module.b`. Empty in the root module.
    mode: str  # "managed" or "data"
    type: str
    name: str
    key: int | str | None
    # A sensitive value, at any depth, is `Withheld.SENSITIVE`, so that it cannot be printed.
    attributes: dict[str, Any]

    @property
    def module_path(self) -> tuple[str, ...]:
        return module_path(self.module_address)


class State(Struct, frozen=True):
    instances: list[Instance]
    workspace: str | None = None  # Known if it was pulled, together with those of all the others.


def read_state(data: bytes) -> State:
    """The current objects, without deposed ones. Raises `DumpError` for anything but a state."""
    document = STATE.read(data)
    with STATE.expecting_its_shape():
        if "format_version" in document:
            return State(list(_shown(document.get("values", {}).get("root_module", {}))))
        return State(list(_pulled(document.get("resources") or [])))


def _shown(module: dict[str, Any]) -> Iterator[Instance]:
    for resource in module.get("resources", []):
        if "deposed_key" not in resource:
            attributes = _masked(resource.get("values") or {}, resource.get("sensitive_values"))
            yield _instance(module.get("address", ""), resource, resource.get("index"), attributes)
    for child in module.get("child_modules", []):
        yield from _shown(child)


def _pulled(resources: list[dict[str, Any]]) -> Iterator[Instance]:
    for resource in resources:
        for instance in resource["instances"]:
            if "deposed" not in instance:
                attributes = instance.get("attributes") or {}
                for path in instance.get("sensitive_attributes") or []:
                    attributes = _masked_at(attributes, path)
                key = instance.get("index_key")
                yield _instance(resource.get("module", ""), resource, key, attributes)


def _instance(module: str, resource: dict[str, Any], key: Any, attributes: Any) -> Instance:
    if attributes is Withheld.SENSITIVE:
        attributes = {}
    names = resource["mode"], resource["type"], resource["name"]
    return Instance(module, *names, key, {**attributes})


def _masked(value: Any, marks: Any) -> Any:
    """`marks` has the shape of the value, with `true` at what is sensitive."""
    if marks is True:
        return Withheld.SENSITIVE
    if isinstance(value, dict) and isinstance(marks, dict):
        return {name: _masked(member, marks.get(name)) for name, member in value.items()}
    if isinstance(value, list) and isinstance(marks, list):
        by_index = dict(enumerate(marks))
        return [_masked(item, by_index.get(index)) for index, item in enumerate(value)]
    return value


def _masked_at(value: Any, path: list[dict[str, Any]]) -> Any:
    if not path:
        return Withheld.SENSITIVE
    step = path[0]["value"] if path[0]["type"] == "get_attr" else path[0]["value"]["value"]
    if isinstance(value, dict) and isinstance(step, str) and step in value:
        return {**value, step: _masked_at(value[step], path[1:])}
    if isinstance(value, list) and isinstance(step, int) and step < len(value):
        return [*value[:step], _masked_at(value[step], path[1:]), *value[step + 1 :]]
    # The path leads into a set or a dynamic value: all of it is withheld.
    return None if value is None else Withheld.SENSITIVE
