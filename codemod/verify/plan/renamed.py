"""Objects of a renamed type, which cannot be moved, and so must be imported."""

from ...terraform.dumps.plan import ResourceChange, Transition


def missing_import(change: Transition) -> str | None:
    """Why such an object is created or destroyed, if this is one."""
    if not isinstance(change, ResourceChange) or change.actions not in (("create",), ("delete",)):
        return None
    from ...atlas.catalogue import successors  # It loads every rule.

    if change.type in successors() and change.actions == ("delete",):
        return (
            "Its type was renamed, so it must leave the state and stay in Atlas: run "
            "`terraform state rm` for it, and import it under the new type."
        )
    if change.type in successors().values() and change.actions == ("create",):
        return (
            "If it was renamed from an older type, it exists already and needs an `import` block."
        )
    return None
