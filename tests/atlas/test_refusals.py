"""What cannot be converted whole stays as it is, with an error on the line at fault."""

import pytest

from ..samples import CLUSTER, READER, SHARDED, VERSIONS, adding, call, output


@pytest.mark.parametrize(
    "text, name, line",
    [
        (adding(CLUSTER, "disk_size = 10"), "unknown-argument", 7),
        (adding(CLUSTER, "advanced_configuration {", "oplog = 1", "}"), "unknown-argument", 8),
        (adding(CLUSTER, "num_shards = 51"), "invalid-input", 7),
        (adding(CLUSTER, 'dynamic "tags" {}'), "invalid-input", 7),
        (CLUSTER.replace("provider_region_name", "#"), "no-region", 1),
        (CLUSTER.replace('"main"', '"my db"'), "invalid-input", 1),
        (CLUSTER.replace('"main"', '"-db"'), "invalid-input", 1),
        (CLUSTER + "stray = mongodbatlas_cluster.main.name\n", "invalid-input", 8),
        (CLUSTER + output("mongodbatlas_cluster.main.mongo_uri_updated"), "unsupported-read", 9),
        (
            CLUSTER + output("mongodbatlas_cluster.main.connection_strings[0][0]"),
            "invalid-input",
            9,
        ),
        (SHARDED.replace("instance_size", "instance"), "unknown-argument", 13),
    ],
)
def test_the_resource_is_left_alone(migrate, text, name, line):
    assert migrate(text) == ({}, [(name, "main.tf", line)])


def test_one_cluster_does_not_stop_another(migrate):
    stuck = adding(CLUSTER, "typo = 1").replace('"main"', '"stuck"')
    changed, findings = migrate({"main.tf": CLUSTER, "stuck.tf": stuck, "out.tf": READER})
    assert (set(changed), findings) == (
        {"main.tf", "out.tf"},
        [("unknown-argument", "stuck.tf", 7)],
    )


def test_a_cluster_that_stays_in_blocks_holds_back_its_callers(migrate):
    files = {"main.tf": VERSIONS + CLUSTER + call("./db"), "db/main.tf": adding(SHARDED, "x = 1")}
    result = migrate(files)
    assert (result.changed, result.names()) == ({}, ["unknown-argument", "held-back"])


def test_a_reader_in_an_excluded_file_blocks_its_cluster(migrate):
    result = migrate({"main.tf": CLUSTER, "out.tf": READER}, exclude=("out.tf",))
    assert result == ({}, [("file-not-editable", "out.tf", 2)])


def test_target_1_needs_evidence_of_a_root_module(migrate):
    assert migrate(CLUSTER, target=1) == ({}, [("needs-root-module", "main.tf", 1)])
    assert "import {" in migrate(CLUSTER + 'provider "mongodbatlas" {}\n', target=1)[0]["main.tf"]


def test_target_1_never_takes_a_called_module_for_a_root(migrate):
    result = migrate({"main.tf": call("./db"), "db/main.tf": CLUSTER}, target=1, assume_root=True)
    assert result == ({}, [("needs-root-module", "db/main.tf", 1)])


def test_target_1_is_no_way_back_from_provider_2(migrate):
    files = {"main.tf": CLUSTER, "versions.tf": VERSIONS.replace("1.41", "2.1")}
    assert migrate(files, target=1, assume_root=True) == ({}, [("already-on-2", "main.tf", 1)])


def test_a_comment_or_a_flag_leaves_a_cluster_with_its_readers(migrate):
    assert migrate("# tf-migrate-ignore: retired in May\n" + CLUSTER + READER) == ({}, [])
    assert migrate(CLUSTER + READER, select=("teams",)) == ({}, [])


def test_hiding_an_error_does_not_hide_that_the_cluster_stays(migrate):
    result = migrate(adding(CLUSTER, "typo = 1 # tf-migrate-ignore: later"))
    assert result == ({}, [("error-hidden", "main.tf", 1)])


def test_a_comment_that_holds_back_other_clusters_does_not_hide_that(migrate):
    result = migrate("# tf-migrate-ignore: later\n" + SHARDED + CLUSTER)
    assert result == ({}, [("held-back", "main.tf", 2)])
