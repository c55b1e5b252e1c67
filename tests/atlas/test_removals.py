"""Changes to other types that need more than a name to be dealt with."""

import pytest

from ..samples import CLUSTER, VERSIONS, output


def resource(name, *lines):
    return "\n".join([f'resource "mongodbatlas_{name}" "a" {{', *(f"  {x}" for x in lines), "}\n"])


def provider(*lines):
    return "\n".join(['provider "mongodbatlas" {', *lines, "}\n"])


@pytest.mark.parametrize(
    "constraint, names", [("~> 1.30", ["removed-argument"]), ("~> 2.14", []), (">= 1.30", [])]
)
def test_a_name_in_no_schema_is_gone_only_if_the_code_is_old(migrate, constraint, names):
    files = {"main.tf": resource("project", "novelty = 1")}
    assert migrate(files | {"v.tf": VERSIONS.replace("~> 1.41", constraint)}).names() == names


def test_the_keys_of_a_map_are_not_attributes(migrate):
    text = VERSIONS + resource("project") + output("mongodbatlas_project.a.tags.owner")
    assert migrate(text).findings == []


def test_a_provider_is_checked_under_any_local_name(migrate):
    text = VERSIONS.replace("mongodbatlas =", "atlas =")
    text += 'provider "atlas" {\nassume_role {\npolicy = "x"\n}\n}\n'
    assert migrate(text).names() == ["removed-argument"]


@pytest.mark.parametrize("mark, names", [("", ["now-sensitive"]), ("sensitive = true", [])])
def test_an_output_that_now_holds_a_secret(migrate, mark, names):
    text = f'output "o" {{\nvalue = jsonencode(mongodbatlas_ldap_verify.a)\n{mark}\n}}\n'
    assert migrate(resource("ldap_verify") + text).names() == names


def test_a_map_of_settings_becomes_its_block(migrate):
    lines = ["aws_kms = {", "  enabled = true # audited", '  region  = "EU_WEST_1"', "}"]
    read = 'mongodbatlas_encryption_at_rest.a.aws_kms["region"]'
    before = resource("encryption_at_rest", *lines) + output(read)
    after = before.replace("aws_kms = {", "aws_kms_config {").replace("kms[", "kms_config[0][")
    assert migrate(before) == ({"main.tf": after}, [])


def test_a_computed_map_of_settings_is_reported(migrate):
    assert migrate(resource("encryption_at_rest", "aws_kms = var.kms")).names() == [
        "removed-argument"
    ]


def test_a_user_gets_auth_database_name_and_its_roles_keep_database_name(migrate):
    role = ["roles {", '  database_name = "shop"', '  role_name     = "read"']
    before = resource(
        "database_user", 'database_name = "admin"', *role, '  collection_name = ""', "}"
    )
    after = resource("database_user", 'auth_database_name = "admin"', *role, "}")
    assert migrate(before) == ({"main.tf": after}, [])


def test_an_api_key_gets_a_project_assignment(migrate):
    moved = ['project_id = "p"', 'role_names = ["GROUP_OWNER"] # for CI']
    before = resource("project_api_key", 'description = "ci"', *moved)
    block = ["project_assignment {", *(f"  {line}" for line in moved), "}"]
    after = resource("project_api_key", 'description = "ci"\n', *block)
    assert migrate(before) == ({"main.tf": after}, [])


KEYS = ["public_key = var.a", "private_key = var.b"]


@pytest.mark.parametrize(
    "text, line",
    [
        (provider("is_mongodbgov_cloud = true"), 2),
        (provider("base_url = var.url"), 2),
        (provider("public_key = var.a"), 2),
        (provider('secret_name = "atlas"'), 2),
        (provider(*KEYS, "base_url = var.url") + 'variable "a" { default = "" }\n', 4),
        (provider(*KEYS, "base_url = var.url"), None),
        (provider("is_mongodbgov_cloud = false"), None),
        (provider(), None),
    ],
)
def test_a_setting_apart_from_the_keys(migrate, text, line):
    _, findings = migrate({"main.tf": text, "v.tf": VERSIONS})
    assert findings == ([("provider-setting-ignored", "main.tf", line)] if line else [])


@pytest.mark.parametrize(
    "lines, other, ignored",
    [
        (["export {}"], "", "auto_export_enabled"),
        (["auto_export_enabled = true"], "", "export"),
        ([], resource("cloud_backup_snapshot_export_bucket"), "auto_export_enabled, export"),
    ],
)
def test_an_export_that_was_left_to_atlas_stays_so(migrate, lines, other, ignored):
    changed, findings = migrate(VERSIONS + resource("cloud_backup_schedule", *lines) + other)
    assert f"ignore_changes = [{ignored}]" in changed["main.tf"] and findings == []


@pytest.mark.parametrize(
    "lines, names", [([], ["export-not-configured"]), (["auto_export_enabled = false"], [])]
)
def test_an_export_that_nothing_suggests_adds_no_code(migrate, lines, names):
    migrated = migrate(VERSIONS + resource("cloud_backup_schedule", *lines))
    assert migrated.names() == names and "lifecycle" not in migrated.changed["main.tf"]


def test_another_error_does_not_hold_back_a_cluster(migrate):
    changed, _ = migrate(VERSIONS + CLUSTER + resource("data_lake_pipeline"))
    assert '"~> 2.0"' in changed["main.tf"] and "moved {" in changed["main.tf"]
