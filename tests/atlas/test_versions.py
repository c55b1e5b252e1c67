import pytest

from ..samples import CLUSTER, VERSIONS, call


def constrained(constraint):
    return VERSIONS.replace("~> 1.41", constraint)


@pytest.mark.parametrize(
    "target, old, new",
    [
        (2, "~> 1.41", "~> 2.0"),
        (2, "~>1.21.3", "~>2.12.0"),
        (2, "~> 1", "~> 2"),
        (2, ">= 1.21", ">= 2.0"),
        (2, "> 1.3.1", ">= 2.0.0"),
        (2, ">= 1.3, < 2.0", ">= 2.0, < 3.0"),
        (2, ">=1.3,<=1.30.0,!=1.9.0", ">=2.0,<3.0.0"),
        (2, ">= 1.3, < 4, != 2.1.0", ">= 2.0, < 4, != 2.1.0"),
        (2, "< 2.0.0", ">= 2.0.0, < 3.0.0"),
        (2, "1.30.0", "2.12.0"),
        (2, "= 1.30", "= 2.12.0"),
        (2, ">= 2.3, < 3", None),
        (1, ">= 1.21", ">= 1.21, < 2.0"),
        (1, "~> 1.3", "~> 1.41"),
        (1, "1.9.0", "1.41.1"),
        (1, "~> 1.21", None),
    ],
)
def test_a_constraint_admits_only_what_reads_the_result(migrate, target, old, new):
    files = {"main.tf": CLUSTER, "versions.tf": constrained(old)}
    changed, _ = migrate(files, target=target, assume_root=True)
    assert changed.get("versions.tf") == (new and constrained(new))


def test_callers_and_siblings_follow(migrate):
    root = VERSIONS + call("./db", "db") + call("./users", "users")
    changed, _ = migrate({"main.tf": root, "db/main.tf": CLUSTER, "users/main.tf": VERSIONS})
    assert "~> 2.0" in changed["main.tf"] and changed["users/main.tf"] == constrained("~> 2.0")


def test_keep_versions(migrate):
    changed, _ = migrate({"main.tf": CLUSTER, "versions.tf": VERSIONS}, keep_versions=True)
    assert list(changed) == ["main.tf"]


def test_an_old_terraform_is_an_error_and_is_not_edited(migrate):
    old = 'terraform {\n  required_version = "~> 1.5.0"\n}\n'
    changed, findings = migrate({"main.tf": CLUSTER, "versions.tf": old})
    assert (list(changed), findings) == (["main.tf"], [("terraform-version", "versions.tf", 2)])


def test_an_early_provider_must_upgrade_in_steps(migrate):
    _, findings = migrate({"main.tf": CLUSTER, "versions.tf": constrained("1.6.1")})
    assert findings == [("upgrade-in-steps", "versions.tf", 5)]


def test_a_new_constraint_leaves_a_release_that_the_others_admit(migrate):
    files = {"main.tf": CLUSTER + call("./db", "db"), "db/main.tf": constrained("~> 1.21.0")}
    changed, _ = migrate(files | {"versions.tf": constrained("~> 1.3")}, target=1, assume_root=True)
    assert changed["versions.tf"] == constrained("~> 1.21") and "db/main.tf" not in changed


UNVERSIONED = """\
terraform {
  required_providers {
    mongodbatlas = {
      source = "mongodb/mongodbatlas" # Atlas
    }
  }
}
"""


def test_a_requirement_without_a_version_gets_one(migrate):
    changed, findings = migrate({"main.tf": CLUSTER, "versions.tf": UNVERSIONED})
    added = 'source  = "mongodb/mongodbatlas" # Atlas\n      version = "~> 2.0"'
    assert changed["versions.tf"] == UNVERSIONED.replace(
        'source = "mongodb/mongodbatlas" # Atlas', added
    )
    assert findings == []


def test_a_caller_that_sets_the_version_spares_its_child(migrate):
    root = VERSIONS + call("./db", "db")
    changed, _ = migrate({"main.tf": root, "db/main.tf": CLUSTER, "db/versions.tf": UNVERSIONED})
    assert sorted(changed) == ["db/main.tf", "main.tf"]


def test_a_generated_requirement_gets_one_version_for_all_its_units(migrate):
    generate = 'generate "versions" {\n  path      = "versions.tf"\n  if_exists = "overwrite"\n'
    unit = 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\n'
    changed, findings = migrate(
        {
            "root.hcl": f"{generate}  contents  = <<EOT\n{UNVERSIONED}EOT\n}}\n",
            "db/terragrunt.hcl": unit,
            "db/main.tf": CLUSTER,
            "project/terragrunt.hcl": unit,
            "project/main.tf": 'resource "mongodbatlas_project" "a" {}\n',
        }
    )
    assert changed["root.hcl"].count('version = "~> 2.0"') == 1 and findings == []


