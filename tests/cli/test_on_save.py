import subprocess
import sys
from pathlib import Path

import pytest

from ..samples import BROKEN, CLUSTER, READER, UNRELATED, VERSIONS


@pytest.fixture
def save(tree, cli):
    def run(buffer, *flags, name="main.tf"):
        before = tree.contents()
        result = cli("rewrite", "-", "--stdin-filename", name, *flags, stdin=buffer)
        assert tree.contents() == before
        return result

    return run


def test_the_buffer_is_rewritten_as_the_file_would_be(tree, cli, save):
    buffer = "\ufeff" + (CLUSTER + READER).replace("\n", "\r\n")
    tree.write({"main.tf": "an older text {", "other.tf": UNRELATED})
    run = save(buffer)
    tree.write({"main.tf": buffer})
    cli("rewrite")
    assert (run.status, run.out) == (0, tree.read("main.tf")) and run.out != buffer


def test_a_file_in_a_folder_that_does_not_exist_yet(save):
    assert "mongodbatlas_advanced_cluster" in save(CLUSTER, name="new/main.tf").out


@pytest.mark.parametrize("sibling", [READER, VERSIONS])
def test_what_needs_another_file_is_left_with_the_command_to_run(tree, save, sibling):
    tree.write({"other.tf": sibling})
    run = save(CLUSTER)
    assert (run.status, run.out) == (0, CLUSTER) and "tf-migrate rewrite" in run.err


@pytest.mark.parametrize(
    "files",
    [
        {"other.tf": BROKEN + "# mongodbatlas"},
        {".tf-migrate.toml": 'exclude = ["main.tf"]'},
        {"shared/db.tf": CLUSTER, "main.tf": Path("shared/db.tf")},
    ],
    ids=["broken-sibling", "excluded", "linked"],
)
def test_a_buffer_that_must_stay_comes_back_with_status_0(tree, save, files):
    tree.write(files)
    assert save(CLUSTER)[:2] == (0, CLUSTER)


def test_a_variables_file_comes_back(save):
    assert save('mongodbatlas_key = "', name="a.tfvars") == (0, 'mongodbatlas_key = "', "")


@pytest.mark.parametrize(
    ("buffer", "message"),
    [(BROKEN.encode() + CLUSTER.encode(), "main.tf:2:10: "), (b"\n# \xff", "main.tf:2: ")],
)
def test_an_unreadable_buffer_is_echoed_with_status_2(save, buffer, message):
    run = save(buffer)
    assert (run.status, run.out.encode(errors="surrogateescape")) == (2, buffer)
    assert message in run.err


def test_the_buffer_is_echoed_despite_faulty_settings(tree, save):
    tree.write({".tf-migrate.toml": "target = 9"})
    assert save(CLUSTER)[:2] == (2, CLUSTER)


def test_check_and_diff_report_on_the_buffer(save):
    assert save(CLUSTER, "--check")[:2] == (1, "")
    assert save(UNRELATED, "--check")[:2] == (0, "")
    assert "+++ b/main.tf" in save(CLUSTER, "--diff").out


def test_nothing_to_migrate_loads_none_of_the_machinery():
    buffer = "\ufeffhalf typed = [ # é\r\n".encode()
    command = ["-X", "importtime", "-m", "tf_migrate", "rewrite", "-", "--stdin-filename", "a.tf"]
    run = subprocess.run([sys.executable, *command], input=buffer, capture_output=True, check=True)
    imported = {line.split()[-1] for line in run.stderr.decode().splitlines()}
    assert run.stdout == buffer and "argparse" in imported
    assert not imported & {"tf_migrate.hcl", "tf_migrate.engine", "dataclasses", "shutil"}


def test_the_settings_can_let_a_save_write_the_rest_of_the_module(tree, cli):
    tree.write({".tf-migrate.toml": 'on-save = "module"', "main.tf": CLUSTER, "out.tf": READER})
    run = cli("rewrite", "-", "--stdin-filename", "main.tf", stdin=CLUSTER)
    assert "advanced_cluster" in run.out and "advanced_cluster" in tree.read("out.tf")
    assert tree.read("main.tf") == CLUSTER


def test_a_module_that_cannot_be_written_leaves_the_buffer(tree, save, read_only):
    tree.write({".tf-migrate.toml": 'on-save = "module"', "out.tf": READER})
    read_only("out.tf")
    run = save(CLUSTER)
    assert (run.status, run.out) == (0, CLUSTER) and "write-failed" in run.err


def test_one_cluster_loads_nothing_that_it_has_no_use_for(tree):
    tree.write({"main.tf": CLUSTER})
    code = "import sys; from tf_migrate.cli import main; main(['rewrite']); print(*sys.modules)"
    code += "; import typing_extensions"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "advanced_cluster" in tree.read("main.tf")
    unwanted = {"typing_extensions", "inspect", "lzma", "lark", "tomllib", "subprocess", "yaml"}
    assert not unwanted.intersection(run.stdout.split())
