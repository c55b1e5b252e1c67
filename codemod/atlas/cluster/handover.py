"""The `removed` and `import` blocks that hand a resource's state to one of another type."""

from collections.abc import Sequence

from ...hcl.edit import code
from ...hcl.edit.code import Code, join, lines
from ...hcl.edit.loops import LoopVariables, unused_name
from ...terraform.blocks.members import Member, find_term
from ...terraform.config.addresses import state_addresses
from ...terraform.config.declarations import Declaration
from ...terraform.readers.rewrite.draft import Conversion, Draft
from ...terraform.values.terms import Term, literal
from .live import Live
from .snapshot.model import Snapshot


def forget_block(declaration: Declaration) -> Code:
    keep = ("lifecycle {", "destroy = false", "}")  # Without it, the object is destroyed.
    return lines("removed {", f"from = {declaration.address}", "", *keep, "}")


def import_blocks(
    conversion: Conversion, members: Sequence[Member], live: Live, draft: Draft
) -> list[Code]:
    """Provider 1.x cannot move state between types, so it is forgotten and imported again."""
    project, name = (find_term(members, each) or literal("") for each in ("project_id", "name"))
    # Ids from one state would be wrong in any other workspace.
    has_ids = all(cluster.project_id and cluster.name for cluster in live.clusters)
    from_state = live.clusters if live.is_everywhere and live.state_count == 1 and has_ids else ()
    imports = [_from_state(conversion, *each) for each in zip(from_state, live.keys, strict=False)]
    imports = imports or [_from_configuration(conversion, [project, "-", name], draft)]
    return [forget_block(conversion.declaration), *_written(conversion, imports, draft)]


def imports_from_configuration(
    conversion: Conversion, id_pieces: Sequence[str | Term], draft: Draft
) -> list[Code]:
    """The block that imports every instance, unless there is one already."""
    return _written(conversion, [_from_configuration(conversion, id_pieces, draft)], draft)


def _written(conversion: Conversion, imports: list[dict[str, Code]], draft: Draft) -> list[Code]:
    declaration = conversion.declaration
    # A resource that is split off another leaves the import of that one alone.
    is_retyped = draft.conversions.get(declaration) is conversion
    for existing, _, address in state_addresses(declaration.module) if is_retyped else ():
        if existing.block.name == "import" and address.declaration is declaration:
            if not declaration.is_repeated:
                return []
            # Terraform refuses a second import of an instance.
            editor = draft.edit(declaration, existing.file, existing.location)
            editor.remove_item(existing.parent, existing.block)
    if provider := _meta_argument(conversion, "provider", draft):
        imports = [arguments | {"provider": provider} for arguments in imports]
    return [
        lines("import {", *(join(name, " = ", value) for name, value in arguments.items()), "}")
        for arguments in imports
    ]


def _from_state(
    conversion: Conversion, cluster: Snapshot, key: int | str | None
) -> dict[str, Code]:
    to = _new_address(conversion)
    if key is not None:
        to = to.index(code.string(key) if isinstance(key, str) else key)
    return {"to": to, "id": code.string(f"{cluster.project_id}-{cluster.name}")}


def _from_configuration(
    conversion: Conversion, id_pieces: Sequence[str | Term], draft: Draft
) -> dict[str, Code]:
    identity = code.string(*(each if isinstance(each, str) else each.code for each in id_pieces))
    if any(isinstance(each, Term) and each.known.sensitive for each in id_pieces):
        identity = code.call("nonsensitive", code.call("sensitive", identity))
    to, each = _new_address(conversion), code.variable("each")
    if for_each := _meta_argument(conversion, "for_each", draft):
        return {"for_each": for_each, "to": to.index(each.attr("key")), "id": identity}
    if count := _meta_argument(conversion, "count", draft):
        index = LoopVariables("index")  # A map, because OpenTofu does not take a list here.
        is_shadowed = unused_name("each", identity) != "each"  # By a loop in the id.
        for reader in (draft.readers[found] for found in conversion.declaration.definitions):
            position = index.value if is_shadowed else each.attr("value")
            identity = reader.instance.filled(identity, position, position)
        key = identity if is_shadowed else index.value
        entries = index.to_map(code.call("range", count), key, index.value)
        identity = each.attr("key") if is_shadowed else identity
        return {"for_each": entries, "to": to.index(each.attr("value")), "id": identity}
    if switch := conversion.declaration.lifecycle_argument("enabled"):
        enabled = draft.editor(switch[0]).quote(switch[1])
        once = code.conditional(enabled, code.object_of({"enabled": code.TRUE}), code.join("{}"))
        return {"for_each": once, "to": to, "id": identity}
    return {"to": to, "id": identity}


def _meta_argument(conversion: Conversion, name: str, draft: Draft) -> Code | None:
    found = conversion.declaration.argument(name)
    return draft.editor(found[0]).quote(found[1]) if found else None


def _new_address(conversion: Conversion) -> Code:
    return code.variable(conversion.new_type).attr(conversion.new_name)
