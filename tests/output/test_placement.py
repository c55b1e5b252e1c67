"""Where new arguments go, so that the author's other lines stay out of the diff."""

import pytest

from tf_migrate import Options, rewrite

IDENTITY = '  project_id = "p"\n  name       = "orders"\n'
WIDE_IDENTITY = '  project_id  = "p"\n  name        = "orders"\n  pit_enabled = false\n'
HARDWARE = """\
  provider_name               = "AWS"
  provider_region_name        = "US_EAST_1"
  provider_instance_size_name = "M10"
"""
VERSION = '  mongo_db_major_version = "8.0"\n'
TYPE_AND_SPECS = '  cluster_type = "REPLICASET"\n  replication_specs = [{\n'


@pytest.fixture
def migrate(tree):
    def run(*paragraphs, newline="\n"):
        text = 'resource "mongodbatlas_cluster" "orders" {\n' + "\n".join(paragraphs) + "}\n"
        tree.write({"main.tf": text.replace("\n", newline)})
        (file,) = rewrite(".", options=Options(assume_root=True)).files
        assert file.after.count("\n") == file.after.count(newline)
        return file.after.replace(newline, "\n")

    return run


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("identity", [IDENTITY, WIDE_IDENTITY])
def test_the_specs_take_the_place_of_the_hardware(migrate, identity, newline):
    text = migrate(identity, HARDWARE, VERSION, newline=newline)
    assert f"{identity}\n{TYPE_AND_SPECS}" in text
    assert f"  }}]\n\n{VERSION}}}\n" in text


def test_the_specs_do_not_come_before_the_name(migrate):
    assert f'"orders" {{\n{IDENTITY}\n{TYPE_AND_SPECS}' in migrate(HARDWARE, IDENTITY)


def test_the_specs_do_not_come_under_a_comment_that_stays(migrate):
    remark = "  # paused = true\n"
    text = migrate(IDENTITY, remark + HARDWARE, VERSION)
    assert text.index(remark) < text.index(VERSION) < text.index(TYPE_AND_SPECS)


def test_the_type_follows_the_name_where_there_is_room(migrate):
    identity = '  project_id             = "p"\n  name                   = "orders"\n'
    text = migrate(identity + VERSION, HARDWARE)
    assert f'{identity}  cluster_type           = "REPLICASET"\n{VERSION}' in text


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_block_that_becomes_an_object_keeps_its_spacing(migrate, newline):
    arguments = "    oplog_size_mb = 2000 # A day.\n    javascript_enabled    = false\n"
    block = f"  advanced_configuration {{\n{arguments}  }}\n"
    text = migrate(IDENTITY, HARDWARE, block, newline=newline)
    assert f"  advanced_configuration = {{\n{arguments}  }}\n" in text
