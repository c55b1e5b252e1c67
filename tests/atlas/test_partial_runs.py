"""A series of partial runs, and then a full one, means what one full run means."""

import json

import pytest

from tf_migrate import Options, rewrite

from ..samples import CLUSTER, SHARDED, VERSIONS, call, output

PLAIN = ("plain-outputs",)
ON_2 = VERSIONS.replace("~> 1.41", "~> 2.0")
SHARED = "data.mongodbatlas_advanced_cluster.shared"
EVENTS = "mongodbatlas_advanced_cluster.events"
MIGRATED = """\
resource "mongodbatlas_advanced_cluster" "events" {
  project_id   = "5f1a2b3c4d5e6f7a8b9c0d1e"
  name         = "events"
  cluster_type = "REPLICASET"
  replication_specs = [{
    region_configs = [{
      provider_name   = "AWS"
      region_name     = "US_EAST_1"
      priority        = 7
      electable_specs = { instance_size = "M30", node_count = 3 }
    }]
  }]
}
"""
MOVED = f"moved {{\n  from = mongodbatlas_cluster.old\n  to   = {EVENTS}\n}}\n"


def data(type="mongodbatlas_advanced_cluster", *lines):
    lines = lines if type.endswith("s") else ('name       = "shared"', *lines)
    more = "".join(f"  {line}\n" for line in lines)
    return f'data "{type}" "shared" {{\n  project_id = "p"\n{more}}}\n'


def run(path=".", **options):
    return rewrite(path, options=Options(**options), write=True)


def names(result):
    return [finding.name for finding in result.findings if finding.severity != "note"]


@pytest.mark.parametrize("versions", ["", VERSIONS, ON_2])
@pytest.mark.parametrize(
    "old, new",
    [
        ("X.connection_strings[0].standard", "X.connection_strings.standard"),
        ("one(X.connection_strings).standard", "X.connection_strings.standard"),
        ("X.srv_address", "X.connection_strings.standard_srv"),
        ('lookup(X, "id", "")', "= X.cluster_id"),
        ("[for s in X.connection_strings : s.private]", "in X.connection_strings[*] :"),
        ("[for tag in X.tags : tag.key]", "coalesce(X.tags, {})"),
        ("X.replication_specs[0].num_shards", "if shard.zone_name =="),
    ],
)
def test_a_read_that_only_1_accepts_is_rewritten_once(tree, versions, old, new):
    tree.write({"main.tf": versions + data() + output(old.replace("X", SHARED))})
    assert "unclear-reads" not in names(run(keep_versions=True))
    assert new.replace("X", SHARED) in tree.read("main.tf")
    after = tree.read("main.tf").partition("data ")[2]
    assert "unclear-reads" not in names(run())
    assert tree.read("main.tf").partition("data ")[2] == after


@pytest.mark.parametrize(
    "source, read",
    [
        (data("mongodbatlas_cluster"), "num_shards"),
        (data("mongodbatlas_cluster"), "tags"),
        (data("mongodbatlas_cluster"), "connection_strings"),
        (data("mongodbatlas_cluster"), "connection_strings[0]"),
        (data("mongodbatlas_cluster"), "connection_strings[*].private_endpoint"),
        (data("mongodbatlas_cluster"), "advanced_configuration[0]"),
        (data("mongodbatlas_cluster"), "advanced_configuration"),
        (data("mongodbatlas_cluster"), "replication_specs[*].zone_name"),
        (data("mongodbatlas_cluster"), "replication_specs[1].zone_name"),
        (data("mongodbatlas_cluster"), "replication_specs"),
        (data("mongodbatlas_cluster"), "container_id"),
        (data("mongodbatlas_cluster"), "replication_factor"),
        (data("mongodbatlas_clusters"), "results[*].num_shards"),
        (data("mongodbatlas_clusters"), "results[0].bi_connector_config[0]"),
        (data(), "replication_specs[*].zone_id"),
        (data(), "replication_specs[0].region_configs"),
        (data(), "replication_specs[0].region_configs[0].electable_specs[0]"),
        (data(), "bi_connector_config[0]"),
        (
            data("mongodbatlas_advanced_cluster", "use_replication_spec_per_shard = true"),
            "replication_specs[*].external_id",
        ),
    ],
)
def test_what_a_run_wrote_is_not_converted_again_under_the_old_constraint(tree, source, read):
    address = "data." + source.split('"')[1] + ".shared"
    tree.write({"versions.tf": VERSIONS, "main.tf": source + output(f"{address}.{read}")})
    run(keep_versions=True)
    after = tree.read("main.tf")
    assert names(run()) == []
    assert tree.read("main.tf") == after
    assert "~> 2.0" in tree.read("versions.tf")


