"""What converts, but needs a person's attention."""

import pytest

from ..samples import CLUSTER, SHARDED, adding, output

MAIN = "mongodbatlas_cluster.main"
SECRET = 'variable "secret" {\n  sensitive = true\n}\n'
SCALING = adding(CLUSTER, "auto_scaling_compute_enabled = true")
IGNORING = "lifecycle { ignore_changes = [%s] }"
SPEC = ' { instance_size = "M30" }\nelectable_specs {'


@pytest.mark.parametrize(
    "text, name, line",
    [
        (SCALING, "auto-scaled-size", 6),
        (adding(CLUSTER, "cloud_backup = false"), "backup-drift", 7),
        (adding(CLUSTER, "backup_enabled = true"), "dropped-argument", 7),
        (adding(CLUSTER, IGNORING % "num_shards"), "ignore-changes-meaning", 7),
        (CLUSTER.replace("M10", "M5").replace("AWS", "TENANT"), "retired-tier", 6),
        (CLUSTER.replace('"ledger"', "var.secret") + SECRET, "sensitive-move", 1),
        (CLUSTER + output(MAIN), "incomplete-rebuild", 9),
    ],
)
def test_it_is_converted_with_a_warning_on_the_line(migrate, text, name, line):
    changed, findings = migrate(text)
    assert (list(changed), findings) == (["main.tf"], [(name, "main.tf", line)])


@pytest.mark.parametrize(
    "text",
    [
        adding(SCALING, IGNORING % "provider_instance_size_name"),
        adding(CLUSTER, "cloud_backup = true", "backup_enabled = false"),
        adding(CLUSTER, "cloud_backup = false # tf-migrate-ignore: checked in Atlas"),
        CLUSTER + output(f"{MAIN}.connection_strings[0].standard"),
    ],
)
def test_near_misses_get_no_warning(migrate, text):
    changed, findings = migrate(text)
    assert (list(changed), findings) == (["main.tf"], [])


def test_opentofu_users_are_told_which_release_can_move(migrate):
    changed, findings = migrate({"main.tofu": CLUSTER})
    assert "moved {" in changed["main.tofu"] and findings == [("opentofu-version", "main.tofu", 1)]


@pytest.mark.parametrize("block, is_at_risk", [("read_only_specs", True), (None, False)])
def test_target_1_shards_may_inherit_from_the_zone_that_they_displace(migrate, block, is_at_risk):
    zone = SHARDED[SHARDED.index("  replication_specs") : -2]
    later = zone.replace("num_shards = 2", 'zone_name = "B"')
    if block:
        later = later.replace("electable_specs {", block + SPEC)
    result = migrate(adding(SHARDED, later).replace("SHARDED", "GEOSHARDED"), target=1)
    assert (("shifted-zones", "main.tf", 6) in result.findings) == is_at_risk


@pytest.mark.parametrize("target, is_warned", [(1, True), (2, False)])
def test_a_paused_cluster_cannot_be_regrouped_on_target_1(migrate, target, is_warned):
    findings = migrate(adding(SHARDED, "paused = true"), target=target).findings
    assert (("paused-cluster", "main.tf", 18) in findings) == is_warned


def test_a_disabled_cluster_is_not_imported(migrate):
    text = adding(CLUSTER, "lifecycle { enabled = var.on }")
    after = migrate(text, target=1, assume_root=True).changed["main.tf"]
    assert "for_each = var.on ? { enabled = true } : {}" in after


def test_a_disk_that_may_have_grown_is_a_note_unless_the_size_is_at_risk_too(migrate):
    disk = ("auto_scaling_disk_gb_enabled = true", "disk_size_gb = 20")
    assert migrate(adding(CLUSTER, *disk)).names() == ["only-atlas-knows"]
    assert migrate(adding(SCALING, *disk)).names() == ["auto-scaled-size"]


def test_a_retired_tier_in_several_specs_is_one_warning(migrate):
    text = SHARDED.replace("electable_specs {", "analytics_specs" + SPEC).replace("M30", "M2")
    assert migrate(text.replace('"AWS"', '"TENANT"')).names() == ["retired-tier"]


def test_a_dedicated_cluster_that_shares_a_size_variable_has_no_retired_tier(migrate):
    text = CLUSTER.replace('"M10"', "var.size") + 'variable "size" { default = "M2" }\n'
    assert "retired-tier" not in migrate(text).names()


def test_one_changed_value_on_a_line_is_one_warning(migrate):
    text = SHARDED + output("mongodbatlas_advanced_cluster.events.replication_specs")
    # For the id of each spec, and for the blocks that are left out.
    assert migrate(text).names() == ["value-changes"] * 2


@pytest.mark.parametrize(
    ("read", "is_warned"),
    [
        ("length(REGION.read_only_specs) > 0", True),
        ("REGION.analytics_specs[*].instance_size", True),
        ("one(REGION.auto_scaling)", True),
        ("try(REGION.analytics_specs[0].instance_size, null)", True),
        ("try(REGION.electable_specs[0].instance_size, null)", False),
        ("length(REGION.electable_specs)", False),
    ],
)
def test_a_read_that_minds_a_missing_block_is_told_that_it_is_now_there(migrate, read, is_warned):
    region = "mongodbatlas_advanced_cluster.events.replication_specs[0].region_configs[0]"
    result = migrate(SHARDED + output(read.replace("REGION", region)))
    assert result.names() == ["value-changes"] * is_warned


def test_a_line_that_grows_into_several_is_indented_with_them(migrate):
    text = adding(
        CLUSTER,
        "lifecycle {",
        "      ignore_changes = [provider_instance_size_name,",
        "disk_size_gb]",
        "}",
    )
    assert (
        "\n    ignore_changes = [\n      replication_specs[0]" in migrate(text).changed["main.tf"]
    )
