"""What `verify` can find, besides what files under kinds/ declare. Any error makes it exit 1."""

from ..findings import Finding, Kind, Severity

MAKE_THE_EDIT = "Make each edit and plan again. `--fix` makes those that it says it can."
_CHOOSE = (
    "If the change is meant, apply it apart from any migration. Otherwise make the edit and plan"
    " again."
)

DESTROYS = Kind(
    "plan-destroys-cluster",
    Severity.ERROR,
    "The plan destroys a cluster, with its data.",
    "Do not apply this plan. Remove the cause and plan again.",
)
REPLACES = Kind(
    "plan-replaces-cluster",
    Severity.ERROR,
    "The plan destroys a cluster and creates an empty one in its place.",
    "Do not apply this plan. Remove the cause and plan again.",
)
CREATES = Kind(
    "plan-creates-cluster",
    Severity.ERROR,
    "The plan creates a cluster.",
    "Unless it is meant to be new, check that the plan was made against the right state, and that "
    "every existing cluster has its `moved` or `import` block.",
)
FORGETS = Kind(
    "plan-forgets-cluster",
    Severity.ERROR,
    "The plan drops a cluster from the state, and nothing takes it over.",
    "Add an `import` block for it to the root module, with the id `PROJECT_ID-CLUSTER_NAME`.",
)
MANAGES_TWICE = Kind(
    "plan-manages-cluster-twice",
    Severity.ERROR,
    "The plan imports a cluster that another resource keeps managing. Removing either of them"
    " later would destroy it.",
    "Replace the old resource with a `removed` block that has `lifecycle { destroy = false }`.",
)
INCOMPLETE = Kind(
    "plan-incomplete",
    Severity.ERROR,
    "The plan does not cover everything, so it cannot show that the migration is safe.",
    "Plan again without `-target`, `-exclude`, `-refresh=false`, `-refresh-only` or deferrals.",
)
NOT_UNDERSTOOD = Kind(
    "plan-not-understood",
    Severity.ERROR,
    "The plan holds something that is not known to be harmless.",
    "Read that part in `terraform show tfplan` before you decide to apply.",
)
SHARD_COUNT = Kind(
    "plan-changes-shards",
    Severity.ERROR,
    "The plan adds or removes shards.",
    _CHOOSE,
)
PAUSED = Kind(
    "plan-updates-paused-cluster",
    Severity.ERROR,
    "The plan updates a paused cluster, which Atlas refuses.",
    "Resume the cluster before the migration, and pause it again afterwards.",
)
CLUSTER_CHANGED = Kind(
    "plan-changes-cluster",
    Severity.ERROR,
    "The plan changes a setting of a cluster.",
    _CHOOSE,
)
OTHER_CHANGED = Kind(
    "plan-changes-other",
    Severity.ERROR,
    "The plan changes a resource that is not a cluster.",
    "If it reads a cluster, check that the value it reads is the same as before. If it is "
    "unrelated, apply it apart from the migration. `--accept ADDRESS` passes an expected change.",
)
OUTPUT_CHANGED = Kind(
    "plan-changes-output",
    Severity.ERROR,
    "The plan changes or removes an output, which other configurations may read.",
    "Restore the value. If whatever reads this state can take the new one, pass it with "
    "`--accept output.NAME`.",
)
OLD_TYPE = Kind(
    "plan-holds-old-type",
    Severity.WARNING,
    "A cluster is still a `mongodbatlas_cluster` after this plan.",
    "Run `tf-migrate rewrite` on the module that declares it, and plan again.",
)
NOT_ACCEPTED = Kind(
    "accept-unused",
    Severity.WARNING,
    "An address given to `--accept` passes nothing.",
    "Give `output.NAME`, a resource or a module as the plan spells it. No cluster can be accepted.",
)
NOT_ADOPTED = Kind(
    "adopt-unused",
    Severity.WARNING,
    "An address given to `--adopt` is not that of a cluster.",
    "Give the address of a cluster as the plan spells it.",
)
NO_CLUSTER = Kind(
    "plan-has-no-cluster",
    Severity.WARNING,
    "The plan holds no Atlas cluster.",
    "Check that it was made in the right folder and workspace.",
)
ACCEPTED = Kind(
    "accepted-change",
    Severity.NOTE,
    "A change to an output or another resource was passed by `--accept`.",
    "The apply makes this change.",
)
MOVE = Kind(
    "harmless-move",
    Severity.NOTE,
    "An object gets a new address in the state.",
    "A move changes only the state.",
)
IMPORT = Kind(
    "harmless-import",
    Severity.NOTE,
    "An existing object is imported as it is.",
    "An import changes only the state.",
)
FORGET = Kind(
    "harmless-forget",
    Severity.NOTE,
    "An address leaves the state, and its object is left running.",
    "Forgetting changes only the state.",
)
REGROUPING = Kind(
    "harmless-regrouping",
    Severity.NOTE,
    "Shards that `num_shards` grouped are now listed one by one, with the same hardware.",
    "Terraform shows an update, and Atlas finds nothing to change. There is no way back to "
    "`num_shards` after the apply.",
)
SENSITIVITY = Kind(
    "harmless-sensitivity",
    Severity.NOTE,
    "Only the marking of values as sensitive changes, or the type of an output.",
    "Terraform shows an update, and sends nothing to the provider.",
)
STATE_ONLY = Kind(
    "harmless-state-only",
    Severity.NOTE,
    "An import cannot restore an argument that lives only in the state.",
    "Terraform shows an update, and the apply only records the value.",
)
READ = Kind(
    "harmless-read",
    Severity.NOTE,
    "A data source is read, or an ephemeral resource is opened, during the apply.",
    "Reading changes nothing. Whatever depends on the result is judged by itself.",
)
NEW_OUTPUT = Kind(
    "harmless-output",
    Severity.NOTE,
    "An output is added.",
    "Nothing can depend on it yet.",
)

_GRAVEST = (DESTROYS, REPLACES, CREATES, FORGETS, MANAGES_TWICE, INCOMPLETE, NOT_UNDERSTOOD)


def gravity(finding: Finding) -> tuple[int, int]:
    """Sorts what must be read first to the top."""
    rank = _GRAVEST.index(finding.kind) if finding.kind in _GRAVEST else len(_GRAVEST)
    return list(Severity).index(finding.severity), rank
