"""The findings about what reads a cluster."""

from ....findings import Kind, Severity

VALUE_CHANGES = Kind(
    "value-changes",
    Severity.WARNING,
    "This read now gives another value.",
    "Check whatever uses it, such as remote state readers and scripts.",
)
CONTAINER_CHANGES = Kind(
    "container-changes",
    Severity.WARNING,
    "This container_id may now be that of another region. A network peering that was not scanned"
    " and takes it would then be replaced.",
    "If the plan changes it, read the map under the key of the old container's region, as in"
    ' replication_specs[0].container_id["AWS:US_WEST_2"].',
    risks_plan=True,
)
UNCLEAR_READS = Kind(
    "unclear-reads",
    Severity.WARNING,
    "This read works on provider 1.x and 2.x, with different results, and nothing in its module"
    " proves which it was written for.",
    "If it was taken for 1.x code but had been migrated already, undo its edit. If it was left but"
    " is 1.x code, add [*] to keep a list, or group the shards by zone_name.",
    risks_plan=True,
)
TEST_VALUES = Kind(
    "test-values",
    Severity.WARNING,
    "Terraform cannot mock this for the rewritten configuration, so the test may now fail.",
    "Run `terraform test`. A value that cannot be mocked can come from a module, which"
    " override_module can stand in for.",
)
