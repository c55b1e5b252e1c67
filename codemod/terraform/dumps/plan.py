"""A plan, from `terraform show -json`."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from ...unprinted import Unprinted
from .documents import PLAN, module_path
from .values import Pending, ValuePath, members, value_at


class Transition(Unprinted, Struct, frozen=True, eq=False):
    """What is to happen to one value. It holds secrets as they are, so it has no `repr`."""

    actions: tuple[str, ...]
    before: Any
    after: Any  # With `Pending.UNKNOWN` wherever only the apply will tell.
    sensitive_before: frozenset[ValuePath]
    sensitive_after: frozenset[ValuePath]
    has_unknowns: bool


class ResourceChange(Transition, frozen=True, eq=False):
    address: str
    module_address: str
    mode: str
    type: str
    name: str
    previous_address: str | None
    importing: bool
    deposed: bool
    reason: str
    replace_paths: list[ValuePath]

    @property
    def module_path(self) -> tuple[str, ...]:
        return module_path(self.module_address)


class Plan(Unprinted, Struct, frozen=True, eq=False):
    resources: list[ResourceChange]
    outputs: dict[str, Transition]
    drift: list[ResourceChange]  # What the refresh found to have changed outside Terraform.
    variables: dict[str, Any]
    sensitive_values: list[Any]  # Of the root module's variables, and in the state.
    complete: bool
    deferred: list[str]  # Addresses whose planning was put off to a later run.
    invocations: list[str]  # Addresses of provider actions that the apply would run.
    unplanned: list[ResourceChange]  # Managed objects in the state but not in the plan.
    is_errored: bool

    def check_finished(self) -> None:
        """Raises `DumpError` unless Terraform finished it."""
        if self.is_errored:
            PLAN.refuse(
                "Planning failed, so this plan is errored and shows only part of what would "
                "happen. Mend the errors that `terraform plan` prints"
            )


def read_plan(data: bytes) -> Plan:
    """Raises `DumpError` for anything but a plan."""
    document = PLAN.read(data)
    with PLAN.expecting_its_shape():
        return _plan(document)


def _plan(document: dict[str, Any]) -> Plan:
    resources = [_resource_change(entry) for entry in _list(document, "resource_changes")]
    planned = {resource.address for resource in resources}
    prior = list(_resources(_object(document, "prior_state", "values", "root_module")))
    unplanned = [it for it in prior if it["mode"] == "managed" and it["address"] not in planned]
    variables = {name: it.get("value") for name, it in _object(document, "variables").items()}
    declared = _object(document, "configuration", "root_module", "variables")
    outputs = _object(document, "output_changes")
    deferred = _list(document, "deferred_changes")
    postponed = _list(document, "deferred_action_invocations")
    invocations = _list(document, "action_invocations")
    invocations += [entry["action_invocation"] for entry in postponed]
    return Plan(
        resources=resources,
        outputs={name: Transition(**_transition(change)) for name, change in outputs.items()},
        drift=[_resource_change(entry) for entry in _list(document, "resource_drift")],
        variables=variables,
        sensitive_values=[
            *(variables.get(name) for name, it in declared.items() if it.get("sensitive")),
            *(
                value_at(it.get("values"), path)
                for it in prior
                for path in _marked(it.get("sensitive_values"))
            ),
        ],
        complete=document.get("complete", True) is True,
        deferred=[_text(entry["resource_change"]["address"]) for entry in deferred],
        invocations=[_text(entry["address"]) for entry in invocations],
        unplanned=list(map(_as_unchanged, unplanned)),
        is_errored=bool(document.get("errored")),
    )


def _resource_change(entry: dict[str, Any]) -> ResourceChange:
    change = entry["change"]
    return ResourceChange(
        **_transition(change),
        address=_text(entry["address"]),
        module_address=_text(entry.get("module_address") or ""),
        mode=_text(entry.get("mode", "managed")),
        type=_text(entry["type"]),
        name=_text(entry["name"]),
        previous_address=_text(entry.get("previous_address") or "") or None,
        importing=change.get("importing") is not None,
        deposed=bool(entry.get("deposed")),
        reason=_text(entry.get("action_reason") or ""),
        replace_paths=[
            tuple(step if isinstance(step, int) else _text(step) for step in path)
            for path in _list(change, "replace_paths")
        ],
    )


def _as_unchanged(stored: dict[str, Any]) -> ResourceChange:
    values, marks = stored.get("values"), stored.get("sensitive_values")
    change = {"actions": ["no-op"], "before": values, "after": values, "before_sensitive": marks}
    return _resource_change({"name": "", **stored, "change": change})


def _transition(change: dict[str, Any]) -> dict[str, Any]:
    return {
        "actions": tuple(map(_text, _list(change, "actions"))),
        "before": change.get("before"),
        "after": _with_unknowns(change.get("after"), change.get("after_unknown")),
        "has_unknowns": _has_marks(change.get("after_unknown")),
        "sensitive_before": frozenset(_marked(change.get("before_sensitive"))),
        "sensitive_after": frozenset(_marked(change.get("after_sensitive"))),
    }


def _with_unknowns(value: Any, marks: Any) -> Any:
    if marks is True:
        return Pending.UNKNOWN
    if not _has_marks(marks):
        return value
    if isinstance(marks, dict):
        known = value or {}
        marked = (name for name, mark in marks.items() if _has_marks(mark))
        return {**known, **{name: _with_unknowns(known.get(name), marks[name]) for name in marked}}
    items = list(value or [])
    items += [None] * (len(marks) - len(items))
    return [*map(_with_unknowns, items, marks), *items[len(marks) :]]


def _has_marks(marks: Any) -> bool:
    return next(_marked(marks), None) is not None


def _marked(marks: Any, path: ValuePath = ()) -> Iterator[ValuePath]:
    if marks is True:
        yield path
    for step, mark in members(marks):
        yield from _marked(mark, (*path, step))


def _resources(module: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for resource in _list(module, "resources"):
        yield {**resource, "module_address": module.get("address")}
    for child in _list(module, "child_modules"):
        yield from _resources(child)


def _object(document: dict[str, Any], *names: str) -> dict[str, Any]:
    for name in names:
        document = document.get(name) or {}
    return document


def _list(document: dict[str, Any], name: str) -> list[Any]:
    value = document.get(name)
    if not isinstance(value, list | None):
        raise TypeError(name)
    return list(value or [])


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
