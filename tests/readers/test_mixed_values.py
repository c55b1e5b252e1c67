import pytest

from .samples import NEW_A, NEW_B, SRV, A, B, call, cluster, has, output

REBUILT = f"{{ srv_address = {NEW_A}.{SRV} }}"
SKIPPED = "# tf-migrate-ignore: later\n"


@pytest.fixture
def settled(migrate, tree):
    """Also checks that a second run has nothing to do."""

    def run(files):
        result = migrate(files)
        assert migrate(result.changed).changed == {}
        return result

    return run


@pytest.mark.parametrize(
    "value",
    [
        "[for v in [X, var.other] : v.srv_address]",
        "{ a = X, b = var.other }[var.which].srv_address",
        "concat([X], var.others)[*].srv_address",
        "flatten([[X], var.others])[1].srv_address",
        "try(var.other, X).srv_address",
        "merge({ a = X }, var.others).a.srv_address",
        "merge(X, var.other).srv_address",
        'merge({ srv_address = "none" }, X).srv_address',
        'lookup(var.others, "a", X).srv_address',
        "values({ a = X, b = var.other })[0].srv_address",
        "element([X, var.other], 3).srv_address",
        "merge(X, { connection_strings = 1 }).srv_address",
        'lookup([X, var.other][var.n], "srv_address", "none")',
    ],
)
def test_a_cluster_among_other_values_is_rebuilt_with_what_is_read(settled, value):
    changed, findings = settled(cluster("a") + output(value.replace("X", A)))
    assert has(changed["main.tf"], "value = " + value.replace("X", REBUILT))
    assert findings == []


@pytest.mark.parametrize(
    ("value", "after"),
    [
        ("[X, var.other][0].READ", None),
        ("{ a = X, b = var.other }.a.READ", None),
        ("merge(var.others, { a = X }).a.READ", None),
        ('merge(X, { env = "prod" }).READ', None),
        ("merge({ a = X }, {}).a.READ", None),
        ("(var.on ? X : null).READ", None),
        ("[for pair in setproduct([X], var.users) : pair[0].READ]", None),
        ("[for k, v in toset([X]) : k.READ]", None),
        ("[for v in [X, var.other] : v.name]", None),
        ('merge(X, { srv_address = "own" }).srv_address', None),
        ("(var.on ? [X] : null)[*].mongo_uri", "in (var.on ? [X] : null)[*] :"),
    ],
)
def test_a_cluster_that_is_told_apart_is_read_in_its_new_shape(settled, value, after):
    changed, _ = settled(
        cluster("a") + output(value.replace("X", A).replace("READ", "srv_address"))
    )
    assert has(changed["main.tf"], (after or value).replace("X", NEW_A).replace("READ", SRV))


def test_lists_maps_and_nulls_are_rebuilt_element_by_element(settled):
    text = settled(
        cluster("a", "count = var.n")
        + cluster("b", "for_each = var.names")
        + output(f"concat({A}, var.others)[*].srv_address", "listed")
        + output(f"merge({B}, var.others).x.srv_address", "keyed")
        + output(f"[one({A}), var.other][var.n].srv_address", "optional")
    ).changed["main.tf"]
    element = f"{{ srv_address = cluster.{SRV} }}"
    assert has(text, f"concat([for cluster in {NEW_A} : {element}], var.others)")
    assert has(text, f"merge({{ for key, cluster in {NEW_B} : key => {element} }}, var.others)")
    assert has(text, f"one([for cluster in {NEW_A} : {element}])")


def test_only_the_nested_attributes_that_are_read_are_rebuilt(settled):
    value = f"[for v in [{A}, var.other] : [for z in v.replication_specs : z.num_shards]]"
    changed, findings = settled(cluster("a") + output(value))
    zone = f"{{ num_shards = length({NEW_A}.replication_specs) }}"
    assert has(changed["main.tf"], f"[{{ replication_specs = [{zone}] }}, var.other]")
    assert findings == []


def test_an_attribute_of_the_other_value_is_not_asked_of_the_cluster(settled):
    value = f'[for v in [{A}, {{ url = "u" }}] : try(v.url, v.srv_address)]'
    assert has(settled(cluster("a") + output(value)).changed["main.tf"], value.replace(A, REBUILT))


def test_a_rebuild_serves_every_later_reader(settled):
    text = settled(
        cluster("a")
        + f"locals {{\n  both = {{ a = {A}, b = var.other }}\n}}\n"
        + output("local.both[var.which].srv_address", "mixed")
        + output("[local.both.a][0].cloud_backup", "alone")
    ).changed["main.tf"]
    assert has(text, f"cloud_backup = {NEW_A}.backup_enabled, srv_address = {NEW_A}.{SRV}")
    assert has(text, "value = [local.both.a][0].cloud_backup")


def test_a_cluster_that_stays_is_read_as_it_was(migrate):
    value = f"[for v in [{A}, {B}] : v.srv_address]"
    changed, _ = migrate(cluster("a") + SKIPPED + cluster("b") + output(value))
    assert has(changed["main.tf"], value.replace(A, REBUILT))


