"""What single reads of a cluster become, and which of them get a warning."""

import pytest

from ..samples import CLUSTER, SHARDED, VERSIONS, adding, call, output

MAIN, NEW = "mongodbatlas_cluster.main", "mongodbatlas_advanced_cluster.main"
EVENTS = "mongodbatlas_advanced_cluster.events"


def spread(cloud='"AWS"', first='"US_WEST_2"'):
    regions = [('"US_EAST_1"', 6), (first, 7)]
    lines = ['cluster_type = "REPLICASET"', "replication_specs {", "num_shards = 1"]
    for name, priority in regions:
        settings = [f"region_name = {name}", f"priority = {priority}", "electable_nodes = 3"]
        lines += ["regions_config {", *settings, "}"]
    plain = CLUSTER.replace('"AWS"', cloud).replace(
        '  provider_region_name        = "US_EAST_1"\n', ""
    )
    return adding(plain, *lines, "}")


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize(
    "cluster, read, warnings",
    [
        (CLUSTER, f"one(values({NEW}.replication_specs[0].container_id))", []),
        (spread(), '.container_id["AWS:US_WEST_2"]', ["container-changes"]),
        (spread('"GCP"'), '.container_id["GCP:US_WEST_2"]', []),
        (spread('"GCP"', "var.region"), f"values({NEW}.replication_specs[0].container_id)[0]", []),
        (spread("var.cloud"), "local.main_primary_region.region_name", ["container-changes"]),
    ],
)
def test_container_id(migrate, cluster, read, warnings):
    result = migrate(cluster + output(f"{MAIN}.container_id"))
    assert read in squeezed(result.changed["main.tf"])
    assert result.names() == warnings
    assert max(map(len, result.changed["main.tf"].splitlines())) <= 120


@pytest.mark.parametrize("cluster, warnings", [(CLUSTER, []), (spread(), ["value-changes"])])
@pytest.mark.parametrize("target", [1, 2])
def test_private_links_are_rebuilt(migrate, cluster, warnings, target):
    read = output(f'lookup({MAIN}.connection_strings[0].aws_private_link_srv, "vpce-1")')
    result = migrate(cluster + read, target=target, assume_root=True)
    assert "endpoint.endpoint_id => link.srv_connection_string" in result.changed["main.tf"]
    assert 'lookup(local.main_aws_private_link_srv, "vpce-1")' in result.changed["main.tf"]
    assert [name for name in result.names() if name == "value-changes"] == warnings


def test_a_private_link_that_a_caller_reads_is_rebuilt(migrate):
    reader = output('module.child.value[0].aws_private_link["vpce-1"]')
    child = CLUSTER + output(f"{MAIN}.connection_strings")
    changed, findings = migrate({"main.tf": call("./db") + reader, "db/main.tf": child})
    assert "endpoint.endpoint_id => link.connection_string" in "".join(changed.values())
    assert findings == []


def test_whole_connection_strings_keep_their_value(migrate):
    changed, findings = migrate(CLUSTER + output(f"{MAIN}.connection_strings"))
    strings = f"{NEW}.connection_strings"
    rebuilt = f"[merge({strings},{{private_endpoint=coalesce({strings}.private_endpoint,[])}})]"
    assert rebuilt in squeezed(changed["main.tf"])
    assert findings == []


@pytest.mark.parametrize(
    "read, part", [("connection_strings", "merge("), ("tags", "toset("), ("mongo_uri", "split(")]
)
def test_an_old_shape_that_is_needed_twice_is_built_once(migrate, read, part):
    first = output(f"{MAIN}.{read}")
    after = migrate(CLUSTER + first + first.replace('"value"', '"other"')).changed["main.tf"]
    assert after.count(part) == 1
    assert after.count(f"value = local.main_{read}\n") == 2


def schedule(*lines):
    return adding('resource "mongodbatlas_cloud_backup_schedule" "copy" {\n}\n', *lines)


def copy(value):
    return ["copy_settings {", f"replication_spec_id = {value}", "}"]


def copies(collection, value):
    return [
        'dynamic "copy_settings" {',
        f"for_each = {collection}",
        "content {",
        *copy(value)[1:],
        "}",
    ]