def test_the_count_of_shards_that_the_first_release_wrote_stays(migrate):
    specs = f"{SHARED}.replication_specs"
    count = f"length([for shard in {specs} : shard if shard.zone_name == {specs}[0].zone_name])"
    changed, findings = migrate({"versions.tf": VERSIONS, "main.tf": data() + output(count)})
    assert (list(changed), findings) == (["versions.tf"], [])


AMBIGUOUS = output(f"length({SHARED}.replication_specs)")
OLD_READ = f"locals {{\n  uri = {SHARED}.connection_strings[0].standard\n}}\n"
NEW_READ = f"locals {{\n  srv = {SHARED}.connection_strings.standard_srv\n}}\n"


@pytest.mark.parametrize(
    "rest, is_regrouped, is_doubted",
    [
        (OLD_READ, True, False),
        (SHARDED + ON_2, True, False),
        (NEW_READ, False, False),
        (NEW_READ + VERSIONS, False, True),  # The preview of 1.x, or 2.x.
        (ON_2, False, False),
        (VERSIONS, True, True),
        ("", False, True),
        (MIGRATED + VERSIONS, False, True),
        (OLD_READ + NEW_READ, False, True),
    ],
)
def test_a_read_that_fits_both_is_settled_by_its_module_or_reported(
    migrate, rest, is_regrouped, is_doubted
):
    result = migrate({"main.tf": AMBIGUOUS + data(), "rest.tf": rest})
    assert ("distinct(" in result.changed.get("main.tf", "")) is is_regrouped
    assert (("unclear-reads", "main.tf", 2) in result.findings) is is_doubted


def test_a_try_over_both_versions_is_left_alone(migrate):
    strings = f"{EVENTS}.connection_strings"
    both = output(f"try({strings}[0].standard, {strings}.standard)")
    assert migrate(ON_2 + MIGRATED + both) == ({}, [])


def test_old_and_new_reads_of_one_cluster_each_get_their_own_treatment(migrate):
    strings = f"{EVENTS}.connection_strings"
    reads = output(f"[\n    {strings}.private,\n    {strings}[0].standard,\n  ]")
    changed, findings = migrate(ON_2 + MIGRATED + reads)
    assert f"    {strings}.private,\n    {strings}.standard,\n" in changed["main.tf"]
    assert findings == []


def test_reads_in_the_preview_syntax_keep_their_objects(migrate):
    spec = f"{EVENTS}.replication_specs[0]"
    reads = "{ n = s.num_shards, size = s.region_configs[0].electable_specs.instance_size }"
    text = MIGRATED + output(f"[for s in {EVENTS}.replication_specs : {reads}]")
    text += f"locals {{\n  disk = {EVENTS}.disk_size_gb\n}}\n"
    after = migrate(VERSIONS + text).changed["main.tf"]
    assert f"{spec}.region_configs[0].electable_specs.disk_size_gb" in after
    assert "s.region_configs[0].electable_specs.instance_size" in after
    assert "electable_specs[*]" not in after


def child(tree, cluster, value, caller, **options):
    """A module that got the new outputs where its caller could not be seen."""
    tree.write({"db/main.tf": VERSIONS + cluster + output(value)})
    run("db", select=PLAIN, **options)
    tree.write({"main.tf": VERSIONS + call("./db") + caller})


@pytest.mark.parametrize("options", [{}, {"keep_versions": True}])
def test_the_callers_of_a_migrated_module_are_finished(tree, options):
    whole = "module.child.value"
    reads = output(f'[try({whole}.srv_address, ""), {whole}.connection_strings[0].private]')
    adoption = 'import {\n  to = module.child.mongodbatlas_cluster.main\n  id = "p-ledger"\n}\n'
    child(tree, CLUSTER, "mongodbatlas_cluster.main", reads + adoption, **options)
    assert names(run()) == []
    after = tree.read("main.tf")
    assert f"try({whole}.connection_strings.standard_srv, " in after
    assert f"{whole}.connection_strings.private" in after
    assert "to = module.child.mongodbatlas_advanced_cluster.main" in after
    assert run().files == []


def test_a_spec_id_that_became_a_zone_id_is_followed_into_the_caller(tree):
    schedule = """\
resource "mongodbatlas_cloud_backup_schedule" "copy" {
  copy_settings {
    replication_spec_id = module.child.value
  }
}
"""
    child(tree, SHARDED, f"{EVENTS}.replication_specs[0].id", schedule)
    assert names(run()) == []
    assert "    zone_id = module.child.value\n" in tree.read("main.tf")


