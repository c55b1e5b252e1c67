"""The findings about a cluster and its first plan."""

from ...findings import Kind, Severity

NEEDS_ROOT_MODULE = Kind(
    "needs-root-module",
    Severity.ERROR,
    "Provider 1.x cannot move a cluster to another type. It takes `removed` and `import`, which"
    " are safe only in a root module.",
    "Use --target 2, which works in any module. For a root module, pass --assume-root.",
)
UNSUPPORTED_VALUE = Kind(
    "unsupported-value",
    Severity.ERROR,
    "The resource is written in a form that the rules cannot convert.",
    "Write this part out as plain blocks or objects and run again, or convert it by hand.",
)
ZONE_ORDER = Kind(
    "zone-order",
    Severity.WARNING,
    "Zones are now matched to Atlas by position, and only Atlas knows their order. Applying the"
    " wrong order would rewrite shards.",
    "Run `tf-migrate plan --fix`, which puts the zones in Atlas's order.",
    risks_plan=True,
)
SHIFTED_ZONES = Kind(
    "shifted-zones",
    Severity.WARNING,
    "On provider 1.x, a shard keeps whatever the state has at its position for each block that it"
    " leaves out. Here that comes from another zone.",
    "Use --target 2, or write the same blocks in every zone, with node_count = 0 where needed.",
    risks_plan=True,
)
AUTO_SCALED = Kind(
    "auto-scaled-size",
    Severity.WARNING,
    "If Atlas has scaled this cluster, the plan sets it back to the configured size. On target 1,"
    " added shards get that size even under ignore_changes.",
    "Run `tf-migrate plan --fix`, or rewrite the original files with --pull-state.",
    risks_plan=True,
)
BACKUP_DRIFT = Kind(
    "backup-drift",
    Severity.NOTE,
    "The old resource did not notice backups that were turned on outside Terraform. The new one"
    " does, and would turn them off.",
    "`tf-migrate plan` shows whether Atlas differs.",
    risks_plan=True,
)
IGNORE_CHANGES_BOUND = Kind(
    "ignore-changes-bound",
    Severity.WARNING,
    "ignore_changes needs a path for each shard and region, and code that was not scanned sets"
    " their number. A larger cluster would lose its auto-scaled size.",
    "Run again with the callers among the paths, or with --pull-state, which extends the list.",
    risks_plan=True,
)
TOO_MANY_PATHS = Kind(
    "too-many-paths",
    Severity.ERROR,
    "ignore_changes needs a path for each shard and region, and this cluster has too many.",
    "Check the count. If it is right, list replication_specs itself in ignore_changes, and run"
    " again.",
)
IGNORE_CHANGES_MEANING = Kind(
    "ignore-changes-meaning",
    Severity.WARNING,
    "An entry of ignore_changes has no exact equivalent.",
    "Check that the list still protects what it should.",
    risks_plan=True,
)
EMPTY_TOPOLOGY = Kind(
    "empty-topology",
    Severity.WARNING,
    "With no replication_specs, the old resource kept whatever Atlas had. The new one needs some.",
    "Make sure that the collection lists the cluster's zones and regions.",
    risks_plan=True,
)
DROPPED_ARGUMENT = Kind(
    "dropped-argument",
    Severity.NOTE,
    "An argument with no equivalent was removed. Atlas keeps its value on the running cluster,"
    " but a new cluster would not get it.",
    "Nothing is needed for the migration. Take it into account before creating a cluster anew.",
)
NODES_KEPT = Kind(
    "zero-keeps-nodes",
    Severity.WARNING,
    "Provider 1.x needs a size even for 0 analytics nodes, so the block is left out at 0. If you"
    " later lower the count to 0, Atlas keeps the nodes.",
    "To remove them, apply once with the block present and node_count = 0, or use --target 2.",
)
SENSITIVE_MOVE = Kind(
    "sensitive-move",
    Severity.WARNING,
    "Terraform forgets which values are sensitive when a resource changes type, so the plan"
    " shows an update that changes no value.",
    "`tf-migrate verify` confirms that nothing else differs.",
)
OPENTOFU_VERSION = Kind(
    "opentofu-version",
    Severity.WARNING,
    "Older OpenTofu gives the provider a wrong address, and the plan fails with Unable to Move"
    " Resource State.",
    "Upgrade OpenTofu, or migrate to --target 1 and apply before you go on to target 2.",
)
NOT_IN_STATE = Kind(
    "not-in-state",
    Severity.WARNING,
    "The state holds no such cluster, so it settled nothing for it.",
    "Check that the state belongs to this root module and workspace.",
)
FIRST_PLAN = Kind(
    "first-plan",
    Severity.NOTE,
    "On provider 1.x the first plan shows an update that changes nothing in Atlas.",
    "`tf-migrate verify` confirms that nothing else differs.",
)
SIZE_FROM_STATE = Kind(
    "size-from-state",
    Severity.NOTE,
    "Atlas has scaled this cluster, so the size in the state was written into the configuration.",
    "Make sure that the state was refreshed just before.",
)
ASSUMED_TOPOLOGY = Kind(
    "assumed-topology",
    Severity.NOTE,
    "The old resource accepted any shards and nodes that it did not mention. The new one has to"
    " state them, so Atlas's defaults were written.",
    "Run `tf-migrate plan --fix`, which writes what Atlas has.",
    risks_plan=True,
)
ONLY_ATLAS_KNOWS = Kind(
    "only-atlas-knows",
    Severity.NOTE,
    "Nothing in the code suggests a difference, but the old resource could not see or keep some"
    " of what the new one enforces.",
    "`tf-migrate plan` shows whether Atlas differs.",
    risks_plan=True,
)
TOPOLOGY_FROM_STATE = Kind(
    "topology-from-state",
    Severity.NOTE,
    "The cluster was grown outside Terraform, so what the state holds was written into the"
    " configuration.",
    "Make sure that the state was refreshed just before.",
)
STATES_DISAGREE = Kind(
    "states-disagree",
    Severity.ERROR,
    "A cluster was grown outside Terraform. Other instances of this resource have another size, or"
    " their states were not given, so no one configuration is known to fit them all.",
    "Give the state of every environment, as --pull-state does. If they differ, set num_shards,"
    " replication_factor or replication_specs from a variable until each plan is empty, and run"
    " again.",
)
PAUSED = Kind(
    "paused-cluster",
    Severity.WARNING,
    "On provider 1.x, one spec per shard takes an update, and Atlas refuses to update a paused"
    " cluster.",
    "Use --target 2, which needs no update, or resume the cluster first.",
    risks_plan=True,
)
HIDDEN_SHARDS = Kind(
    "hidden-num-shards",
    Severity.WARNING,
    "replication_specs comes from a value that was not scanned. If that holds num_shards,"
    " provider 2.x drops it without a word, and plans to remove shards.",
    "Give the variable an object type, or scan its callers, and run again.",
    risks_plan=True,
)
