"""tests/provider/test_suites.py runs such suites. These pin the text, and the findings."""

import pytest

from ..samples import CLUSTER, SHARDED, output

MAIN = "mongodbatlas_cluster.main"
TEST = "main.tftest.hcl"
SOURCE = 'data "mongodbatlas_cluster" "shared" {\n  project_id = "p"\n  name       = "shared"\n}\n'


def mock(*values, type="mongodbatlas_cluster", keyword="resource"):
    lines = "".join(f"      {value}\n" for value in values)
    return f'  mock_{keyword} "{type}" {{\n    defaults = {{\n{lines}    }}\n  }}\n'


def provider(*mocks):
    return 'mock_provider "mongodbatlas" {\n' + "\n".join(mocks) + "}\n"


def new(*values):
    return mock(*values, type="mongodbatlas_advanced_cluster")


def test_values_move_to_where_they_are_read_and_keep_their_comments(migrate):
    old = mock("# For the app.", 'srv_address = "srv"', "cloud_backup = true # always")
    changed, findings = migrate({"main.tf": CLUSTER, TEST: provider(old)})
    assert findings == []
    assert changed[TEST] == provider(
        new(
            "connection_strings = {",
            "  # For the app.",
            '  standard_srv = "srv"',
            "}",
            "backup_enabled = true # always",
        )
    )


def test_target_1_keeps_the_list_of_connection_strings(migrate):
    old = mock('srv_address = "srv"', 'connection_strings = [{ standard = "uri" }]')
    files = {"main.tf": CLUSTER, TEST: provider(old)}
    changed, findings = migrate(files, target=1, assume_root=True)
    assert ("test-values", TEST, 1) in findings  # A mock provider cannot import.
    assert changed[TEST] == provider(
        new('connection_strings = [{ standard = "uri", standard_srv = "srv" }]')
    )


def test_a_mock_whose_values_keep_their_place_keeps_its_text(migrate):
    values = ('cluster_id   =  "1"', "", 'state_name = "IDLE",')
    changed, _ = migrate({"main.tf": CLUSTER, TEST: provider(mock(*values))})
    assert changed[TEST] == provider(new(*values))


def test_an_empty_mock_gets_a_container_only_if_one_is_read(migrate):
    files = {"main.tf": CLUSTER, TEST: 'mock_provider "mongodbatlas" {}\n'}
    assert TEST not in migrate(files).changed
    changed, findings = migrate(files | {"out.tf": output(f"{MAIN}.container_id")})
    assert "container_id = { mocked = " in changed[TEST]
    assert findings == []


@pytest.mark.parametrize(
    "values, read",
    [
        (
            ['connection_strings = [{ private_endpoint = [{ type = "MONGOD" }] }]'],
            "connection_strings[0].private_endpoint",
        ),
        (['srv_address = "a"', 'connection_strings = [{ standard_srv = "b" }]'], "srv_address"),
        (["num_shards = 4"], "num_shards"),
    ],
)
def test_a_value_with_no_place_is_reported_only_if_it_is_read(migrate, values, read):
    files = {"main.tf": CLUSTER, TEST: provider(mock(*values))}
    assert migrate(files).findings == []
    files["out.tf"] = output(f"{MAIN}.{read}")
    assert migrate(files).findings == [("test-values", TEST, 4)]


def test_the_specs_of_a_data_source_cannot_be_mocked(migrate):
    size = "provider_instance_size_name"
    test = provider(mock(f'{size} = "M10"', keyword="data"))
    files = {"main.tf": SOURCE + output(f"data.mongodbatlas_cluster.shared.{size}"), TEST: test}
    changed, findings = migrate(files)
    assert findings == [("test-values", TEST, 4)]
    assert "value = try(" in changed["main.tf"]
    assert "replication_specs" not in changed[TEST]


def test_mocks_of_both_types_become_one(migrate):
    test = provider(new('connection_strings = [{ private = "a" }]'), mock('srv_address = "b"'))
    changed, _ = migrate({"main.tf": CLUSTER + SHARDED, TEST: test})
    assert changed[TEST] == provider(
        new('connection_strings = { private = "a", standard_srv = "b" }')
    )


def test_a_cluster_that_stays_keeps_its_mock(migrate, tree):
    kept = "# tf-migrate-ignore: retiring\n" + CLUSTER.replace('"main"', '"kept"')
    old = mock('srv_address = "srv"')
    changed, _ = migrate({"main.tf": CLUSTER + kept, TEST: provider(old)})
    assert changed[TEST] == provider(old, new('connection_strings = { standard_srv = "srv" }'))
    assert migrate(changed).changed == {}


def test_a_mock_that_an_earlier_run_missed_is_finished(migrate):
    migrated = migrate(CLUSTER).changed
    changed, _ = migrate(migrated | {TEST: provider(mock('srv_address = "srv"'))})
    assert changed == {TEST: provider(new('connection_strings = { standard_srv = "srv" }'))}
    stale = provider(new('connection_strings = [{ standard_srv = "srv" }]'))
    assert migrate(migrated | {TEST: stale}).changed == changed
    assert migrate(migrated | changed).changed == {}


def test_opentofu_gets_whole_connection_strings(migrate):
    name = "main.tofutest.hcl"
    changed, _ = migrate({"main.tf": CLUSTER, name: provider(mock('srv_address = "srv"'))})
    for member in ('standard_srv     = "srv"', 'private_srv      = ""', "private_endpoint = []"):
        assert member in changed[name]


def test_a_renamed_attribute_of_another_type_is_renamed_in_its_mock(migrate):
    type = "mongodbatlas_cloud_backup_schedule"
    schedule = SOURCE.replace("mongodbatlas_cluster", type)
    old = mock('copy_settings = [{ replication_spec_id = "z" }]', type=type, keyword="data")
    changed, _ = migrate({"main.tf": schedule, TEST: provider(old)})
    assert changed[TEST] == provider(old.replace("replication_spec_id", "zone_id"))
