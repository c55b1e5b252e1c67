import pytest

from ..samples import output


def resource(name, *lines):
    return "\n".join([f'resource "mongodbatlas_{name}" "a" {{', *lines, "}\n"])


WINDOW = ("maintenance_window", "  day_of_week = 1", "  hour_of_day = 2")
COPY = ("cloud_backup_schedule", "copy_settings {", "replication_spec_id = var.id", "}")
ACTION = "mongodbatlas_custom_db_role.a.actions[0]"


@pytest.mark.parametrize(
    "text, name, line",
    [
        (resource("private_ip_mode"), "removed-type", 1),
        (resource("project_ip_access_list", "timeouts {}", "timeouts = {}"), "unknown-argument", 3),
        (resource("data_lake_pipeline"), "removed-type", 1),
        (resource("maintenance_window", "hour_of_day = 2"), "removed-argument", 1),
        (resource(*WINDOW, "start_asap = true"), "removed-argument", 4),
        (resource(*COPY), "removed-argument", 3),
        ('provider "mongodbatlas" {\nassume_role { duration = "1h" }\n}\n', "removed-argument", 2),
        (resource("custom_db_role") + output(ACTION), "removed-argument", 4),
    ],
)
def test_what_provider_2_would_refuse_is_an_error(migrate, text, name, line):
    assert migrate(text) == ({}, [(name, "main.tf", line)])


def test_target_1_still_has_what_only_provider_2_removed(migrate):
    assert migrate(resource("teams") + resource(*COPY), target=1) == ({}, [])


def test_start_asap_goes_when_it_is_false(migrate):
    assert migrate(resource(*WINDOW, "  start_asap  = false")) == (
        {"main.tf": resource(*WINDOW)},
        [],
    )


def test_the_zone_mapping_is_read_by_its_new_name(migrate):
    read = "mongodbatlas_global_cluster_config.a.custom_zone_mapping"
    changed, findings = migrate(resource("global_cluster_config") + output(read))
    assert changed["main.tf"].endswith(output(f"{read}_zone_id"))
    assert findings == [("value-changes", "main.tf", 4)]


@pytest.mark.parametrize("hour", [[], ["  hour_of_day = null"]])
def test_a_window_without_an_hour_keeps_the_one_that_atlas_has(migrate, hour):
    changed, findings = migrate(resource(*WINDOW[:2], *hour))
    assert "  hour_of_day = 0 # Only for a new window" in changed["main.tf"]
    assert "ignore_changes = [hour_of_day]" in changed["main.tf"] and findings == []
    assert migrate(changed) == ({}, [])


def test_an_hour_that_may_be_null_is_0(migrate):
    text = 'variable "hour" { default = null }\n' + resource(*WINDOW[:2], "hour_of_day = var.hour")
    changed, findings = migrate(text)
    assert "coalesce(var.hour, 0)" in changed["main.tf"]
    assert findings == [("only-atlas-knows", "main.tf", 4)]
    assert migrate(changed) == ({}, [])


def test_the_ignored_roles_of_a_key_stay_ignored(migrate):
    lines = 'project_id = "p"', 'role_names = ["A"]', "lifecycle { ignore_changes = [role_names] }"
    changed, findings = migrate(resource("project_api_key", *lines))
    assert "ignore_changes = [project_assignment]" in changed["main.tf"] and findings == []
