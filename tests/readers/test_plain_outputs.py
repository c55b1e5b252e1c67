"""The rule gives the same outputs during the migration and in a later run."""

import pytest

from tf_migrate import Options, rewrite

from ..samples import SHARDED, VERSIONS
from .samples import NEW_A, SRV, A, call, cluster, has, output

EVENTS = "mongodbatlas_advanced_cluster.events"
CLUSTERS = cluster("a") + cluster("n", "count = var.n") + cluster("m", "for_each = var.m") + SHARDED
both_times = pytest.mark.parametrize("is_later", [False, True])


@pytest.fixture
def plain(tree):
    def run(files, is_later):
        tree.write(files)
        if is_later:
            rewrite(write=True)
        result = rewrite(options=Options(select=("plain-outputs",)), write=True)
        assert not result.has_errors
        assert not rewrite().files
        assert not rewrite(options=Options(select=("plain-outputs",))).files
        return result

    return run


@both_times
@pytest.mark.parametrize(
    "value",
    [
        "OLD.a",
        "OLD.n",
        "OLD.m",
        "one(OLD.n)",
        "try(OLD.n[0], null)",
        "{ for name, each in OLD.m : upper(name) => each }",
        "OLD.a.ID",
        "OLD.n[*].ID",
        'try(OLD.n[0].ID, "")',
        '"db-${OLD.a.ID}"',
        "{ id = OLD.a.ID, strings = OLD.a.connection_strings }",
        "OLD.a.tags",
        "OLD.a.advanced_configuration",
        "OLD.a.replication_specs",
        "OLD.n[*].connection_strings",
        "var.on ? OLD.a.connection_strings : null",
        EVENTS,
        f"{EVENTS}.ID",
        f"{EVENTS}.replication_specs",
    ],
)
def test_nothing_is_left_of_the_old_shape(plain, tree, value, is_later):
    def outputs(type, id):
        text = value.replace("OLD", type).replace("ID", id)
        return output(text) + output(text, "again") * ("ID" in value or value == "OLD.a")

    files = {"main.tf": VERSIONS + CLUSTERS, "outputs.tf": outputs("mongodbatlas_cluster", "id")}
    plain(files, is_later)
    assert tree.read("outputs.tf") == outputs("mongodbatlas_advanced_cluster", "cluster_id")


@both_times
def test_scanned_readers_change_with_the_output(plain, tree, is_later):
    strings = output(f"{A}.connection_strings", "strings")
    reads = output("[module.db.o.srv_address, module.db.strings[0].private]")
    example = call("db", "../..") + reads
    plain({"main.tf": cluster("a") + output(A) + strings, "examples/a/main.tf": example}, is_later)
    assert f"[module.db.o.{SRV}, module.db.strings.private]" in tree.read("examples/a/main.tf")
    assert "merge" not in tree.read("main.tf")


@both_times
def test_a_resource_still_gets_the_old_id(plain, tree, is_later):
    user = f'resource "terraform_data" "seed" {{\n  triggers_replace = {A}.id\n}}\n'
    plain({"main.tf": cluster("a") + user + output(f"{A}.id")}, is_later)
    text = tree.read("main.tf")
    assert "triggers_replace = local.a_old_id" in text and has(text, "a_old_id = join(")
    assert f"value = {NEW_A}.cluster_id\n" in text


@both_times
def test_an_id_that_reaches_a_resource_through_an_output_stays(plain, tree, is_later):
    user = 'resource "terraform_data" "seed" {\n  triggers_replace = module.db.o\n}\n'
    files = {"main.tf": call("db", "./db") + user, "db/main.tf": cluster("a") + output(f"{A}.id")}
    plain(files, is_later)
    assert "base64encode" in tree.read("db/main.tf") and "# Kept" in tree.read("db/main.tf")


@both_times
def test_a_list_that_must_match_another_stays_a_list(plain, tree, is_later):
    plain({"main.tf": cluster("a") + output(f"var.on ? {A}.connection_strings : []")}, is_later)
    assert "var.on ? [merge(" in tree.read("main.tf")


@both_times
def test_a_comment_holds_an_output_back(plain, tree, is_later):
    kept = "# tf-migrate-ignore: the billing job reads it\n" + output(f"{A}.id", "kept")
    plain({"main.tf": cluster("a") + kept + output(f"{A}.id")}, is_later)
    text = tree.read("main.tf")
    assert text.count("base64encode(key)") == 1 and f"value = {NEW_A}.cluster_id\n" in text
