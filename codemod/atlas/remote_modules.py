"""Calls of modules that live elsewhere, which a rewrite cannot change but must not outrun."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..findings import Finding, Kind, Severity
from ..terraform.config.declarations import Declarations
from ..terraform.config.module import RemoteCall
from ..terraform.config.suppressions import Suppressions
from ..terraform.config.versions import provider_constraints
from ..terraform.readers.draft import Draft
from .cluster.schema import LEGACY
from .context import PROVIDER, Context
from .rules.provider_version import READS_RESULT
from .rules.removals import Removals

NEEDS_RELEASE = Kind(
    "module-needs-release",
    Severity.ERROR,
    "A remote module does not work with the target provider, or cannot be shown to. Its callers"
    " and their constraints were left as they are.",
    "Migrate and release the module, point the call at that release, run `terraform init -upgrade`"
    " (`terragrunt init` in a unit), and run again.",
)
NOT_INSTALLED = Kind(
    "module-not-installed",
    Severity.WARNING,
    "A remote module is not installed, so it is unknown whether it works with the target provider.",
    "Run `terraform init` (`terragrunt init` in a unit), and run again.",
)
KEEPS_CLUSTER = Kind(
    "module-keeps-cluster",
    Severity.NOTE,
    "A remote module still uses mongodbatlas_cluster, which the target provider deprecates.",
    "Run `tf-migrate rewrite` in the module's own repository, and call its next release.",
)

_LISTED_SOURCES = 3


def check_remote_calls(
    context: Context, draft: Draft, has_work: bool, suppressions: Suppressions
) -> Iterator[Finding]:
    """A module that cannot be seen matters only if its callers, or its checkout, are changing."""
    migrated = {declaration.module.source for declaration in draft.changed}
    # With nothing here that needs the provider, the requirement can only be for a remote module.
    declared = (each for module in context.modules for each in module.all("resource", "data"))
    is_for_remote = not any(each.type.startswith(PROVIDER) for each in declared)
    unknown = []
    for call, *others in _calls_by_source(context, suppressions):
        subject = f"module.{call.name}" if call.name else "this unit"
        subject += f" and {len(others)} more call" if others else " calls"
        subject += f" {call.source}, which"
        if call.installed:
            yield from _check_installed(call, subject, context, draft)
        elif call.checkout in migrated:
            message = f"{subject} this run migrates in its checkout: call its next release"
            yield NEEDS_RELEASE.at(call.location, message)
        elif has_work and call.names_provider:
            message = f"{subject} uses the provider and is not installed: run `init` first"
            yield NEEDS_RELEASE.at(call.location, message)
        elif has_work:
            kind = NEEDS_RELEASE if is_for_remote else NOT_INSTALLED
            message = f"{subject} is not installed and may need the old provider: run `init` first"
            unknown.append(kind.at(call.location, message))
    if len(unknown) > _LISTED_SOURCES:
        first, more = unknown[0], f" ({len(unknown) - 1} more modules are not installed)"
        unknown = [replace(first, message=first.message + more)]
    yield from unknown


def _calls_by_source(context: Context, suppressions: Suppressions) -> Iterable[list[RemoteCall]]:
    """Without those that a comment vouches for."""
    found: dict[tuple[str, bool], list[RemoteCall]] = {}
    for module in (each for each in context.modules if not each.source.is_remote):
        for call in module.source.remote_calls:
            block = module.find("module", call.name)
            places = [call.location, *([block.location] if block else [])]
            if not any(map(suppressions.cover, places)):
                found.setdefault((call.source, not call.installed), []).append(call)
    return found.values()


def _check_installed(
    call: RemoteCall, subject: str, context: Context, draft: Draft
) -> Iterator[Finding]:
    modules, wanted = _installed_modules(call, context), READS_RESULT[context.options.target]
    if context.options.target == 1 and context.requires_2:
        return
    constraints = (each for module in modules for each in provider_constraints(module, PROVIDER))
    reasons = [
        f'requires "{each.text}"' for each in constraints if not each.admits.overlaps(wanted)
    ]
    for fault in () if reasons else Removals(context, draft).in_modules(modules):
        if any(fault.location.path.parent == module.source.folder for module in modules):
            where = f"{fault.location.path.name}:{fault.location.line}"
            reasons.append(f"the target provider does not read ({where}: {fault.message})")
    if reasons:
        yield NEEDS_RELEASE.at(call.location, f"{subject} {reasons[0]}: it needs a new release")
    elif any(each.type == LEGACY for module in modules for each in module.all("resource")):
        yield KEEPS_CLUSTER.at(call.location, f"{subject} keeps its {LEGACY} until a new release")


def _installed_modules(call: RemoteCall, context: Context) -> list[Declarations]:
    """The module, and all that it calls in turn."""
    found = [module for module in context.modules if module.source is call.installed]
    for module in found:
        found += (callee for callee in dict.fromkeys(module.called.values()) if callee not in found)
    return found
