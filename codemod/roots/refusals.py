"""Setups in which Terraform would change something by looking, or would plan only in part."""

import os
import shlex

from ..verify.findings import INCOMPLETE
from .dependencies import hosted_dependencies
from .failures import failure
from .findings import HOSTED_ROOT, STRAY_STATE
from .inherited_flags import inherited_flags
from .root import Root

# With any other, a plan may leave something out or add something, or be one of another state.
_HARMLESS_TO_A_PLAN = {
    *("var", "var-file", "input", "lock", "lock-timeout", "parallelism", "out"),
    *("no-color", "compact-warnings", "concise", "json", "detailed-exitcode", "deprecation"),
    *("consolidate-warnings", "consolidate-errors", "show-sensitive"),
}


def refuse_if_hosted(root: Root, way_forward: str) -> None:
    """There, `init` and `state pull` create a missing workspace, and `plan -out` leaves a run."""
    if root.backend.type == "remote":
        raise failure(root, HOSTED_ROOT, f"its state is on HCP Terraform: {way_forward}")


def refuse_hosted_dependency(root: Root) -> None:
    """Terragrunt runs `init` in a unit to read its outputs, whatever the command."""
    if root.is_unit and (hosted := next(hosted_dependencies(root.folder), None)):
        name, own = os.path.relpath(hosted), shlex.quote(root.path)
        message = (
            f"it reads {name}, whose state is on HCP Terraform: bring its own plan with"
            f" --from {own}=FILE, or its state with --state {own}=FILE"
        )
        raise failure(root, HOSTED_ROOT, message)


def refuse_stray_state(root: Root) -> None:
    """A first `init` takes a terraform.tfstate for one to move to the backend, and empties it."""
    state = root.folder / "terraform.tfstate"
    is_redirected = root.backend_config or "backend-config" in dict(inherited_flags("init"))
    is_own = root.backend.is_in_place and not is_redirected
    if is_own or not state.is_file() or not state.stat().st_size:
        return
    pointer = root.folder / root.data_folder / "terraform.tfstate"
    if root.has_own_data_folder or not pointer.is_file():
        raise failure(root, STRAY_STATE, "`init` could empty the terraform.tfstate in this folder")


def refuse_partial_plan(root: Root) -> None:
    for name, value in inherited_flags("plan"):
        is_default = (name, value) in {("refresh", ""), ("refresh", "true")}
        if name not in _HARMLESS_TO_A_PLAN and not is_default:
            raise failure(root, INCOMPLETE, f"TF_CLI_ARGS would give the plan `-{name}`: unset it")
