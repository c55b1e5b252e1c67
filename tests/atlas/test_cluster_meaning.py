"""What a cluster asks for, what protects it and what it sets off all stay as they were."""

import re

import pytest

from ..samples import CLUSTER, SHARDED, adding

MAIN = "mongodbatlas_cluster.main"
SECRET = 'variable "secret" {\n  sensitive = true\n}\n'
SECRET_NAME = CLUSTER.replace('"ledger"', "var.secret") + SECRET


@pytest.fixture
def written(migrate):
    """The new main.tf with single spaces."""

    def run(text, **options):
        changed = migrate(text, assume_root=True, **options).changed
        return re.sub(r"\s+", " ", changed["main.tf"])

    return run


def triggered_by(entry):
    lifecycle = f"lifecycle {{\n    replace_triggered_by = [{entry}]\n  }}"
    return f'resource "terraform_data" "import_job" {{\n  {lifecycle}\n}}\n'


@pytest.mark.parametrize(
    "cluster, entry, target",
    [
        (SECRET_NAME, MAIN, 2),
        (SECRET + adding(CLUSTER, "count = 1", "paused = var.secret"), f"{MAIN}[0]", 2),
        (SHARDED, "mongodbatlas_advanced_cluster.events", 1),
        (adding(CLUSTER, "retain_backups_enabled = true"), MAIN, 1),
    ],
)
def test_an_update_that_changes_nothing_replaces_nothing(migrate, cluster, entry, target):
    result = migrate(triggered_by(entry) + cluster, target=target, assume_root=True)
    assert result == ({}, [("update-triggers", "main.tf", 3)])


@pytest.mark.parametrize("cluster, entry", [(CLUSTER, MAIN), (SECRET_NAME, f"{MAIN}.cluster_id")])
def test_a_trigger_that_does_not_fire_is_renamed(written, cluster, entry):
    assert "= [mongodbatlas_advanced_cluster.main" in written(triggered_by(entry) + cluster)


def test_a_data_source_that_waits_for_such_an_update_is_named(migrate):
    data = f'data "dns_srv_record_set" "hosts" {{\n  service = {MAIN}.name\n}}\n'
    assert ("sensitive-move", "main.tf", 1) in migrate(data + SECRET_NAME).findings
    assert migrate(data + CLUSTER).findings == []


@pytest.mark.parametrize("event, is_refused", [("after_update", True), ("after_create", False)])
def test_an_update_that_changes_nothing_runs_no_action(migrate, event, is_refused):
    trigger = f"action_trigger {{\nevents = [{event}]\nactions = [action.a_b.c]\n}}"
    text = adding(CLUSTER, "paused = var.secret", f"lifecycle {{\n{trigger}\n}}") + SECRET
    assert ("update-triggers" in migrate(text).names()) == is_refused


@pytest.mark.parametrize(
    "newer, older, value",
    [
        ("var.a", "var.b", "var.a != null ? var.a : var.b"),
        ("null", "var.b", "var.b"),
        ("var.a", "null", "var.a"),
        ("false", "true", "true"),
    ],
)
def test_either_backup_argument_turns_backups_on(written, newer, older, value):
    text = adding(CLUSTER, f"cloud_backup = {newer}", f"provider_backup_enabled = {older}")
    assert re.findall(r"backup_enabled = (.*?) replication_specs", written(text)) == [value]


@pytest.mark.parametrize("target", [1, 2])
def test_a_time_limit_that_was_never_sent_is_not_sent_now(migrate, target):
    options = "advanced_configuration {", "default_max_time_ms = 90", "no_table_scan = true", "}"
    result = migrate(adding(CLUSTER, *options), target=target, assume_root=True)
    after = result.changed["main.tf"]
    assert "default_max_time_ms" not in after and "no_table_scan" in after
    assert result.findings == [("dropped-argument", "main.tf", 8)]


ONE_REGION = 'replication_specs {\nnum_shards = 2\nregions_config { region_name = "US_EAST_1" }\n}'


@pytest.mark.parametrize(
    "text, ignored, expected",
    [
        (CLUSTER, "num_shards, disk_size_gb", "replication_specs, cluster_type"),
        (adding(CLUSTER, 'cluster_type = "SHARDED"'), "num_shards", "replication_specs"),
        (SHARDED, "tags, replication_specs[0].num_shards", "tags, replication_specs"),
        (adding(CLUSTER, 'cluster_type = "REPLICASET"'), "num_shards, tags", "tags"),
        (adding(CLUSTER, ONE_REGION), "num_shards, tags", "tags"),
    ],
)
def test_shards_that_were_added_in_atlas_stay_ignored(written, text, ignored, expected):
    text = adding(text, f"lifecycle {{ ignore_changes = [{ignored}] }}")
    assert f"ignore_changes = [{expected}]" in written(text)


