"""The findings of the Atlas rules. docs/rules.md says more about each."""

from ..findings import Kind, Severity

_ERROR, _WARNING, _NOTE = Severity.ERROR, Severity.WARNING, Severity.NOTE

HELD_BACK = Kind(
    "held-back",
    _ERROR,
    "Nothing in this module, or in those joined to it, was changed: no provider version would"
    " read them half migrated.",
    "Resolve what is named here, and run again.",
)
NEEDS_ROOT_MODULE = Kind(
    "needs-root-module",
    _ERROR,
    "Provider 1.x cannot move a cluster to another type. It takes `removed` and `import`, which"
    " are safe only in a root module.",
    "Use --target 2, which works in any module. For a root module, pass --assume-root.",
)
ALREADY_ON_2 = Kind(
    "already-on-2",
    _ERROR,
    "The module requires provider 2.x, which does not read what target 1 writes.",
    "Use --target 2.",
)
UNSUPPORTED_VALUE = Kind(
    "unsupported-value",
    _ERROR,
    "The resource is written in a form that the rules cannot convert.",
    "Write this part out as plain blocks or objects and run again, or convert it by hand.",
)
TERRAFORM_VERSION = Kind(
    "terraform-version",
    _ERROR,
    "required_version rules out every Terraform that can hand a cluster to its new type.",
    "Upgrade Terraform and widen required_version: 1.8 or later for `moved`, 1.7 for `removed`"
    " and `import`.",
)
REMOVED_TYPE = Kind(
    "removed-type",
    _ERROR,
    "The target provider no longer has this resource or data source.",
    "Replace it as the message says. A resource must leave the state on a provider that still"
    " has its type.",
)
REMOVED_ARGUMENT = Kind(
    "removed-argument",
    _ERROR,
    "The target provider no longer has this argument or attribute, or now requires it.",
    "Edit it by hand as the message says.",
)
ZONE_ORDER = Kind(
    "zone-order",
    _WARNING,
    "Zones are now matched to Atlas by position, and only Atlas knows their order. Applying the"
    " wrong order would rewrite shards.",
    "Run `tf-migrate verify --fix` on the plan, which puts the zones in Atlas's order.",
    risks_plan=True,
)
SHIFTED_ZONES = Kind(
    "shifted-zones",
    _WARNING,
    "On provider 1.x, a shard keeps whatever the state has at its position for each block that it"
    " leaves out. Here that comes from another zone.",
    "Use --target 2, or write the same blocks in every zone, with node_count = 0 where needed.",
    risks_plan=True,
)
AUTO_SCALED = Kind(
    "auto-scaled-size",
    _WARNING,
    "If Atlas has scaled this cluster, the plan sets it back to the configured size.",
    "Run `tf-migrate verify --fix` on the plan, or rewrite the original files with --state.",
    risks_plan=True,
)
BACKUP_DRIFT = Kind(
    "backup-drift",
    _WARNING,
    "The old resource did not notice backups that were turned on outside Terraform. The new one"
    " does, and would turn them off.",
    "Check in Atlas that cloud backups are as configured.",
    risks_plan=True,
)
IGNORE_CHANGES_BOUND = Kind(
    "ignore-changes-bound",
    _WARNING,
    "ignore_changes needs one path for each shard and region, and their number is not fixed.",
    "Add paths if a cluster exceeds the bound, or rewrite the original files with --state.",
    risks_plan=True,
)
IGNORE_CHANGES_MEANING = Kind(
    "ignore-changes-meaning",
    _WARNING,
    "An entry of ignore_changes has no exact equivalent.",
    "Check that the list still protects what it should.",
    risks_plan=True,
)
EMPTY_TOPOLOGY = Kind(
    "empty-topology",
    _WARNING,
    "With no replication_specs, the old resource kept whatever Atlas had. The new one needs some.",
    "Make sure that the collection lists the cluster's zones and regions.",
    risks_plan=True,
)
NOW_APPLIED = Kind(
    "now-applied",
    _WARNING,
    "The provider used to let Atlas keep this setting, and now sets it as configured.",
    "Set it to the value that Atlas has, or remove it.",
    risks_plan=True,
)
SHARED_TIER = Kind(
    "retired-tier",
    _WARNING,
    "Atlas has turned M2 and M5 clusters into Flex clusters.",
    'If the plan shows a change, set provider_name = "FLEX" and remove electable_specs.',
    risks_plan=True,
)
DROPPED_ARGUMENT = Kind(
    "dropped-argument",
    _WARNING,
    "An argument with no equivalent was removed. Atlas keeps its value on the running cluster,"
    " but a new cluster would not get it.",
    "Nothing is needed for the migration. Take it into account before creating a cluster anew.",
)
VALUE_CHANGES = Kind(
    "value-changes",
    _WARNING,
    "This read now gives another value.",
    "Check whatever uses it, such as remote state readers and scripts.",
)
NODES_KEPT = Kind(
    "zero-keeps-nodes",
    _WARNING,
    "The spec is left out when its node count is 0. If you later lower the count to 0, Atlas"
    " keeps the nodes.",
    "To remove such nodes, apply once with the spec present and node_count = 0.",
)
SENSITIVE_MOVE = Kind(
    "sensitive-move",
    _WARNING,
    "Terraform forgets which values are sensitive when a resource changes type, so the plan"
    " shows an update that changes no value.",
    "`tf-migrate verify` confirms that nothing else differs.",
)
UNCLEAR_READS = Kind(
    "unclear-reads",
    _WARNING,
    "Nothing shows whether the readers of this data source were written for provider 1.x or 2.x,"
    " so they were left as they are.",
    "If it is 1.x, give the module a provider constraint that says so, and run again.",
)
NO_CONSTRAINT = Kind(
    "no-provider-constraint",
    _WARNING,
    "The module does not say which provider versions read it.",
    "Add a version to required_providers, and run `terraform init -upgrade`.",
)
CONSTRAINT_KEPT = Kind(
    "constraint-kept",
    _WARNING,
    "A provider constraint admits versions that do not read the result, and was left as it is.",
    "Change it as the message says, and run `terraform init -upgrade`.",
)
UPGRADE_IN_STEPS = Kind(
    "upgrade-in-steps",
    _WARNING,
    "This is a long jump between provider versions. 2.x cannot read the state of an advanced"
    " cluster from before 1.8, and 1.16 to 1.20 made breaking changes of their own.",
    "First apply the old configuration on provider 1.41 until its plan is empty.",
)
OPENTOFU_VERSION = Kind(
    "opentofu-version",
    _WARNING,
    "Older OpenTofu gives the provider a wrong address, and the plan fails with Unable to Move"
    " Resource State.",
    "Upgrade OpenTofu, or migrate to --target 1 and apply before you go on to target 2.",
)
PROVIDER_ADDRESS = Kind(
    "provider-address",
    _WARNING,
    "The provider has moved to mongodb/mongodbatlas, and the state still names the old address.",
    "Run `terraform state replace-provider` with the old address and the new one.",
)
TEST_VALUES = Kind(
    "test-values",
    _WARNING,
    "A test gives a value to an attribute that has moved.",
    "Write the value in the shape of mongodbatlas_advanced_cluster.",
)
NOT_IN_STATE = Kind(
    "not-in-state",
    _WARNING,
    "The state holds no such cluster, so it settled nothing for it.",
    "Check that the state belongs to this root module and workspace.",
)
ERROR_HIDDEN = Kind(
    "error-hidden",
    _WARNING,
    "A comment hides the error that keeps this resource as it is.",
    "Resolve that error, or move the comment above the resource to leave it for good.",
)
NAME_TAKEN = Kind(
    "name-taken",
    _NOTE,
    "The name was in use for the new type, so another was chosen.",
    "Rename it if you like, together with its `moved` or `import` block, before the first apply.",
)
FIRST_PLAN = Kind(
    "first-plan",
    _NOTE,
    "On provider 1.x the first plan shows an update that changes nothing in Atlas.",
    "`tf-migrate verify` confirms that nothing else differs.",
)
SIZE_FROM_STATE = Kind(
    "size-from-state",
    _NOTE,
    "Atlas has scaled this cluster, so the size in the state was written into the configuration.",
    "Make sure that the state was refreshed just before.",
)

KINDS = tuple(value for value in list(globals().values()) if isinstance(value, Kind))
