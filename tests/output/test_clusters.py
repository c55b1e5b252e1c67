import re

import pytest

from tf_migrate import Options, rewrite

from ..samples import CLUSTER, SHARDED, adding


@pytest.fixture
def migrate(tree):
    """The new text with single spaces, and the names of the findings."""

    def run(text, target=2, **defaults):
        variables = "".join(f'variable "{n}" {{ default = {v} }}\n' for n, v in defaults.items())
        tree.write({"main.tf": text, "variables.tf": variables})
        result = rewrite(".", options=Options(target=target, assume_root=True))
        after = "".join(file.after for file in result.files)
        return re.sub(r"\s+", " ", after), [finding.name for finding in result.findings]

    return run


def with_region(*lines, cluster=CLUSTER):
    region = ['region_name = "US_EAST_1"', "priority = 7", "electable_nodes = 3", *lines]
    return adding(
        cluster, "replication_specs {", "num_shards = 1", "regions_config {", *region, "}", "}"
    )


def test_lists_of_one_are_compact(migrate):
    text, _ = migrate(SHARDED)
    assert "replication_specs = [for shard in range(2) : { region_configs = [{ provider" in text


def test_counts_that_vary_are_written_even_when_zero(migrate):
    counts = "read_only_nodes = var.readers", "analytics_nodes = var.analysts"
    text, findings = migrate(with_region(*counts) + 'provider "x" {}\n', readers="null", analysts=1)
    assert re.search(r'read_only_specs = \{ instance_size = "M10" node_count = coalesce', text)
    assert 'analytics_specs = { instance_size = var.analysts > 0 ? "M10" : null node_count' in text
    assert "zero-keeps-nodes" not in findings


def test_only_analytics_blocks_are_left_out_at_zero(migrate):
    counts = "read_only_nodes = var.nodes", "analytics_nodes = var.nodes"
    text, findings = migrate(with_region(*counts), target=1, nodes=1)
    assert re.findall(r'dynamic "(\w+)"', text) == ["analytics_specs"]
    assert findings.count("zero-keeps-nodes") == 1


def test_a_null_count_of_an_advanced_cluster_still_means_none(migrate):
    spec = (
        'read_only_specs {\ninstance_size = "M30"\nnode_count = var.readers\n}\nelectable_specs {'
    )
    text, _ = migrate(SHARDED.replace("electable_specs {", spec), readers="null")
    assert "node_count = coalesce(var.readers, 0)" in text


def test_the_authors_test_for_a_tenant_is_used(migrate):
    cluster = CLUSTER.replace('"AWS"', 'var.free ? "TENANT" : var.cloud').replace(
        '"M10"', "var.size"
    )
    cluster = adding(cluster, "backing_provider_name = var.free ? var.cloud : null")
    text, _ = migrate(cluster, free="true", cloud='"AWS"', size='"M0"')
    assert "backing_provider_name = var.free ? var.cloud : null" in text
    assert "node_count = var.free ? null : 3" in text


def test_a_long_test_is_named_once(migrate):
    provider = 'var.cloud_provider == "" ? "TENANT" : var.cloud_provider'
    cluster = CLUSTER.replace('"AWS"', provider).replace('"M10"', "var.size")
    cluster = adding(cluster, 'backing_provider_name = "AWS"', "disk_size_gb = 20")
    text, _ = migrate(cluster, cloud_provider='""', size='"M0"')
    test = 'var.cloud_provider != "" && var.cloud_provider != "TENANT"'
    assert text.startswith(f"locals {{ cluster_is_dedicated = {test} }}")
    assert text.count("local.cluster_is_dedicated ?") == 3


def test_a_region_without_a_count_keeps_its_size(migrate):
    cluster = CLUSTER.replace('"AWS"', "var.cloud").replace('"M10"', "var.size")
    cluster = with_region(cluster=adding(cluster, 'backing_provider_name = "AWS"'))
    text, _ = migrate(cluster.replace("electable_nodes = 3", ""), cloud='"TENANT"', size='"M0"')
    assert "electable_specs = { instance_size = var.size" in text


ZONES = """dynamic "replication_specs" {
  for_each = var.zones
  content {
    num_shards = replication_specs.value.shards
    dynamic "regions_config" {
      for_each = replication_specs.value.regions
      content {
        region_name     = regions_config.value
        priority        = 7 - regions_config.key
        electable_nodes = 1
      }
    }
  }
}"""


@pytest.mark.parametrize("target", [1, 2])
def test_hardware_is_written_once_beside_a_fallback(migrate, target):
    text, _ = migrate(adding(CLUSTER, ZONES), target, zones="[]")
    assert text.startswith("locals { cluster_zones = coalescelist(")
    assert text.count('"M10"') == 1


REGIONS = """replication_specs {
  num_shards = 1
  dynamic "regions_config" {
    for_each = var.regions
    content {
      region_name     = regions_config.value.name
      priority        = regions_config.value.priority
      electable_nodes = 3
    }
  }
}"""


@pytest.mark.parametrize(("count", "is_named"), [("", True), ("count = 0", False)])
def test_a_sort_says_why(migrate, count, is_named):
    regions = '[{ name = "US_EAST_1", priority = 7 }]'
    text, _ = migrate(adding(CLUSTER, count, REGIONS), regions=regions)
    assert text.count("# Atlas lists regions by priority, highest first.") == 1
    assert ("for region in local.cluster_regions :" in text) == is_named


LONG_SWITCH = 'var.on && var.stage != "preview" && var.stage != "sandbox"'
SWITCHES = """
variable "secret" { sensitive = true }
variable "flag" { type = bool }
locals {
  is_live  = var.stage == "live"
  is_fixed = true
}
"""


