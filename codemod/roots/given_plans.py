"""Plans that a pipeline made, as `--from` gives them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ..errors import UsageError
from ..needle import NEEDLE
from ..terraform.config.declarations import Declarations
from ..terraform.dumps.documents import PLAN, DumpError
from ..terraform.dumps.plan import read_plan
from ..verify.cluster.types import is_cluster
from .owners import Owners
from .root import Root


class GivenPlan(Struct, frozen=True):
    name: str  # Of its file.
    data: bytes


def assign_plans(
    roots: Sequence[Root], given: Mapping[Path, Sequence[GivenPlan]]
) -> Iterator[tuple[Root, GivenPlan | None, list[Root]]]:
    """Each root with its given plan, if any, and with its folder's states that were given none.

    A plan does not say which workspace it is of. So where a folder has several, the plans are only
    counted, and each is known by its file.
    """
    by_folder: dict[Path, list[Root]] = {}
    for root in roots:
        by_folder.setdefault(root.folder, []).append(root)
    for folder in given.keys() - by_folder.keys():
        cause = "is not a root that uses Atlas under the PATHs, or is excluded"
        raise UsageError(f"--from: {os.path.relpath(folder)} {cause}")
    for folder, states in by_folder.items():
        plans = given.get(folder, ())
        if not plans:
            yield from ((root, None, []) for root in states)
        elif len(plans) == len(states) == 1:
            yield states[0], plans[0], []
        else:
            missing = [
                replace(root, plan_name=f"plan {number} of {len(states)}")
                for number, root in enumerate(states[len(plans) :], len(plans) + 1)
            ]
            for plan in plans:
                others = missing if plan is plans[-1] else []
                yield replace(states[0], plan_name=plan.name), plan, others


def mismatch(root: Root, plan: GivenPlan, owners: Owners) -> str | None:
    """Why the plan cannot be one of this code: it is older, or is that of another root."""
    try:
        document = PLAN.read(plan.data)
        with PLAN.expecting_its_shape():
            planned = document.get("configuration", {}).get("root_module")
            missing = next(_not_planned(root.top, planned, ""), None) if planned else None
        clusters = [each.after for each in read_plan(plan.data).resources if is_cluster(each)]
    except DumpError:
        return None  # The check of the plan reports it.
    if whose := owners.claim(root, plan.name, (c for c in clusters if isinstance(c, dict))):
        return f"{plan.name} plans {whose}"
    return missing and f"{plan.name} was made from code that lacks {missing}"


def _not_planned(module: Declarations | None, planned: dict[str, Any], at: str) -> Iterator[str]:
    """The Atlas resources and the calls in the code that the plan's configuration does not have."""
    if module is None or any(".tofu" in file.path.suffixes for file in module.source.files):
        return  # What it declares depends on the program that reads it.
    addresses = {resource["address"] for resource in planned.get("resources", ())}
    for resource in module.all("resource"):
        if resource.type.startswith(NEEDLE) and resource.address not in addresses:
            yield at + resource.address
    for name, called in module.called.items():
        if (call := planned.get("module_calls", {}).get(name)) is None:
            yield f"{at}module.{name}"
        elif "module" in call:
            yield from _not_planned(called, call["module"], f"{at}module.{name}.")