@pytest.mark.parametrize(
    "old, local, more, kept",
    [
        ('"AWS"', '"TENANT"', ['backing_provider_name = "GCP"', "disk_size_gb = 71"], "71"),
        ('"AWS"', '"AWS"', ['backing_provider_name = "GCP"'], '"GCP"'),
        ('"AWS"', '"GCP"', ["provider_disk_iops = 3100"], "3100"),
        ('"AWS"', '"M40_NVME"', [], "local.setting"),
    ],
)
def test_nothing_is_deleted_for_what_a_local_holds_today(written, old, local, more, kept):
    text = adding(CLUSTER.replace(old, "local.setting").replace('"M10"', "var.size"), *more)
    assert kept in written(f"{text}locals {{\n  setting = {local}\n}}\n").partition("locals")[0]


def test_iops_outlive_a_local_that_names_an_nvme_size(written):
    text = adding(CLUSTER.replace('"M10"', "local.size"), "provider_disk_iops = 3100")
    after = written(text + 'locals {\n  size = "M40_NVME"\n}\n')
    assert 'disk_iops = endswith(local.size, "_NVME") ? null : 3100' in after


def test_an_option_outlives_a_local_that_names_an_old_version(written):
    options = "advanced_configuration { default_max_time_ms = 90 }"
    text = adding(SHARDED, "mongo_db_major_version = local.version", options)
    assert "local.version >= 8 ? 90 : null" in written(text + 'locals {\n  version = "7.0"\n}\n')


@pytest.mark.parametrize(
    "arguments, derived",
    [
        (["num_shards = var.secret"], "range(nonsensitive(sensitive("),
        (["num_shards = var.secret"], "cluster_type = nonsensitive(sensitive("),
        (
            [
                "auto_scaling_compute_enabled = var.secret",
                'provider_auto_scaling_compute_max_instance_size = "M40"',
            ],
            "compute_max_instance_size = nonsensitive(sensitive(",
        ),
    ],
)
def test_a_secret_marks_nothing_but_its_own_argument(written, arguments, derived):
    assert derived in written(adding(CLUSTER, *arguments) + SECRET).replace("( non", "non")


@pytest.mark.parametrize(
    "count",
    ["locals {\n  n = 5000\n}\n", 'locals {\n  n = var.n\n}\nvariable "n" { default = 51 }\n'],
)
def test_too_many_shards_are_refused_wherever_the_count_is_written(migrate, count):
    text = adding(CLUSTER, "num_shards = local.n") + count
    assert migrate(text) == ({}, [("invalid-input", "main.tf", 7)])


def test_too_many_zones_for_ignore_changes_are_refused(migrate):
    zone = SHARDED[SHARDED.index("    num_shards") : -len("  }\n}\n")]
    zones = f'dynamic "replication_specs" {{\nfor_each = range(900)\ncontent {{\n{zone}}}\n}}'
    text = SHARDED[: SHARDED.index("  replication_specs")] + "}\n"
    text = adding(text, zones, "disk_size_gb = 9", "lifecycle { ignore_changes = [disk_size_gb] }")
    assert migrate(text).names()[0] == "too-many-paths"


def test_a_loop_named_each_does_not_capture_the_index_of_an_import(written):
    name = '[for each in ["x", "y"] : "${each}${count.index}"][0]'
    after = written(adding(CLUSTER.replace('"ledger"', name), "count = 2"), target=1)
    assert '"${each}${index}"' in after and "id = each.key" in after


def test_a_set_of_tags_becomes_a_map(written):
    content = "content {\nkey = tags.key\nvalue = tags.value\n}"
    tags = f'dynamic "tags" {{\nfor_each = setintersection(var.a, var.b)\n{content}\n}}'
    assert re.search(r"for (\w+, )?\w+ in setintersection", written(adding(CLUSTER, tags)))


@pytest.mark.parametrize(
    "comment",
    [
        "# paused = true",
        "// pit_enabled=false",
        "# timeouts {\n  #   create = 1\n  # }",
        "/* a = 1 */",
    ],
)
@pytest.mark.parametrize("line", ["provider_name", "provider_instance_size_name"])
def test_code_that_is_commented_out_stays_at_its_level(migrate, comment, line):
    text = CLUSTER.replace(f"  {line} ", f"  {comment}\n  # Agreed in May.\n  {line} ")
    after = migrate(text).changed["main.tf"]
    assert f"\n  {comment}\n" in after and "      # Agreed in May.\n" in after
    assert "Removed" not in after


def test_a_sentence_with_an_equals_sign_moves_with_its_argument(migrate):
    text = CLUSTER.replace("  provider_name", "  # cloud = what the contract says\n  provider_name")
    assert "\n      # cloud = what the contract says\n" in migrate(text).changed["main.tf"]
