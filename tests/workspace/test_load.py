import os
from pathlib import Path

import pytest

from tf_migrate.errors import UsageError
from tf_migrate.hcl.syntax.limits import MAX_FILE_SIZE

from ..loading import load_groups
from ..samples import BROKEN, CLUSTER, READER, UNRELATED, call

EXCLUDED = "is excluded"


class View:
    """What was loaded, by relative names."""

    def __init__(self, tree, loaded):
        modules = [module for group in loaded.groups for module in group]
        self.groups = [[tree.name(module.folder) for module in group] for group in loaded.groups]
        self.modules = {tree.name(module.folder): module for module in modules}
        self.frozen = {
            tree.name(file.path): file.frozen and str(file.frozen)
            for m in modules
            for file in m.files
        }
        self.findings = [
            (finding.name, tree.name(finding.location.path), finding.location.line)
            for finding in [
                *loaded.findings,
                *(each for module in modules for each in module.exits),
            ]
        ]


@pytest.fixture
def load(tree):
    def run(files, *paths, **keywords):
        tree.write(files)
        paths = [Path(path) for path in paths or ["."]]
        return View(tree, load_groups(paths, ["mongodbatlas"], **keywords))

    return run


def test_a_module_has_the_files_that_terraform_reads(load):
    read = ["b.tofu", "main.tf", "x.tf.json", "y.tofu.json", "a.tftest.hcl", "tests/b.tofutest.hcl"]
    skipped = [".hidden.tf", "main.tf~", "#main.tf#", "other.hcl", "tests/deep/c.tftest.hcl"]
    files = {**dict.fromkeys(read, READER), **dict.fromkeys(skipped, BROKEN)}
    view = load({**files, "x.tf.json": "{}", "y.tofu.json": "{}", ".#main.tf": Path("nowhere")})
    assert list(view.frozen) == read
    assert view.findings == []


def test_hidden_folders_and_node_modules_are_searched_only_when_named(load):
    files = {f"{name}/main.tf": CLUSTER for name in (".terraform/m", "node_modules/m", "app")}
    assert load(files).groups == [["app"]]
    assert load({}, ".terraform/m").groups == [[".terraform/m"]]


def test_evidence_is_read_and_unreadable_evidence_is_unknown(load):
    evidence = {"a.tfvars": "a = 1", "env/b.tfvars.json": '{"b": 2}', "env/deep/c.tfvars": "c = 3"}
    evidence |= {"d.tfvars": b"\xff", "e.tfvars": "size = {{ size }}"}
    view = load({"main.tf": CLUSTER, ".terraform.lock.hcl": "lock", **evidence})
    names = [file.path.name for file in view.modules["."].tfvars]
    assert names == ["a.tfvars", "b.tfvars.json", "c.tfvars"]
    assert [path.name for path in view.modules["."].unknown_tfvars] == ["d.tfvars", "e.tfvars"]
    assert view.modules["."].lock_file == "lock"
    assert view.findings == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("main.tf", call("../db")),
        ("main.tf", call("./../db/")),
        ("main.tf", call("..\\\\db")),
        ("main.tf", 'module "db" { source /* local */ = "../db" }\n'),
        ("main.tf.json", '{"module": {"db": {"source": "../db"}}}'),
    ],
)
def test_a_local_call_joins_modules(load, name, text):
    view = load({f"app/{name}": text, "db/main.tf": CLUSTER, "other/main.tf": CLUSTER})
    assert view.groups == [["app", "db"], ["other"]]
    assert list(view.modules["app"].sources.values()) == [view.modules["db"]]
    assert view.modules["db"].is_called and not view.modules["app"].is_called


@pytest.mark.parametrize(
    "text", ['# source = "../db"\n', 'resource "x" "y" {\n  source = "../db"\n}\n', call("db")]
)
def test_what_only_looks_like_a_local_call_joins_nothing(load, text):
    view = load({"app/main.tf": text, "app/broken.tf": BROKEN, "db/main.tf": CLUSTER})
    assert (view.groups, view.findings) == ([["db"]], [])


def test_a_test_run_joins_a_module_without_calling_it(load):
    run = 'run "setup" {\n  module {\n    source = "./tests/setup"\n  }\n}\n'
    view = load({"main.tf": UNRELATED, "tests/a.tftest.hcl": run, "tests/setup/main.tf": CLUSTER})
    assert view.groups == [[".", "tests/setup"]]
    assert not view.modules["tests/setup"].is_called


def test_calls_in_a_circle_end(load):
    assert load({"a/m.tf": call("../b"), "b/m.tf": call("../a") + CLUSTER}).groups == [["a", "b"]]


def test_a_syntax_error_stops_its_group_and_no_other(load):
    files = {"app/main.tf": BROKEN + call("../db"), "db/main.tf": CLUSTER, "ok/main.tf": CLUSTER}
    view = load(files)
    assert (view.groups, view.findings) == ([["ok"]], [("syntax-error", "app/main.tf", 2)])


def test_a_module_without_the_needle_is_parsed_only_when_named(load):
    assert load({"vpc/main.tf": BROKEN}).findings == []
    for path in ("vpc", "vpc/main.tf"):
        assert load({}, path).findings == [("syntax-error", "vpc/main.tf", 2)]