def test_a_position_that_a_run_has_shifted_is_not_shifted_again(tree):
    start, end = SHARDED.index("  replication_specs"), SHARDED.rindex("}")
    second = SHARDED[start:end].replace("num_shards = 2", 'zone_name = "second"')
    two_zones = SHARDED[:end] + second + "}\n"
    reader = call("./db") + output("module.child.value.replication_specs[1].zone_id")
    tree.write({"db/main.tf": VERSIONS + two_zones + output(EVENTS), "main.tf": VERSIONS + reader})
    run(keep_versions=True)
    run("db")
    run()
    assert "module.child.value.replication_specs[2].zone_id" in tree.read("main.tf")


def test_references_to_the_address_that_a_moved_block_retired_follow_it(migrate):
    user = 'resource "terraform_data" "dns" {\n  depends_on = [mongodbatlas_cluster.old]\n}\n'
    text = ON_2 + MIGRATED + MOVED + user + output("mongodbatlas_cluster.old.srv_address")
    changed, findings = migrate(text)
    assert MOVED in changed["main.tf"]
    assert f"depends_on = [{EVENTS}]" in changed["main.tf"]
    assert f"value = {EVENTS}.connection_strings.standard_srv" in changed["main.tf"]
    assert findings == []


def test_a_stale_read_with_no_equivalent_is_an_error(migrate):
    changed, findings = migrate({"a.tf": MIGRATED, "b.tf": output(f"{EVENTS}.mongo_uri_updated")})
    assert (changed, findings) == ({}, [("unsupported-read", "b.tf", 2)])


def test_a_data_source_that_is_read_as_2_gives_it_holds_nothing_back(migrate):
    result = migrate(CLUSTER + data() + NEW_READ, select=("advanced-cluster",))
    assert "moved {" in result.changed["main.tf"]
    assert "held-back" not in result.names()


def test_target_1_finishes_the_callers_of_a_retyped_data_source(tree):
    caller = VERSIONS + call("./db") + output("module.child.value.srv_address")
    tree.write({"db/main.tf": VERSIONS + data() + output(SHARED), "main.tf": caller})
    run(target=1)
    assert "module.child.value.connection_strings[0].standard_srv" in tree.read("main.tf")


def test_a_stale_caller_rebuilds_what_a_typed_variable_asks_for(tree):
    own = "locals {\n  uri = mongodbatlas_cluster.main.mongo_uri\n}\n"
    app = 'module "app" {\n  source  = "./app"\n  cluster = module.child.value\n}\n'
    child(tree, CLUSTER + own, "mongodbatlas_cluster.main", app)
    typed = 'variable "cluster" {\n  type = object({ srv_address = string })\n}\n'
    tree.write({"app/main.tf": typed + output("var.cluster.srv_address")})
    assert names(run()) == []
    rebuilt = "srv_address = module.child.value.connection_strings.standard_srv"
    assert rebuilt in tree.read("main.tf")
    assert "var.cluster.srv_address" in tree.read("app/main.tf")
    assert run().files == []


@pytest.mark.parametrize(
    "declared, is_rebuilt",
    [
        ("list(object({ standard = string }))", True),
        ("optional(list(object({ standard = string })), [])", True),
        ("object({ standard = string })", False),
    ],
)
def test_the_type_of_a_variable_alone_shows_a_stale_caller(tree, declared, is_rebuilt):
    app = 'module "app" {\n  source  = "./app"\n  cluster = module.child.value\n}\n'
    child(tree, SHARDED, EVENTS, app)
    typed = f'variable "cluster" {{\n  type = object({{ connection_strings = {declared} }})\n}}\n'
    tree.write({"app/main.tf": typed + output("var.cluster")})
    run()
    assert ("connection_strings = " in tree.read("main.tf")) == is_rebuilt
    assert run().files == []


def test_a_whole_data_source_that_is_encoded_keeps_its_old_shape_once(tree):
    tree.write({"main.tf": VERSIONS + data() + output(f"jsonencode({SHARED})")})
    run(keep_versions=True)
    assert tree.read("main.tf").count(f"merge({SHARED}, ") == 1
    run()
    assert tree.read("main.tf").count(f"merge({SHARED}, ") == 1


@pytest.mark.parametrize("versions, findings", [(VERSIONS, ["incomplete-rebuild"]), (ON_2, [])])
def test_an_output_of_a_whole_data_source_is_rebuilt_only_for_1_x_code(migrate, versions, findings):
    assert migrate(versions + data() + output(SHARED)).names() == findings


@pytest.mark.parametrize("history, is_stale", [("", False), (MOVED, True)])
def test_a_read_with_a_fallback_is_stale_only_if_the_cluster_had_the_old_type(
    migrate, history, is_stale
):
    result = migrate(ON_2 + MIGRATED + history + output(f'try({EVENTS}.srv_address, "none")'))
    assert (bool(result.changed), result.findings) == (is_stale, [])