@pytest.mark.parametrize(
    ("count", "start"),
    [
        ("var.on ? 1 : 0", "cluster_zones = var.on ? coalescelist("),
        ("local.is_live ? 0 : 1", "cluster_zones = local.is_live ? null : coalescelist("),
        (
            f"{LONG_SWITCH} ? 1 : 0",
            f"cluster_is_enabled = {LONG_SWITCH} cluster_zones = local.cluster_is_enabled ? ",
        ),
    ],
)
def test_a_local_is_switched_off_with_its_cluster(migrate, count, start):
    cluster = adding(CLUSTER, f"count = {count}", ZONES) + SWITCHES
    text, _ = migrate(cluster, zones="[]", on="true", stage='"live"')
    assert text.startswith(f"locals {{ {start}")


@pytest.mark.parametrize(
    "count",
    [
        "var.on ? var.stage : 0",
        'var.secret != "" ? 1 : 0',
        # `terraform validate` would know these, and might find the local null.
        "local.is_fixed ? 1 : 0",
        "false && var.on ? 1 : 0",
        'var.flag == "true" ? 1 : 0',
        'terraform.workspace == "live" && var.on ? 1 : 0',
    ],
)
def test_any_other_count_keeps_the_value_in_place(migrate, count):
    cluster = adding(CLUSTER, f"count = {count}", ZONES) + SWITCHES
    text, _ = migrate(cluster, zones="[]", on="true", stage=1)
    assert "for zone in coalescelist(" in text


def test_a_count_in_an_override_file_guards_no_local(migrate, tree):
    override = 'resource "mongodbatlas_cluster" "main" {\n  count = var.on ? 1 : 0\n}\n'
    tree.write({"override.tf": override})
    text, _ = migrate(adding(CLUSTER, ZONES), zones="[]", on="true")
    assert "for zone in coalescelist(" in text


@pytest.mark.parametrize("target", [1, 2])
def test_the_root_region_is_the_fallback_of_listed_ones(migrate, target):
    text, _ = migrate(adding(CLUSTER, REGIONS), target, regions="[]")
    assert text.startswith("locals { cluster_listed_regions = coalescelist(")
    assert "length(" not in text


def test_a_cluster_never_reads_a_local_named_after_another(migrate):
    first = adding(CLUSTER, ZONES)
    text, _ = migrate(first + first.replace('"main"', '"spare"'), zones="[]")
    assert re.findall(r"in local\.(\w+)", text) == ["cluster_zones", "spare_zones"]


@pytest.mark.parametrize(
    ("for_each", "written"),
    [
        ("var.x == null ? {} : { on = true }", "var.x != null ? { enabled = true } : null"),
        ("var.x ? toset([true]) : toset([])", "var.x ? { enabled = true } : null"),
        ("[var.x]", "{ enabled = var.x }"),
        ("var.x", "one([for connector in var.x : { enabled = connector }])"),
    ],
)
def test_an_optional_block_needs_no_loop(migrate, for_each, written):
    content = "content {\nenabled = bi_connector_config.value\n}"
    block = f'dynamic "bi_connector_config" {{\nfor_each = {for_each}\n{content}\n}}'
    assert f"bi_connector_config = {written}" in migrate(adding(SHARDED, block), x="null")[0]


@pytest.mark.parametrize(
    ("for_each", "written"),
    [
        ("var.tags", "length(var.tags) == 0 ? null : var.tags"),
        ('merge(var.tags, { a = "b" })', 'merge(var.tags, { a = "b" })'),
        ("merge(var.tags, var.tags)", "length(local.events_tags) == 0 ? null : local.events_tags"),
    ],
)
def test_tags_are_null_only_if_they_can_be_empty(migrate, for_each, written):
    content = "content {\nkey = tags.key\nvalue = tags.value\n}"
    block = f'dynamic "tags" {{\nfor_each = {for_each}\n{content}\n}}'
    assert f" tags = {written} }}" in migrate(adding(SHARDED, block), tags="{ a = 1 }")[0]


def test_the_comment_of_a_removed_argument_says_what_it_was_about(migrate):
    cluster = adding(CLUSTER, "provider_encrypt_ebs_volume = true # for the audit")
    text, _ = migrate(with_region("read_only_nodes = 0 # none yet", cluster=cluster))
    assert "# for the audit # Removed: provider_encrypt_ebs_volume = true" in text
    assert "# none yet # Removed: read_only_nodes = 0" in text


def test_a_cluster_without_a_region_is_told_what_to_add(migrate):
    text, findings = migrate(re.sub(r".*provider_region_name.*\n", "", CLUSTER))
    assert (text, "no-region" in findings) == ("", True)


def test_an_option_that_cannot_be_unset_again_says_so(migrate):
    options = "advanced_configuration {\ndefault_max_time_ms = var.limit\n}"
    text, findings = migrate(adding(SHARDED, options), limit=0)
    assert "default_max_time_ms = var.limit == 0 ? null : var.limit" in text
    assert "unset-keeps-value" in findings


def test_a_guard_does_not_evaluate_what_the_authors_test_protects(migrate):
    version = "mongo_db_major_version = can(var.settings.version) ? var.settings.version : null"
    text, _ = migrate(adding(SHARDED, version), settings="{ version = 7 }")
    assert "var.settings.version != null &&" not in text
    assert 'format("%.1f", can(' in text


def test_a_flag_does_not_repeat_the_test_around_it(migrate):
    cluster = CLUSTER.replace('"AWS"', 'var.free ? "TENANT" : "AWS"').replace('"M10"', "var.size")
    arguments = 'backing_provider_name = "AWS"', "auto_scaling_disk_gb_enabled = !var.free"
    text, _ = migrate(adding(cluster, *arguments), free="true", size='"M0"')
    assert "auto_scaling = var.free ? null : { disk_gb_enabled = true }" in text