@pytest.mark.parametrize(("data", "line"), [(b"\n\n# caf\xe9\n", 3), (CLUSTER.encode("utf-16"), 1)])
def test_a_file_that_is_not_utf8_is_refused_wherever_it_is(load, data, line):
    view = load({"a/main.tf": data, "b/main.tf": CLUSTER})
    assert (view.groups, view.findings) == ([["b"]], [("not-utf8", "a/main.tf", line)])


def test_bom_and_carriage_returns_stay_in_the_text(load):
    text = "\ufeff" + CLUSTER.replace("\n", "\r\n")
    assert load({"main.tf": text}).modules["."].files[0].document.text == text


def test_a_file_over_the_limit_is_refused(load, tree):
    tree.write({"big.tf": ""})
    os.truncate("big.tf", MAX_FILE_SIZE + 1)
    assert load({}).findings == [("file-too-large", "big.tf", 0)]


def test_a_pipe_is_refused_without_waiting_on_it(load):
    os.mkfifo("main.tf")
    assert load({}).findings == [("unreadable-file", "main.tf", 0)]


@pytest.mark.parametrize("path", ["missing", "missing.tf", "notes.txt"])
def test_a_wrong_path_is_a_usage_error(load, path):
    with pytest.raises(UsageError, match=f"^{path}: "):
        load({"notes.txt": ""}, path)


def test_a_folder_without_modules_is_reported(load):
    assert load({"docs/a.md": ""}, "docs").findings == [("no-terraform-files", "docs", 0)]


def test_a_file_brings_its_module_and_those_it_calls(load):
    files = {"a.tf": call("./db"), "b.tf": READER, "db/m.tf": CLUSTER, "other/m.tf": CLUSTER}
    assert load(files, "b.tf").frozen == {"a.tf": None, "b.tf": None, "db/m.tf": None}


def test_a_test_file_brings_the_module_that_it_tests(load):
    assert load({"m.tf": CLUSTER, "tests/a.tftest.hcl": ""}, "tests/a.tftest.hcl").groups == [["."]]


def test_overlapping_paths_load_each_module_once(load):
    assert load({"a/b/m.tf": CLUSTER}, ".", "a", "a/b/m.tf", "a/../a/b").groups == [["a/b"]]


def test_a_module_outside_the_paths_is_frozen_and_reported(load):
    files = {"app/main.tf": call("../app-db"), "app-db/main.tf": CLUSTER}
    view = load(files, "app")
    assert view.frozen == {"app/main.tf": None, "app-db/main.tf": "is outside the given paths"}
    assert view.findings == [("outside-paths", "app/main.tf", 2)]
    assert load({}, "app", "app-db").findings == []


def test_excluded_neighbours_are_frozen(load):
    files = {
        "db/main.tf": CLUSTER + call("../vendor"),
        "db/generated.tf": READER,
        "vendor/main.tf": UNRELATED,
        "legacy/main.tf": call("../db"),
        "legacy/alone/main.tf": CLUSTER,
    }
    assert load(files, exclude=["gen*.tf", "vendor", "legacy/"]).frozen == {
        "db/generated.tf": EXCLUDED,
        "db/main.tf": None,
        "legacy/main.tf": EXCLUDED,
        "vendor/main.tf": EXCLUDED,
    }


def test_an_excluded_broken_file_matters_only_if_it_has_the_needle(load):
    assert load({"main.tf": CLUSTER, "x.tf": BROKEN}, exclude=["x.tf"]).groups == [["."]]
    view = load({"x.tf": BROKEN + READER}, exclude=["x.tf"])
    assert (view.groups, view.findings) == ([], [("syntax-error", "x.tf", 2)])


@pytest.mark.parametrize(
    ("pattern", "excluded"),
    [
        ("old", True),
        ("ol", False),
        ("*.tf", True),
        ("infra/envs/old", True),
        ("./infra/envs/old/", True),
        ("envs/old", True),
        ("envs/*/main.tf", True),
        ("envs/*.tf", False),
        ("envs/**", True),
        ("**/old/**", True),
        ("old/main.tf", False),
        ("[mn]ai?.tf", True),
    ],
)
def test_exclusion_patterns(load, pattern, excluded):
    view = load({"infra/envs/old/main.tf": CLUSTER}, "infra", exclude=[pattern])
    assert view.groups == ([] if excluded else [["infra/envs/old"]])


def test_a_pattern_works_in_a_folder_whose_name_looks_like_one(load):
    assert load({"a[1]/x/old/m.tf": CLUSTER}, "a[1]", exclude=["x/old"]).groups == []


def test_a_shared_file_joins_the_modules_that_link_to_it(load):
    link = Path("../common.tf.in")
    files = {"common.tf.in": CLUSTER, "a/db.tf": link, "b/db.tf": link}
    view = load(files)
    assert (view.groups, view.frozen) == ([["a", "b"]], {"a/db.tf": None, "b/db.tf": None})


def test_links_that_leave_the_paths_are_reported(load):
    files = {"out/m.tf": CLUSTER, "in/db.tf": Path("../out/m.tf"), "in/more": Path("../out")}
    view = load(files, "in")
    assert view.frozen == {"in/db.tf": "is a link that leaves the given paths"}
    assert view.findings == [("outside-paths", "in/more", 0), ("outside-paths", "in/db.tf", 0)]


def test_link_loops_end(load):
    loops = {"a/up": Path(".."), "a/self": Path("self"), "b/loop.tf": Path("loop.tf")}
    view = load({"a/main.tf": CLUSTER, "alias": Path("a"), **loops})
    assert (view.groups, view.findings) == ([["a"]], [("unreadable-file", "b/loop.tf", 0)])
