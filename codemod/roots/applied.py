"""Whether a root's states show that its rewritten code has been applied."""

import json
import re
from collections.abc import Iterator, Sequence

from ..atlas.cluster.schema import ADVANCED, LEGACY
from ..atlas.cluster.snapshot.read import read_snapshot
from ..needle import NEEDLE
from ..terraform.config.addresses import Address, state_addresses
from ..terraform.config.declarations import Declarations, Definition
from ..terraform.dumps.state import Instance, State
from .root import Root


def unapplied(root: Root, states: Sequence[State], target: int) -> str:
    """Why they do not show it. Empty if they do."""
    if not states:
        return "its state was not read"
    # An empty state may as well be the wrong one. Beside others, it is an unused workspace.
    used = [_managed(state) for state in states if state.instances]
    if not used:
        return "its state is empty" if _may_have_resources(root) else ""
    for stored in used:
        if _has_old_forms(root, stored, target) or _awaits_import(root, stored):
            return "not applied yet"
        present = {(each.module_path, each.name) for each in stored if each.type == ADVANCED}
        for calls, name in _sure_clusters(root.top, ()) if root.top else ():
            if (calls, name) not in present:
                modules = "".join(f"module.{call}." for call in calls)
                return f"its state has no {modules}{ADVANCED}.{name}"
    return ""


def is_imported(block: Definition, to: Address, state: State) -> bool:
    """Whether the state has what an `import` block names: for a loop, any instance of it."""
    return _is_imported(block, to, _managed(state))


def _may_have_resources(root: Root) -> bool:
    return not root.top or any(
        any(each.all("resource")) or each.source.remote_calls or each.source.unparsed
        for each in root.code
    )


def _managed(state: State) -> list[Instance]:
    return [each for each in state.instances if each.mode == "managed"]


def _has_old_forms(root: Root, stored: Sequence[Instance], target: int) -> bool:
    """Whether something still has the type, or the shape, that the code has left behind."""
    left = {LEGACY}
    for module in root.code:
        left.update(
            address.type
            for _, role, address in state_addresses(module)
            if role == "from" and address.type.startswith(NEEDLE)
        )
    for each in stored:
        if each.type in left and not _is_declared(each, root.top):
            return True
        if each.type == ADVANCED:
            cluster = read_snapshot(each.type, each.attributes)
            if cluster.is_grouped or (target == 2 and cluster.has_blocks):
                return True
    return False


def _is_declared(instance: Instance, module: Declarations | None) -> bool:
    for name in instance.module_path:
        module = module.called.get(name) if module else None
    return bool(module and module.find("resource", instance.type, instance.name))


def _awaits_import(root: Root, stored: Sequence[Instance]) -> bool:
    """A loop does not count, since it may be empty in this environment."""
    return any(
        not each.block.body.attribute("for_each") and not _is_imported(each, to, stored)
        for each, _, to in (state_addresses(root.top) if root.top else ())
        if each.block.name == "import" and to.type.startswith(NEEDLE)
    )


def _is_imported(block: Definition, to: Address, stored: Sequence[Instance]) -> bool:
    attribute = block.block.body.attribute("to")
    assert attribute
    written = block.file.document.source(attribute.value)
    # Only a literal key is compared.
    parts = re.split(r'\[(?!\d+\]|"[^"$\\]*"\])(?:[^\[\]]|\[[^\[\]]*\])*\]', written)
    pattern = re.compile(r"\[.*\]".join(map(re.escape, parts)))
    alike = (each for each in stored if (each.type, each.name) == (to.type, to.name))
    return any(pattern.fullmatch(_address(each)) for each in alike)


def _address(instance: Instance) -> str:
    module = f"{instance.module_address}." if instance.module_address else ""
    key = "" if instance.key is None else f"[{json.dumps(instance.key, ensure_ascii=False)}]"
    return f"{module}{instance.type}.{instance.name}{key}"


def _sure_clusters(
    module: Declarations, above: tuple[Declarations, ...]
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Those that exist in every environment, each as the calls that lead to it and its name."""
    for each in module.all("resource"):
        if each.type == ADVANCED and not each.is_repeated:
            yield (), each.name
    for call in module.all("module"):
        called = module.called.get(call.name)
        if called and called not in above and not call.is_repeated:
            for calls, name in _sure_clusters(called, (*above, module)):
                yield (call.name, *calls), name
