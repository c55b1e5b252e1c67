"""The notes about what the provider deprecates. Its schema says what, and this adds the guide."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..findings import Finding, Kind, Location, Severity
from .provider_schema import TESTED_RELEASE

DEPRECATED = Kind(
    "deprecated",
    Severity.NOTE,
    "The provider still has these, and warns of them in every plan. A later release may drop them.",
    "Nothing is needed for this migration. The note links to the provider's guide.",
)

_REPOSITORY = "https://github.com/mongodb/terraform-provider-mongodbatlas"
_SEE = f": see {_REPOSITORY}/blob/v{TESTED_RELEASE[2]}/docs/"
_OPENING = f"provider {TESTED_RELEASE[2]} deprecates "
# The guide for each cause, by words in the names that it covers.
_GUIDES = {
    ("invitation", "atlas_user", "teams", "usernames"): "atlas-user-management",
    ("stream_instance", "instance_name"): "stream-instance-to-stream-workspace-migration-guide",
    ("push_based_log_export",): "push-based-log-export-to-log-integration-migration-guide",
    ("serverless", "shared_tier"): "serverless-shared-migration-guide",
    ("mongodbatlas_cluster",): "cluster-to-advanced-cluster-migration-guide",
}


def deprecation(subject: str, path: tuple[str, ...], where: Location) -> Finding:
    """Of a whole type, if the path is empty."""
    name = ".".join((subject, *path))
    guides = (guide for words, guide in _GUIDES.items() if any(word in name for word in words))
    folder = "data-sources" if subject.startswith("data.") else "resources"
    own_page = f"{folder}/{subject.partition('mongodbatlas_')[2]}"
    page = f"guides/{guide}" if (guide := next(guides, None)) else own_page
    return DEPRECATED.at(where, f"{_OPENING}{name}{_SEE}{page}.md")


def one_note_for_each_cause(findings: Iterable[Finding]) -> list[Finding]:
    """The notes that link to one page become one, at the first of their places."""
    others: list[Finding] = []
    by_page: dict[str, list[tuple[str, Finding]]] = {}
    for each in findings:
        if each.kind == DEPRECATED:
            name, _, page = each.message.removeprefix(_OPENING).partition(_SEE)
            by_page.setdefault(page, []).append((name, each))
        else:
            others.append(each)
    for page, uses in by_page.items():
        names = ", ".join(dict.fromkeys(name for name, _ in uses))
        count = f" (in {len(uses)} places)" if len(uses) > 1 else ""
        others.append(replace(uses[0][1], message=f"{_OPENING}{names}{count}{_SEE}{page}"))
    return others
