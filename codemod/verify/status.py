"""What the findings on a plan come to, in one word and one sentence."""

from collections.abc import Sequence
from enum import StrEnum

from ..findings import Finding, Severity
from . import findings as kinds


class Status(StrEnum):
    SAFE = "safe"
    OLD_TYPE = "old-type"
    NO_CLUSTER = "no-cluster"
    OTHER_CHANGES = "other-changes"
    CHANGES_CLUSTER = "changes-cluster"
    DESTROYS = "destroys-cluster"
    UNVERIFIED = "unverified"

    @classmethod
    def of(cls, findings: Sequence[Finding]) -> "Status":
        found = {finding.kind for finding in findings}
        errors = {kind for kind in found if kind.severity is Severity.ERROR}
        if errors & {kinds.DESTROYS, kinds.REPLACES}:
            return cls.DESTROYS
        if any(kind.fatal for kind in errors):
            return cls.UNVERIFIED
        if errors:
            is_other = errors <= {kinds.OTHER_CHANGED, kinds.OUTPUT_CHANGED}
            return cls.OTHER_CHANGES if is_other else cls.CHANGES_CLUSTER
        if kinds.NO_CLUSTER in found:
            return cls.NO_CLUSTER
        return cls.OLD_TYPE if kinds.OLD_TYPE in found else cls.SAFE

    @property
    def is_safe(self) -> bool:
        return self in (Status.SAFE, Status.OLD_TYPE, Status.NO_CLUSTER)

    @property
    def sentence(self) -> str:
        return _SENTENCES[self]


ORDINARY_CHANGE = "This plan makes an ordinary change to a cluster. Apply it if you mean to."
_SENTENCES = {
    Status.SAFE: "Safe to apply: the plan changes no cluster and no other resource.",
    Status.OLD_TYPE: "The plan changes no cluster, but it does not finish the migration: "
    "a mongodbatlas_cluster is left.",
    Status.NO_CLUSTER: "The plan changes nothing, but it holds no cluster, so it shows nothing "
    "about one.",
    Status.OTHER_CHANGES: "No cluster changes, but the plan holds more than the migration. "
    "Read it first.",
    Status.CHANGES_CLUSTER: "Do not apply: this plan is not known to leave every cluster as it is.",
    Status.DESTROYS: "DO NOT APPLY: THIS PLAN DESTROYS A CLUSTER AND ITS DATA.",
    Status.UNVERIFIED: "The plan is not verified.",
}