@pytest.mark.parametrize("value", [f"(var.on ? {A} : {B}).name", f"tolist([{A}, {B}])[0].name"])
def test_a_cluster_that_must_share_its_type_with_one_that_stays_is_refused(migrate, value):
    result = migrate(cluster("a") + SKIPPED + cluster("b") + output(value))
    assert (result.changed, result.names()) == ({}, ["unsupported-read"])


def test_an_override_replaces_a_local(settled):
    changed, _ = settled(
        {
            "main.tf": cluster("a")
            + f"locals {{\n  db = {A}\n}}\n"
            + output("local.db.srv_address"),
            "override.tf": 'locals {\n  db = { srv_address = "x" }\n}\n',
        }
    )
    assert has(changed["main.tf"], "value = local.db.srv_address")


def test_the_key_of_a_loop_over_the_zones_is_still_the_zone(migrate):
    value = f"[for k, v in {A}.replication_specs : k.num_shards]"
    text = migrate(cluster("a") + output(value)).changed["main.tf"]
    assert has(text, "for k, v in toset([{") and has(text, ": k.num_shards]")


def test_each_value_is_followed_in_an_import_block(settled):
    block = (
        f"import {{\n  for_each = {A}\n  to = terraform_data.x[each.value.srv_address]\n"
        "  id = each.value.cloud_backup\n}\n"
    )
    text = settled(cluster("a", "for_each = var.names") + block).changed["main.tf"]
    assert has(text, f"to = terraform_data.x[each.value.{SRV}] id = each.value.backup_enabled")


def test_a_guarded_read_still_fails_where_there_is_no_cluster(settled):
    text = cluster("a", "count = var.n") + output(
        f"try(tolist({A}[0].replication_specs)[0].num_shards, 0)"
    )
    advanced = """\
resource "mongodbatlas_advanced_cluster" "c" {
  count        = var.n
  project_id   = "p"
  name         = "c"
  cluster_type = "REPLICASET"
  replication_specs {
    region_configs {
      provider_name = "AWS"
      region_name   = "EU_WEST_1"
      priority      = 7
      electable_specs {
        instance_size = "M10"
        node_count    = 3
      }
    }
  }
}
"""
    zone = "mongodbatlas_advanced_cluster.c[0].replication_specs[0]"
    after = settled(text + advanced + output(f"try({zone}.num_shards, 0)", "c")).changed["main.tf"]
    assert has(after, f"try(length({NEW_A}[0].replication_specs), 0)")
    assert has(after, f"length({zone}) > 0 ? 1 : null")


READER = 'variable "db" {}\n' + output("var.db.srv_address")


def test_a_module_with_one_caller_learns_the_new_shape(settled):
    files = {"main.tf": cluster("a") + call("x", "./app", f"db = {A}"), "app/main.tf": READER}
    assert has(settled(files).changed["app/main.tf"], f"var.db.{SRV}")


@pytest.mark.parametrize(
    "others",
    [
        {"other.tf": call("y", "./app", "db = var.other")},
        {"app/main.tftest.hcl": 'run "it" {\n  variables {\n    db = {}\n  }\n}\n'},
        {
            "other.tf": call("y", "./app"),
            "app/main.tf": READER.replace("{}", '{\n  default = { srv_address = "d" }\n}'),
        },
    ],
)
def test_a_module_that_is_also_given_other_values_keeps_the_old_shape(settled, others):
    files = {"main.tf": cluster("a") + call("x", "./app", f"db = {A}"), "app/main.tf": READER}
    changed, _ = settled(files | others)
    assert list(changed) == ["main.tf"] and has(changed["main.tf"], f"db = {REBUILT}")


@pytest.mark.parametrize(
    ("declared", "given"),
    [
        ("object({ srv_address = string })", "X"),
        ("list(object({ srv_address = string }))", "[X]"),
        ("map(object({ srv_address = string }))", '{ a = X, b = { srv_address = "b" } }'),
        (
            'object({ label = string, db = object({ srv_address = optional(string, "") }) })',
            '{ label = "x", db = X }',
        ),
    ],
)
def test_a_typed_variable_is_given_the_attributes_that_it_names(settled, declared, given):
    changed, _ = settled(
        {
            "main.tf": cluster("a") + call("x", "./app", "db = " + given.replace("X", A)),
            "app/main.tf": f'variable "db" {{\n  type = {declared}\n}}\n',
        }
    )
    assert has(changed["main.tf"], "db = " + given.replace("X", REBUILT))


def test_a_type_that_names_only_what_stays_needs_no_rebuild(settled):
    files = {
        "main.tf": cluster("a") + call("x", "./app", f"db = {A}"),
        "app/main.tf": 'variable "db" {\n  type = object({ name = string })\n}\n',
    }
    assert f"db = {NEW_A}\n" in settled(files).changed["main.tf"]


def test_a_module_that_feeds_another_call_of_itself_keeps_the_old_shape(migrate):
    changed, _ = migrate(
        {
            "main.tf": cluster("a")
            + call("x", "./pass", f"db = {A}")
            + call("y", "./pass", "db = module.x.o")
            + output("module.y.o.srv_address"),
            "pass/main.tf": 'variable "db" {}\n' + output("var.db"),
        }
    )
    assert has(changed["main.tf"], f"srv_address = {NEW_A}.{SRV}")
    assert has(changed["main.tf"], "value = module.y.o.srv_address")