@pytest.mark.parametrize(
    "requirement, new",
    [
        ("{\n      version = <<-V\n        ~> 1.30\n      V\n    }", 'version = "~> 2.0"\n    }'),
        ("1.30", 'mongodbatlas = "2.12.0"\n'),
    ],
)
def test_a_heredoc_or_a_number_is_a_constraint_too(migrate, requirement, new):
    versions = (
        f"terraform {{\n  required_providers {{\n    mongodbatlas = {requirement}\n  }}\n}}\n"
    )
    changed, findings = migrate({"main.tf": CLUSTER, "versions.tf": versions})
    assert new in changed["versions.tf"] and findings == []


PROJECT = 'resource "mongodbatlas_project" "a" {\n  name   = "a"\n  org_id = "o"\n}\n'


def test_a_module_that_needs_no_change_keeps_a_constraint_that_admits_the_target(migrate):
    wide = constrained(">= 1.16")
    root = wide + call("./db", "db") + call("./project", "project")
    files = {"main.tf": root, "db/main.tf": wide + CLUSTER, "project/main.tf": wide + PROJECT}
    changed, _ = migrate(files)
    assert list(changed) == ["db/main.tf"] and '">= 2.0"' in changed["db/main.tf"]


def test_a_dynamic_block_that_stays_is_no_change(migrate):
    user = """resource "mongodbatlas_database_user" "app" {
  project_id         = "p1"
  username           = "app"
  auth_database_name = "admin"
  dynamic "roles" {
    for_each = ["read"]
    content {
      role_name     = roles.value
      database_name = "shop"
    }
  }
}
"""
    assert migrate(constrained(">= 1.16") + user) == ({}, [])


def test_a_caller_is_raised_for_a_changed_module_that_says_nothing(migrate):
    root = constrained(">= 1.16") + call("./db", "db")
    changed, _ = migrate({"main.tf": root, "db/main.tf": CLUSTER})
    assert '">= 2.0"' in changed["main.tf"]


def test_a_run_after_keep_versions_raises_the_constraint(migrate):
    files = {"main.tf": CLUSTER, "versions.tf": constrained(">= 1.16")}
    first, _ = migrate(files, keep_versions=True)
    changed, _ = migrate(files | first)
    assert changed == {"versions.tf": constrained(">= 2.0")}


INCLUDE = 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\n'


def generating(name, **versions):
    entries = "".join(f'    {key} = {{ version = "${{{v}}}" }}\n' for key, v in versions.items())
    text = f"terraform {{\n  required_providers {{\n{entries}  }}\n}}\n"
    head = f'generate "{name}" {{\n  path      = "{name}.tf"\n  if_exists = "overwrite"\n'
    return f"{head}  contents  = <<EOT\n{text}EOT\n}}\n"


@pytest.mark.parametrize(
    "blocks",
    [
        generating("versions", mongodbatlas="local.floor", random="local.floor"),
        generating("atlas", mongodbatlas="local.floor") + generating("other", dns="local.floor"),
    ],
)
def test_a_value_that_another_provider_shares_is_not_raised(migrate, blocks):
    root = 'locals {\n  floor = ">= 1.2"\n}\n' + blocks
    files = {"root.hcl": root, "db/terragrunt.hcl": INCLUDE, "db/main.tf": CLUSTER}
    assert migrate(files) == ({}, [("shared-value", "root.hcl", 2)])


def test_a_constraint_that_cannot_be_worked_out_holds_the_unit_back(migrate):
    root = generating("versions", mongodbatlas='get_env("ATLAS")')
    files = {"root.hcl": root, "db/terragrunt.hcl": INCLUDE, "db/main.tf": CLUSTER}
    changed, findings = migrate(files)
    assert not changed and ("constraint-unreadable", "root.hcl", 7) in findings
    assert list(migrate(files, keep_versions=True)[0]) == ["db/main.tf"]


def test_each_environment_may_give_its_own_version(migrate):
    pins = 'locals {\n  pins = { dev = "~> 1.41", prod = "~> 1.41", other = "~> 1.41" }\n}\n'
    version = "local.pins[path_relative_to_include()]"
    unit = INCLUDE + 'terraform {\n  source = "../db"\n}\n'
    files = {"root.hcl": pins + generating("versions", mongodbatlas=version), "db/main.tf": CLUSTER}
    changed, findings = migrate(files | {"dev/terragrunt.hcl": unit, "prod/terragrunt.hcl": unit})
    assert '{ dev = "~> 2.0", prod = "~> 2.0", other = "~> 1.41" }' in changed["root.hcl"]
    assert findings == []