def test_a_fallback_on_a_data_source_of_a_migrated_module_is_reported(tree):
    reader = output('try(module.child.value.srv_address, "none")')
    child(tree, data("mongodbatlas_cluster"), "data.mongodbatlas_cluster.shared", reader)
    assert names(run()) == ["unclear-reads"]


def test_the_callers_of_a_remote_module_follow_its_new_release(migrate):
    source, folder = "git::https://example.com/db.git?ref=v2", ".terraform/modules/child"
    installed = {"Modules": [{"Key": "child", "Source": source, "Dir": folder}]}
    reader = output("module.child.value.connection_strings[0].standard")
    files = {
        ".terraform/modules/modules.json": json.dumps(installed),
        f"{folder}/main.tf": ON_2 + MIGRATED + output(EVENTS),
        "main.tf": VERSIONS + call(source) + reader,
    }
    changed, findings = migrate(files)
    assert (list(changed), findings) == (["main.tf"], [])
    assert "module.child.value.connection_strings.standard" in changed["main.tf"]


def test_mending_a_read_says_nothing_of_a_whole_output_that_stays_as_it_is(migrate):
    stale = f"locals {{\n  uri = {EVENTS}.connection_strings[0].standard\n}}\n"
    changed, findings = migrate(ON_2 + MIGRATED + output(EVENTS) + stale)
    assert (list(changed), findings) == (["main.tf"], [])


STATE = """\
data "terraform_remote_state" "db" {
  backend = "local"
  config  = { path = "../db/terraform.tfstate" }
}
"""
STATE_READ = "data.terraform_remote_state.db.outputs.value.connection_strings[0].standard"


@pytest.mark.parametrize("versions", ["", VERSIONS])
@pytest.mark.parametrize(
    "cluster, name", [(CLUSTER, "mongodbatlas_cluster.main"), (SHARDED, EVENTS)]
)
def test_a_reader_of_a_state_is_right_as_it_is_after_a_run_on_its_source(
    tree, versions, cluster, name
):
    reader = STATE + output(f'try({STATE_READ}, "")')
    tree.write({"db/main.tf": VERSIONS + cluster + output(name), "app/main.tf": versions + reader})
    run("db")
    source = tree.read("db/main.tf")
    assert names(run()) == []
    assert tree.read("db/main.tf") == source and tree.read("app/main.tf").endswith(reader)


@pytest.mark.parametrize("versions", ["", VERSIONS])
def test_a_stale_reader_of_a_state_follows_an_output_that_has_the_new_shape(tree, versions):
    source = ON_2 + MIGRATED + output(EVENTS)
    tree.write({"db/main.tf": source, "app/main.tf": versions + STATE + output(STATE_READ)})
    assert names(run()) == ["apply-order"]
    assert tree.read("db/main.tf") == source
    assert STATE_READ.replace("[0]", "") in tree.read("app/main.tf")


@pytest.mark.parametrize("is_migrated", [False, True])
def test_an_output_is_not_cut_down_for_a_reader_that_may_read_another_bucket(tree, is_migrated):
    backend = 'terraform {\n  backend "s3" {\n    bucket = "dev"\n    key    = "db"\n  }\n}\n'
    state = STATE.replace("local", "s3").replace(
        'path = "../db/terraform.tfstate"', 'bucket = var.bucket, key = "db"'
    )
    source = backend + (ON_2 + MIGRATED if is_migrated else SHARDED) + output(EVENTS)
    tree.write({"db/main.tf": source, "app/main.tf": state + output(STATE_READ)})
    result = run(select=() if is_migrated else PLAIN)
    assert STATE_READ in tree.read("app/main.tf")
    if is_migrated:
        assert tree.read("db/main.tf") == source and names(result) == ["unsupported-read"]
    else:
        assert f"value = merge({EVENTS}, {{" in tree.read("db/main.tf")


def test_a_rebuild_is_not_taken_for_1_x_code_beside_a_cluster_that_is_still_old(tree):
    mixed = output("[module.child.value, var.other][var.n].connection_strings")
    files = {"main.tf": VERSIONS + CLUSTER + call("./db") + mixed}
    tree.write(files | {"db/main.tf": VERSIONS + SHARDED + output(EVENTS)})
    run(select=("attribute-syntax", "num-shards"))
    rebuilt = tree.read("main.tf").partition('output "value"')[2]
    assert "unclear-reads" not in names(run())
    assert "merge(" in rebuilt and tree.read("main.tf").endswith(rebuilt)