@pytest.mark.parametrize(
    "child, lines",
    [
        ("X.replication_specs[0].id", copy("module.child.value")),
        ("X.replication_specs.*.id", copy("module.child.value[0]")),
        ("X.replication_specs", copy("module.child.value[0].id")),
        ("X.replication_specs", copy("tolist(module.child.value)[0].id")),
        ("X", copy("one(module.child.value.replication_specs[*].id)")),
        ("X.replication_specs[*].id", copies("module.child.value", "copy_settings.value")),
        ("X.replication_specs[*].id", copies("toset(module.child.value)", "copy_settings.key")),
        ("X.replication_specs", copies("module.child.value", "copy_settings.value.id")),
        (
            "{ for s in X.replication_specs : s.zone_name => s.id }",
            copies("module.child.value", "copy_settings.value"),
        ),
    ],
)
def test_a_spec_id_becomes_a_zone_id_however_it_travels(migrate, child, lines):
    files = {"main.tf": call("./db") + schedule(*lines)}
    result = migrate(files | {"db/main.tf": SHARDED + output(child.replace("X", EVENTS))})
    assert "zone_id=" in squeezed(result.changed["main.tf"])
    assert "replication_spec_id" not in result.changed["main.tf"]
    assert ".zone_id" in "".join(result.changed.values())
    assert "removed-argument" not in result.names()


def peering(*lines):
    return adding('resource "mongodbatlas_network_peering" "app" {\n}\n', *lines)


@pytest.mark.parametrize(
    "lifecycle, ignored",
    [
        ([], "[container_id]"),
        (["lifecycle {", "ignore_changes = [vpc_id]", "}"], "vpc_id,container_id,]"),
        (["lifecycle {", "ignore_changes = all", "}"], "all"),
    ],
)
def test_a_peering_keeps_its_container(migrate, lifecycle, ignored):
    root = call("./db") + peering("container_id = module.child.value", *lifecycle)
    result = migrate({"main.tf": root, "db/main.tf": spread() + output(f"{MAIN}.container_id")})
    assert ignored + "}" in squeezed(result.changed.get("main.tf", root))
    assert result.findings == []


def test_the_peering_of_one_region_follows_its_container(migrate):
    text = migrate(CLUSTER + peering(f"container_id = {MAIN}.container_id")).changed["main.tf"]
    assert "ignore_changes" not in text


@pytest.mark.parametrize("type, has_filter", [("clusters", True), ("advanced_clusters", False)])
def test_flex_clusters_are_listed_only_where_they_were(migrate, type, has_filter):
    listing = f'data "mongodbatlas_{type}" "all" {{\n  project_id = "p"\n}}\n'
    read = output(f"data.mongodbatlas_{type}.all.results[*].connection_strings[0].standard")
    changed, _ = migrate(listing + read)
    assert ('!= "FLEX"' in changed["main.tf"]) is has_filter
    assert migrate(changed).changed == {}


REGIONS = "X.replication_specs[0].region_configs"
LINKS = "X.connection_strings.private_endpoint"


