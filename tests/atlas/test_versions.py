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
    root = constrained("~> 1.21.0") + call("./db", "db")
    changed, _ = migrate({"main.tf": root, "db/main.tf": constrained("~> 1.3")}, target=1)
    assert changed == {"db/main.tf": constrained("~> 1.21")}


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
