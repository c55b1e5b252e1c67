"""The blocks that hand a cluster's state from the old resource to the new one."""

from collections.abc import Sequence

from ...hcl import code
from ...hcl.code import Code, join, lines
from ...hcl.loops import LoopVariables
from ...terraform.blocks.members import Member, find_field
from ...terraform.config.addresses import state_addresses
from ...terraform.readers.draft import Conversion, Draft
from .live import LiveCluster


def moved_block(conversion: Conversion) -> Code:
    """Without an index, one block covers every instance, and works in a child module."""
    old, new = conversion.declaration.address, _new_address(conversion)
    return lines("moved {", f"from = {old}", join("to = ", new), "}")


def import_blocks(
    conversion: Conversion,
    members: Sequence[Member],
    live: Sequence[LiveCluster],
    draft: Draft,
) -> list[Code]:
    """Provider 1.x cannot move state between types, so it is forgotten and imported again."""
    declaration = conversion.declaration
    forget = ("lifecycle {", "destroy = false", "}")  # Without it, the cluster is destroyed.
    blocks = [lines("removed {", f"from = {declaration.address}", "", *forget, "}")]
    for existing, _, address in state_addresses(declaration.module):
        if existing.block.name == "import" and address.declaration is declaration:
            if not declaration.is_repeated:
                return blocks
            # Terraform refuses a second import of an instance.
            editor = draft.edit(declaration, existing.file, existing.location)
            editor.remove_item(existing.parent, existing.block)
    provider = _meta_argument(conversion, "provider", draft)
    for arguments in _from_state(conversion, live) or [
        _from_configuration(conversion, members, draft)
    ]:
        arguments |= {"provider": provider} if provider else {}
        assignments = (join(name, " = ", value) for name, value in arguments.items())
        blocks.append(lines("import {", *assignments, "}"))
    return blocks


def _from_state(conversion: Conversion, live: Sequence[LiveCluster]) -> list[dict[str, Code]]:
    if not all(cluster.project_id and cluster.name for cluster in live):
        return []
    imports = []
    for cluster in live:
        to, key = _new_address(conversion), cluster.key
        if key is not None:
            to = to.index(code.string(key) if isinstance(key, str) else key)
        imports.append({"to": to, "id": code.string(f"{cluster.project_id}-{cluster.name}")})
    return imports


def _from_configuration(
    conversion: Conversion, members: Sequence[Member], draft: Draft
) -> dict[str, Code]:
    terms = [found.term for name in ("project_id", "name") if (found := find_field(members, name))]
    identity = code.string(terms[0].code, "-", terms[1].code)
    if any(term.known.sensitive for term in terms):
        identity = code.call("nonsensitive", code.call("sensitive", identity))
    to, each = _new_address(conversion), join("each")
    if for_each := _meta_argument(conversion, "for_each", draft):
        return {"for_each": for_each, "to": to.index(each.attr("key")), "id": identity}
    if count := _meta_argument(conversion, "count", draft):
        index = LoopVariables("index")  # A map, because OpenTofu does not take a list here.
        indexes = index.to_map(code.call("range", count), index.value, index.value)
        for reader in (draft.readers[found] for found in conversion.declaration.definitions):
            identity = reader.instance.filled(identity, each.attr("key"), each.attr("value"))
        return {"for_each": indexes, "to": to.index(each.attr("value")), "id": identity}
    return {"to": to, "id": identity}


def _meta_argument(conversion: Conversion, name: str, draft: Draft) -> Code | None:
    found = conversion.declaration.argument(name)
    return draft.editor(found[0]).quote(found[1]) if found else None


def _new_address(conversion: Conversion) -> Code:
    return join(conversion.new_type).attr(conversion.new_name)