@pytest.mark.parametrize(
    "cluster, old, new",
    [
        (
            CLUSTER,
            "flatten([for s in X.connection_strings : s.private_endpoint])",
            f"coalesce({LINKS}, [])",
        ),
        (
            CLUSTER,
            "flatten(X.connection_strings[*].private_endpoint)",
            f"flatten([coalesce({LINKS}, [])])",
        ),
        (CLUSTER, "sort(X.tags[*].key)", "sort(keys(coalesce(X.tags, {})))"),
        (CLUSTER, "X.tags[*].key", "toset([for key, value in"),
        (
            spread(),
            "sum(flatten([for z in X.replication_specs : z.regions_config[*].priority]))",
            "sum(flatten([for z in [X.replication_specs[0]] : z.region_configs[*].priority]))",
        ),
        (
            spread(),
            "toset(X.replication_specs[*].regions_config[*].priority)",
            "toset([local.main_regions_config[*].priority])",
        ),
        (CLUSTER, "length(X.tags)", "length(coalesce(X.tags, {}))"),
        (
            CLUSTER,
            "{ for t in X.tags : lower(t.key) => t.value }",
            "{ for key, value in coalesce(X.tags, {}) : lower(key) => value }",
        ),
        (
            CLUSTER,
            "one(one(X.replication_specs).regions_config).region_name",
            f"{REGIONS}[0].region_name",
        ),
        (spread(), "length(one(X.replication_specs).regions_config)", f"length({REGIONS})"),
        (
            spread(),
            "{ for r in one(X.replication_specs).regions_config : r.region_name => r.priority }",
            f"{{ for r in {REGIONS} : r.region_name => r.priority }}",
        ),
        (
            spread(),
            "[for r in one(X.replication_specs).regions_config : r.priority]",
            "[for r in local.main_regions_config : r.priority]",
        ),
        (CLUSTER, "tolist(X.tags)[0].key", "tolist(toset([for key, value in coalesce(X.tags, {})"),
    ],
)
def test_an_old_shape_is_rebuilt_only_if_its_order_or_all_of_it_is_needed(
    migrate, cluster, old, new
):
    changed, findings = migrate(cluster + f"locals {{\n  read = {old.replace('X', MAIN)}\n}}\n")
    assert squeezed("read = " + new.replace("X", NEW)) in squeezed(changed["main.tf"])
    assert findings == [] and migrate(changed).changed == {}


def test_a_value_with_no_equivalent_can_be_kept_through_the_old_data_source(migrate):
    assert "unsupported-read" in migrate(CLUSTER + output(f"{MAIN}.mongo_uri_updated")).names()
    arguments = f"project_id = {MAIN}.project_id", f"name = {MAIN}.name"
    source = adding('# tf-migrate-ignore\ndata "mongodbatlas_cluster" "main" {\n}\n', *arguments)
    changed, findings = migrate(
        VERSIONS + CLUSTER + source + output(f"data.{MAIN}.mongo_uri_updated")
    )
    assert findings == [] and "~> 2.0" in changed["main.tf"]
    assert f"name = {NEW}.name" in changed["main.tf"] and f"= data.{MAIN}." in changed["main.tf"]


@pytest.mark.parametrize(
    "old, new, findings",
    [
        ("", "[*]", ["value-changes"]),
        ("[0]", "", ["value-changes"]),
        ("[0].oplog_size_mb", ".oplog_size_mb", []),
        ("[*].oplog_size_mb", "[*].oplog_size_mb", []),
    ],
)
def test_options_that_are_handed_on_whole_lack_two_attributes(migrate, old, new, findings):
    result = migrate(CLUSTER + output(f"{MAIN}.advanced_configuration{old}"))
    assert f"value = {NEW}.advanced_configuration{new}\n" in result.changed["main.tf"]
    assert result.names() == findings and migrate(result.changed) == ({}, [])


def test_arguments_name_the_region_if_its_path_makes_one_of_them_too_long(migrate):
    reads = f"""
output "size" {{ value = {MAIN}.provider_instance_size_name }}
output "region" {{ value = {MAIN}.provider_region_name }}
output "text" {{ value = "Its disk has room for ${{{MAIN}.disk_size_gb}} GB" }}
"""
    text = migrate(CLUSTER + reads).changed["main.tf"]
    region = f"{NEW}.replication_specs[0].region_configs[0]"
    assert f"  main_primary_region = {region}\n" in text
    assert "{ value = local.main_primary_region.electable_specs.instance_size }" in text
    assert "{ value = local.main_primary_region.region_name }" in text
    assert f"${{{region}.electable_specs.disk_size_gb}}" in text


@pytest.mark.parametrize(
    "reader",
    [
        'output "size" {\n  value = READ # a remark that goes past the margin\n}\n',
        'resource "terraform_data" "a" {\n  count = var.n\n  triggers_replace = READ\n}\n',
        "locals {\n  " + "long_" * 16 + " = READ\n}\n",
    ],
    ids=["fits", "may not be evaluated", "was too long"],
)
def test_the_path_to_the_region_otherwise_stays_where_it_is_read(migrate, reader):
    reader = reader.replace("READ", f"{MAIN}.provider_instance_size_name")
    assert "primary_region" not in migrate(CLUSTER + reader).changed["main.tf"]
