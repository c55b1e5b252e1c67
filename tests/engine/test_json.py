"""Whole runs on JSON configuration."""

import json

import pytest

from tf_migrate import Options, rewrite

from ..samples import CLUSTER, VERSIONS

ADVANCED = "mongodbatlas_advanced_cluster"
LEGACY = {
    "//": "Holds the ledger.",
    "project_id": "5f1a2b3c4d5e6f7a8b9c0d1e",
    "name": "ledger",
    "provider_name": "AWS",
    "provider_region_name": "US_EAST_1",
    "provider_instance_size_name": "M30",
    "tags": [{"//": "For billing.", "key": "team", "value": "${var.team}"}],
    "labels": [],
}
REGION = {"provider_name": "AWS", "region_name": "US_EAST_1", "priority": 7}
NODES = {"instance_size": "M30", "node_count": 3}
STRINGS = {"output": {"o": {"value": f"${{{ADVANCED}.db.connection_strings}}"}}}


def resource(type, body, name="db"):
    return {"resource": {type: {name: body}}}


def advanced(nodes=NODES, **zone):
    zones = [{**zone, "region_configs": [{**REGION, "electable_specs": nodes}]}]
    body = {"project_id": "p", "name": "db", "cluster_type": "SHARDED", "replication_specs": zones}
    return resource(ADVANCED, body)


@pytest.fixture
def migrate(tree):
    def run(data, others={"versions.tf": VERSIONS}, **options):  # noqa: B006
        tree.write({"main.tf.json": json.dumps(data, indent=2), **others})
        assert not rewrite(options=Options(**options), write=True).has_errors
        assert rewrite(options=Options(**options)).files == []
        return json.loads(tree.read("main.tf.json"))

    return run


def test_a_cluster_becomes_real_json(migrate):
    after = migrate(resource("mongodbatlas_cluster", LEGACY))
    assert after["moved"] == [{"from": "mongodbatlas_cluster.db", "to": f"{ADVANCED}.db"}]
    assert after["resource"] == {
        ADVANCED: {
            "db": {
                "//": ["Holds the ledger.", "For billing."],
                "project_id": LEGACY["project_id"],
                "name": "ledger",
                "cluster_type": "REPLICASET",
                "replication_specs": [{"region_configs": [{**REGION, "electable_specs": NODES}]}],
                "tags": {"team": "${var.team}"},
            }
        }
    }


def test_a_key_may_come_once_for_each_block(tree):
    text = json.dumps(resource("mongodbatlas_cluster", LEGACY))
    tree.write({"m.tf.json": text.replace('"labels": []', '"tags": {"key": "a", "value": "b"}')})
    assert '"tags": {"team": "${var.team}", "a": "b"}}' in rewrite().files[0].after


def test_target_1_and_then_target_2(migrate):
    first = migrate(advanced([NODES], num_shards=2), target=1)
    assert first["resource"][ADVANCED]["db"]["dynamic"]["replication_specs"]["for_each"] == (
        "${range(2)}"
    )
    assert migrate(first, {})["resource"][ADVANCED]["db"]["replication_specs"].startswith("${[for")


def test_a_file_as_saved_on_windows(tree):
    text = json.dumps(resource("mongodbatlas_cluster", LEGACY), indent="\t")[:-1] + "}\n"
    text = text.replace('"M30"', '"M30",\n\t\t\t\t"disk_size_gb": 40.50')
    tree.write({"a/m.tf.json": text, "b/m.tf.json": "\ufeff" + text.replace("\n", "\r\n")})
    clean, saved = (file.after for file in rewrite().files)
    assert saved == "\ufeff" + clean.replace("\n", "\r\n")
    assert '\t"disk_size_gb": 40.50' in clean and "\n " not in clean


@pytest.mark.parametrize("keep_versions", [False, True])
def test_what_both_providers_read_is_converted_once(migrate, keep_versions):
    after = migrate(advanced() | STRINGS, keep_versions=keep_versions)
    assert after["output"] != STRINGS["output"]
    assert ("//" in after["resource"][ADVANCED]["db"]) == keep_versions


def test_what_both_providers_read_is_left_alone_under_a_constraint_of_2(migrate):
    data = advanced() | STRINGS
    assert migrate(data, {"versions.tf": VERSIONS.replace("1.41", "2.0")}) == data


def test_blocks_are_converted_under_a_constraint_of_2(migrate):
    assert (
        migrate(advanced([NODES]), {"versions.tf": VERSIONS.replace("1.41", "2.0")}) == advanced()
    )


def test_a_block_that_became_an_object_leaves_its_array(migrate):
    def access_list(timeouts):
        body = {"project_id": "p", "cidr_block": "192.0.2.0/24", "timeouts": timeouts}
        return resource("mongodbatlas_project_ip_access_list", body)

    assert migrate(access_list([{"read": "5m"}])) == access_list({"read": "5m"})


def test_readers_and_a_constraint_for_a_native_cluster(migrate):
    def data(version, address, strings):
        provider = {"source": "mongodb/mongodbatlas", "version": version}
        return {
            "terraform": {"required_providers": {"mongodbatlas": provider}},
            "locals": {"uri": f'"${{{address}.{strings}.standard_srv}}/app" $${{raw}}'},
            "output": {"o": {"value": "${local.uri}", "depends_on": [address]}},
        }

    before = data("~> 1.41", "mongodbatlas_cluster.main", "connection_strings[0]")
    after = data("~> 2.0", f"{ADVANCED}.main", "connection_strings")
    assert migrate(before, {"db.tf": CLUSTER}) == after


def test_a_comment_leaves_a_cluster_alone(migrate):
    data = resource("mongodbatlas_cluster", LEGACY | {"//": "tf-migrate-ignore: retires in May"})
    assert migrate(data, {}) == data


def test_a_generated_file_is_left_to_its_program(tree):
    data = {"//": {"metadata": {"stackName": "db"}}} | resource("mongodbatlas_cluster", LEGACY)
    tree.write({"cdk.tf.json": json.dumps(data, indent=2)})
    result = rewrite()
    [finding] = result.findings
    assert (finding.name, finding.location.line, result.files) == ("json-configuration", 9, [])
    assert "cdk.tf.json, which is generated by CDKTF" in finding.message


def test_a_refusal_points_into_the_json(tree):
    data = resource("mongodbatlas_cluster", {"colour": "red"} | LEGACY)
    tree.write({"main.tf.json": json.dumps(data, indent=2)})
    [finding] = rewrite().findings
    assert (finding.name, finding.location.line, finding.location.column) == (
        "unknown-argument",
        5,
        9,
    )
