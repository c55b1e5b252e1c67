"""Calls of modules that live elsewhere, which a rewrite cannot change but must not outrun."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..findings import Finding, Kind, Severity
from ..terraform.config.declarations import Declarations
from ..terraform.config.module import COMPUTED_SOURCE, RemoteCall
from ..terraform.config.suppressions import Suppressions
from ..terraform.config.versions import provider_constraints
from ..terraform.readers.rewrite.draft import Draft
from .cluster.schema import ADVANCED, LEGACY
from .constraints import READS_RESULT
from .context import PROVIDER, Context
from .removals import Removals
from .states import routes_to

NEEDS_RELEASE = Kind(
    "module-needs-release",
    Severity.ERROR,
    "A remote module does not work with the target provider, or cannot be shown to. Its callers"
    " and their constraints were left as they are.",
    "Migrate and release the module, point the call at that release, and run again with"
    " --pull-state, which installs it. Or install it with `terraform get` (`terragrunt init` in a"
    " unit).",
)
NOT_INSTALLED = Kind(
    "module-not-installed",
    Severity.WARNING,
    "A remote module is not installed, so it is unknown whether it works with the target provider.",
    "Run `terraform init` (`terragrunt init` in a unit), and run again.",
    is_unseen_code=True,
)
COMPUTED_CALL = Kind(
    "module-source-computed",
    Severity.WARNING,
    "The source of a module is an expression, so it is unknown whether the module works with the"
    " target provider.",
    "Write the source out and run again, or migrate that module and its readers by hand.",
    is_unseen_code=True,
)
KEEPS_CLUSTER = Kind(
    "module-keeps-cluster",
    Severity.NOTE,
    "A remote module still uses mongodbatlas_cluster, which the target provider deprecates.",
    "Run `tf-migrate rewrite` in the module's own repository, and call its next release.",
)

_LISTED_SOURCES = 3
_UNKNOWN = "is not installed and may need the old provider: run `init` first"

_Verdict = tuple[Kind, str]  # The reason follows "which".


def check_remote_calls(
    context: Context, draft: Draft, has_work: bool, suppressions: Suppressions
) -> Iterator[Finding]:
    """A module that cannot be seen holds its callers back only if they, or its checkout, change."""
    calls: dict[tuple[str, _Verdict], list[RemoteCall]] = {}
    for call in _calls(context, suppressions):
        if call.installed:
            verdict = _of_installed(call, context, draft)
        elif any(declaration.module.source is call.checkout for declaration in draft.changed):
            verdict = NEEDS_RELEASE, "this run migrates in its checkout: call its next release"
        else:
            verdict = _of_unseen(call, context) if has_work else _of_unseen_alone(call, context)
        if verdict:
            calls.setdefault((call.source, verdict), []).append(call)
    unknown = []
    for (source, (kind, reason)), (call, *others) in calls.items():
        subject = f"module.{call.name}" if call.name else "this unit"
        subject += f" and {len(others)} more call" if others else " calls"
        finding = kind.at(call.location, f"{subject} {source}, which {reason}")
        if reason == _UNKNOWN:
            unknown.append(finding)
        else:
            yield finding
    if len(unknown) > _LISTED_SOURCES:
        first, more = unknown[0], f" ({len(unknown) - 1} more modules are not installed)"
        unknown = [replace(first, message=first.message + more)]
    yield from unknown


def _calls(context: Context, suppressions: Suppressions) -> Iterator[RemoteCall]:
    """Without those that a comment vouches for."""
    for module in (each for each in context.modules if not each.source.is_remote):
        for call in module.source.remote_calls:
            block = module.find("module", call.name)
            places = [call.location, *([block.location] if block else [])]
            if not any(map(suppressions.cover, places)):
                yield call


def _of_unseen(call: RemoteCall, context: Context) -> _Verdict:
    if call.source.startswith(COMPUTED_SOURCE):
        return COMPUTED_CALL, "was not followed, and may need the old provider"
    if call.names_provider:
        return NEEDS_RELEASE, "uses the provider and is not installed: run `init` first"
    # With nothing here that needs the provider, the requirement can only be for a remote module.
    return NOT_INSTALLED if context.once(_uses_provider) else NEEDS_RELEASE, _UNKNOWN


def _of_unseen_alone(call: RemoteCall, context: Context) -> _Verdict | None:
    """Where nothing else is left to do, all that needs the migration may be in that module."""
    if call.checkout or (not call.names_provider and context.once(_uses_provider)):
        return None
    if call.source.startswith(COMPUTED_SOURCE):
        return _of_unseen(call, context)
    return NOT_INSTALLED, _UNKNOWN


def _uses_provider(context: Context) -> bool:
    declared = (each for module in context.modules for each in module.all("resource", "data"))
    return any(each.type.startswith(PROVIDER) for each in declared)


def _of_installed(call: RemoteCall, context: Context, draft: Draft) -> _Verdict | None:
    if context.options.target == 1 and context.requires_2:
        return None
    modules, wanted = _installed_modules(call, context), READS_RESULT[context.options.target]
    for constraint in (each for m in modules for each in provider_constraints(m, PROVIDER)):
        if not constraint.admits.overlaps(wanted):
            return NEEDS_RELEASE, f'requires "{constraint.text}": it needs a new release'
    folders = {module.source.folder for module in modules}
    for fault in Removals(context, draft).in_modules(modules):
        if (where := fault.location).path.parent in folders:
            cause = f"{where.path.name}:{where.line}: {fault.message}"
            return NEEDS_RELEASE, f"needs a new release for the target provider ({cause})"
    old = [each for module in modules for each in module.all("resource") if each.type == LEGACY]
    for resource in old:
        if any(route.instances(ADVANCED, resource.name) for route in routes_to(resource.module)):
            return NEEDS_RELEASE, f"has {resource.address}, but the state has moved on from it"
    if old:
        return KEEPS_CLUSTER, f"keeps its {LEGACY} until a new release"
    return None


def _installed_modules(call: RemoteCall, context: Context) -> list[Declarations]:
    """The module, and all that it calls in turn."""
    found = [module for module in context.modules if module.source is call.installed]
    for module in found:
        found += (callee for callee in dict.fromkeys(module.called.values()) if callee not in found)
    return found
