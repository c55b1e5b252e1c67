"""The names of the rules and findings, for `explain`, `--select` and `--ignore`."""

from typing import NamedTuple


class Rule(NamedTuple):
    name: str
    summary: str
    description: str


CLUSTER = Rule(
    "advanced-cluster",
    "Turn mongodbatlas_cluster into mongodbatlas_advanced_cluster.",
    "Moves each argument to its new place, sorts regions as Atlas does, and rewrites every reader"
    " and ignore_changes. Target 2 adds a `moved` block, and target 1 `removed` and `import`.",
)
DATA_SOURCES = Rule(
    "cluster-data-sources",
    "Turn the cluster data sources into the advanced ones.",
    "Retypes mongodbatlas_cluster and mongodbatlas_clusters, and rewrites their readers.",
)
SHARDS = Rule(
    "num-shards",
    "Replace num_shards = N with one replication spec per shard.",
    "Writes range(N), or N copies under --shards repeat. Readers and ignore_changes follow each"
    " zone to its new positions.",
)
ATTRIBUTES = Rule(
    "attribute-syntax",
    "Turn the blocks of an advanced cluster into the attributes of provider 2.x.",
    "Blocks become objects and lists, dynamic blocks become `for` expressions, and tags and labels"
    " become maps. Readers of the resource and of its data sources follow. Target 2 only.",
)
BACKUP_SCHEDULE = Rule(
    "backup-schedule",
    "Name backup copy zones by zone_id.",
    "Removes use_zone_id_for_copy_settings, and turns reads of replication_spec_id into zone_id."
    " Target 2 only.",
)
GLOBAL_CLUSTER = Rule(
    "global-cluster-config",
    "Read custom_zone_mapping_zone_id instead of custom_zone_mapping.",
    "The new attribute holds zone ids where the old one held spec ids. Target 2 only.",
)
MAINTENANCE_WINDOW = Rule(
    "maintenance-window",
    "Remove start_asap = false.",
    "The argument is read-only in provider 2.x. Target 2 only.",
)
ACCESS_LIST = Rule(
    "access-list-timeouts",
    "Turn the timeouts block of an IP access list into an attribute.",
    "Both targets take timeouts = { ... } on mongodbatlas_project_ip_access_list.",
)
TEAMS = Rule(
    "teams",
    "Rename the mongodbatlas_teams data source to mongodbatlas_team.",
    "It is the same data source under its new name. References follow. Target 2 only.",
)
REMOVALS = Rule(
    "removals",
    "Report what the target provider no longer has.",
    "Names each removed resource, data source, argument and attribute, with its remedy.",
)
PROVIDER_VERSION = Rule(
    "provider-version",
    "Make provider constraints admit only versions that read the result.",
    "Adds no constraint where there is none, and never edits a lock file or required_version.",
)

RULES = (
    CLUSTER,
    DATA_SOURCES,
    SHARDS,
    ATTRIBUTES,
    BACKUP_SCHEDULE,
    GLOBAL_CLUSTER,
    MAINTENANCE_WINDOW,
    ACCESS_LIST,
    TEAMS,
    REMOVALS,
    PROVIDER_VERSION,
)
