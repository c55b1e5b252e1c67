import pytest

from ..samples import CLUSTER, VERSIONS, call


def constrained(constraint):
    return VERSIONS.replace("~> 1.41", constraint)


@pytest.mark.parametrize(
    "target, old, new",
    [
        (2, "~> 1.41", "~> 2.0"),
        (2, ">= 1.21", "~> 2.0"),
        (2, "1.30.0", "2.16.0"),
        (2, ">= 2.3, < 3", None),
        (1, ">= 1.21", "~> 1.41"),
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
