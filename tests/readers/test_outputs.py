"""An output keeps its value and shape, unless all its readers change with it."""

import pytest

from ..samples import VERSIONS
from .samples import NEW_A, SRV, A, call, cluster, has, output

OLD_ID = 'join("-", [for key, value in { cluster_id = '
KEPT = "# Kept as it was"


@pytest.mark.parametrize("target", [1, 2])
@pytest.mark.parametrize(
    "value", ["X[0].id", 'try(X[0].id, "")', 'join("", X[*].id)', '"db-${X[0].id}"', "local.id"]
)
def test_the_old_id_is_kept_and_says_so_once(migrate, value, target):
    local = f"locals {{\n  id = {A}[0].id\n}}\n" if value == "local.id" else ""
    text = cluster("a", "count = 1") + local + output(value.replace("X", A))
    changed, findings = migrate(text, target=target, assume_root=True, ignore=("first-plan",))
    assert has(changed["main.tf"], OLD_ID) and changed["main.tf"].count(KEPT) == 1
    assert "value-changes" not in [name for name, _, _ in findings]
    assert migrate(changed, target=target).changed == {}


def test_an_id_that_only_one_output_holds_needs_no_local(migrate):
    assert "locals" not in migrate(cluster("a") + output(f"{A}.id")).changed["main.tf"]


def test_an_id_that_two_hold_is_built_once(migrate):
    text = migrate(cluster("a") + output(f"{A}.id") + output(f"{A}.id", "p")).changed["main.tf"]
    assert text.count("value = local.a_old_id\n") == 2 and text.count(KEPT) == 1


@pytest.mark.parametrize(
    "value, start",
    [
        ("X[0]", "merge(NEW[0], {"),
        ("X", "[for cluster in NEW : merge(cluster, {"),
        ("try(X[0], null)", "try(merge(NEW[0], {"),
        ("try(X[0], {})", "try(merge(NEW[0], {"),
        ("one(X)", "one(local.a_in_old_shape)"),
    ],
)
def test_a_whole_cluster_is_rebuilt_where_it_surely_exists(migrate, value, start):
    result = migrate(cluster("a", "count = var.n") + output(value.replace("X", A)))
    assert "value = " + start.replace("NEW", NEW_A) in result.changed["main.tf"]
    assert has(result.changed["main.tf"], "backup_enabled = false")
    assert result.names() == ["incomplete-rebuild"]
    assert migrate(result.changed) == ({}, [])


def test_an_empty_object_in_a_local_is_not_rebuilt_as_a_cluster(migrate):
    local = f"locals {{\n  db = try({A}[0], {{}})\n}}\n"
    text = migrate(cluster("a", "count = var.n") + local + output("local.db")).changed["main.tf"]
    assert f"db = try(merge({NEW_A}[0], {{" in text and "value = local.db\n" in text


def test_an_output_changes_with_its_readers_if_all_are_known(migrate):
    root = call("db", "./db") + output("module.db.o.srv_address")
    changed, findings = migrate({"main.tf": root, "db/main.tf": cluster("a") + output(A)})
    assert f"value = {NEW_A}\n" in changed["db/main.tf"] and findings == []
    assert f"value = module.db.o.{SRV}\n" in changed["main.tf"]


def test_a_later_caller_of_a_kept_output_is_left_alone(migrate, tree):
    tree.write(migrate({"db/main.tf": cluster("a") + output(A)}).changed)
    reads = ["srv_address", "id", "connection_strings[0].standard", "tags", "replication_specs"]
    root = call("db", "./db") + "".join(output(f"module.db.o.{r}", r[:2]) for r in reads)
    assert migrate({"main.tf": root}) == ({}, [])


def typed(declared, value):
    return f'output "o" {{\n  type  = {declared}\n  value = {value}\n}}\n'


@pytest.mark.parametrize("select", [(), ("plain-outputs",)])
@pytest.mark.parametrize(
    "declared, value",
    [("object({ srv_address = string })", "X"), ("list(object({ srv_address = string }))", "[X]")],
)
def test_a_typed_output_is_given_what_its_type_names(migrate, declared, value, select):
    child = cluster("a") + typed(declared, value.replace("X", A))
    root = call("db", "./db") + output("module.db.o[*].srv_address")
    changed, findings = migrate({"main.tf": root, "db/main.tf": child}, select=select)
    assert (list(changed), findings) == (["db/main.tf"], [])
    assert has(changed["db/main.tf"], value.replace("X", f"{{ srv_address = {NEW_A}.{SRV} }}"))


@pytest.mark.parametrize(
    "holder, after",
    [
        ("one(X)", f'try(local.db.{SRV}, "none")'),
        ("try(X[0], {})", f'try(local.db.{SRV}, "unset")'),
    ],
)
def test_lookup_gives_its_default_only_where_it_did(migrate, holder, after):
    local = f"locals {{\n  db = {holder.replace('X', A)}\n}}\n"
    read = output('try(lookup(local.db, "srv_address", "unset"), "none")')
    assert after in migrate(cluster("a", "count = var.n") + local + read).changed["main.tf"]


def test_a_value_that_is_rebuilt_inside_a_heredoc_stays_on_its_line(migrate):
    loop = f"  %{{ for each in {A} ~}}\n    id: ${{each.id}}\n  %{{ endfor ~}}\n"
    text = migrate(cluster("a", "count = 2") + output(f"<<-EOT\n{loop}  EOT")).changed["main.tf"]
    lines = text.partition("<<-EOT\n")[2].splitlines()
    assert lines[1].startswith("    id: ${join(") and lines[2] == "  %{ endfor ~}"


def test_roots_that_go_one_at_a_time_end_as_in_one_run(tree, cli):
    def estate(folder):
        root = VERSIONS + 'provider "mongodbatlas" {}\n' + call("db", "../db")
        return {
            f"{folder}/db/main.tf": VERSIONS + cluster("a") + output(A) + output(f"{A}.id", "id"),
            f"{folder}/dev/main.tf": root + output('try(module.db.o.srv_address, "")'),
            f"{folder}/prod/main.tf": root + output("module.db.id"),
        }

    tree.write(estate("staged") | estate("once"))
    assert cli("rewrite", "staged", "--only", "staged/dev").status == 0
    assert "module.db.o.srv_address" in tree.read("staged/dev/main.tf")
    assert cli("rewrite", "staged").status == cli("rewrite", "once").status == 0
    assert list(map(tree.read, estate("staged"))) == list(map(tree.read, estate("once")))
