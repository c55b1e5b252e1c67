import json
import re
from pathlib import Path

import pytest

from ..atlas.test_renamed_types import ASSIGNED, KEY_IMPORT, REMINDER
from ..integrations.project import CLUSTER, needs
from .samples import BACKEND, MOVED, apply, messages
from .test_status import NEW_STATE, OLD_STATE, ROOT, state_of

BOTH = ["--state=prod=new.json", "--state=test=new.json"]
HANDOVER = "moved {\n  from = mongodbatlas_cluster.a\n  to = mongodbatlas_advanced_cluster.a\n}\n"
NAMED_STATE = state_of("mongodbatlas_advanced_cluster", project_id="p1", name="orders")
ENTRY = """\
resource "mongodbatlas_project_ip_whitelist" "orders" {
  project_id = "p1"
  ip_address = "192.0.2.1"
}
"""


@pytest.fixture
def rewritten(tree, sh, cli):
    """`rewritten(files)` adds to two roots that share a module, and rewrites all."""

    def lay_out(files={}):  # noqa: B006
        tree.write({"db/main.tf": CLUSTER, "prod/main.tf": ROOT, "test/main.tf": ROOT, **files})
        tree.write({"old.json": OLD_STATE, "new.json": NEW_STATE})
        sh("git init -q")
        assert cli("rewrite").status == 0

    return lay_out


def why_kept(cli, *arguments):
    run = cli("tidy", *arguments, "--format=json")
    assert json.loads(run.out)["files"] == []
    return " ".join(messages(run, "handover-kept"))


def test_the_block_and_the_saved_plans_go_and_nothing_else(rewritten, tree, cli):
    rewritten()
    expected = re.sub(r"\nmoved \{.*?\}\n", "", tree.read("db/main.tf"), flags=re.DOTALL)
    tree.write({"prod/.tf-migrate/default.safe-1.tfplan": ""})
    before = tree.contents()

    preview = cli("tidy", *BOTH, "--diff")
    assert preview.status == 0 and "-moved {" in preview.out and "Would delete" in preview.err
    assert cli("tidy", *BOTH, "--check").status == 1 and tree.contents() == before

    assert cli("tidy", *BOTH).status == 0
    del before["prod/.tf-migrate/default.safe-1.tfplan"]
    assert tree.contents() == before | {"db/main.tf": expected.encode()}
    assert cli("tidy", *BOTH, "--check") == (0, "", "Nothing to tidy.\n")
    assert cli("rewrite", "--check").status == 0


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ([], "its state was not read"),
        (["--state=test=new.json"], "prod: its state was not read"),
        (["--state=prod=old.json", "--state=test=new.json"], "prod: not applied yet"),
        ([*BOTH, "--state=prod=old.json"], "prod: not applied yet"),
        ([*BOTH, "--state=prod=db/main.tf"], "a given state could not be read"),
        (["db", "test", "--state=test=new.json"], "prod runs it, and is excluded or outside"),
        (["test", "--state=test=new.json"], "prod runs it, and is excluded or outside"),
        (["--exclude=prod", "--state=test=new.json"], "prod runs it, and is excluded or outside"),
        (["--exclude=db/main.tf", *BOTH], "its file is excluded"),
    ],
)
def test_a_block_stays_unless_every_root_has_applied_it(rewritten, cli, arguments, reason):
    rewritten({"db/provider.tf": "# Uses mongodbatlas.\n"})
    assert reason in why_kept(cli, *arguments)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"db/examples/README.md": ""}, "callers in other repositories"),
        ({".tf-migrate.toml": '[[roots]]\npath = "prod"\nworkspaces = ["a", "b"]'}, "not all of"),
        ({f"prod/terraform.tfstate.d/{name}/terraform.tfstate": "" for name in "ab"}, "not all of"),
        ({"prod/terraform.tfstate": "", "prod/terraform.tfstate.d/a/b": ""}, "not all of"),
        ({"prod/eu.tfvars": "", "prod/us.tfvars": ""}, "not all of"),
        ({"prod/main.tf": ROOT.replace('"local"', '"s3"')}, "does not say which states"),
        ({"prod/eu.tfbackend": 'path = "eu.tfstate"'}, "does not say which states"),
        ({"prod/backends/eu.hcl": 'path = "eu.tfstate"'}, "does not say which states"),
        ({"new.json": NAMED_STATE}, "holds the same clusters as a state of prod"),
        ({"new.json": state_of("terraform_data")}, "its state has no module.db."),
        ({"third/terragrunt.hcl": 'terraform {\n  source = "../db"\n}\n'}, "stays: third: its"),
        ({"third/main.tf": Path("../db/main.tf"), "third/b.tf": BACKEND}, "third: its state"),
    ],
)
def test_a_block_stays_if_a_state_may_be_unseen(rewritten, tree, cli, files, reason):
    rewritten()
    tree.write(files)
    assert reason in why_kept(cli, *BOTH)


def test_a_root_that_does_not_parse_counts_against_it(rewritten, tree, cli):
    rewritten()
    tree.write({"prod/main.tf": ROOT + "oops {"})
    before = tree.contents()
    for paths in ([], ["db", "test"]):
        cli("tidy", *paths, "--state=test=new.json")
        assert tree.contents() == before


def test_an_old_cluster_of_the_same_name_elsewhere_hides_nothing(rewritten, tree, cli):
    rewritten({"prod/kept.tf": "# tf-migrate-ignore: stays\n" + CLUSTER})
    assert "prod: not applied" in why_kept(cli, "--state=prod=old.json", "--state=test=new.json")


def test_the_plans_of_a_root_that_has_yet_to_apply_stay(rewritten, tree, cli):
    rewritten()
    tree.write({"prod/.tf-migrate/plan": "", "test/.tf-migrate/plan": ""})
    cli("tidy", "--state=prod=old.json", "--state=test=new.json")
    assert [name for name in tree.contents() if name.endswith("/plan")] == ["prod/.tf-migrate/plan"]


def test_a_persons_own_blocks_and_comments_stay(rewritten, tree, cli):
    rename = "moved {\n  from = mongodbatlas_cluster.db\n  to   = mongodbatlas_cluster.orders\n}\n"
    adopt = 'import {\n  to = module.db.mongodbatlas_cluster.orders\n  id = "p-orders"\n}\n'
    rewritten({"db/history.tf": rename, "prod/import.tf": adopt})
    tree.write({"db/main.tf": tree.read("db/main.tf").replace("moved {", "# ticket 7\nmoved {")})
    before = tree.contents()
    cli("tidy", *BOTH)
    assert [name for name, text in tree.contents().items() if text != before[name]] == [
        "db/main.tf"
    ]
    assert "# ticket 7" in tree.read("db/main.tf")


@pytest.mark.parametrize("repeat", ["", "  count = 1\n"])
def test_removed_and_import_go_together_once_it_is_imported(tree, cli, repeat):
    tree.write({"main.tf": BACKEND + ENTRY.replace("{\n", "{\n" + repeat)})
    cli("rewrite")
    for stored in ("project_ip_whitelist", "project", "project_ip_access_list"):
        assert "removed {" in tree.read("main.tf") and "import {" in tree.read("main.tf")
        state = json.loads(state_of(f"mongodbatlas_{stored}").replace("module.db", ""))
        state["resources"][0]["instances"][0] |= {"index_key": 0} if repeat else {}
        tree.write({"state.json": json.dumps(state)})
        cli("tidy", "--state=state.json")
    assert not re.search("removed|import", tree.read("main.tf"))
    assert cli("rewrite", "--check").status == 0


@pytest.mark.parametrize("change", [lambda t: "\ufeff" + t.replace("\n", "\r\n"), str.rstrip])
def test_the_way_a_file_is_saved_stays(rewritten, tree, cli, change):
    rewritten()
    text = tree.read("db/main.tf")
    tree.write({"db/main.tf": change(text)})
    cli("tidy", *BOTH)
    assert tree.read("db/main.tf").rstrip() == change(text.partition("\nmoved")[0]).rstrip()


def test_the_import_of_a_key_goes_with_the_comment_that_asks_for_it(tree, cli):
    root = ROOT.replace('"db"', '"shop"') + KEY_IMPORT
    assigned = ASSIGNED.replace(
        'resource "mongodbatlas_api', REMINDER + 'resource "mongodbatlas_api'
    )
    state = json.loads(state_of("mongodbatlas_api_key_project_assignment"))
    state["resources"][0] |= {"module": "module.shop", "name": "shop_key"}
    state["resources"][0]["instances"][0]["index_key"] = 0
    tree.write({"db/main.tf": assigned, "prod/main.tf": root, "state.json": json.dumps(state)})
    assert cli("tidy", "--state=prod=state.json").status == 0
    assert tree.read("db/main.tf") == ASSIGNED and "import" not in tree.read("prod/main.tf")


def test_a_published_module_that_only_units_run_keeps_its_block(tree, cli):
    tree.write(
        {"terraform-atlas-db/main.tf": CLUSTER, "new.json": NEW_STATE.replace("module.db", "")}
    )
    tree.write({"live/terragrunt.hcl": 'terraform {\n  source = "../terraform-atlas-db"\n}\n'})
    cli("rewrite")
    assert why_kept(cli, "--state=live=new.json").endswith("callers in other repositories")


@pytest.mark.parametrize(
    ("part", "stays"),
    [('get_env("STAGE", "dev")', True), ('get_env("PREFIX", "")', False), ("run_cmd()", False)],
)
def test_a_unit_whose_bucket_the_environment_picks_may_have_more_states(tree, cli, part, stays):
    config = f'{{ bucket = "${{{part}}}states", key = "db" }}'
    unit = f'remote_state {{\n  backend = "s3"\n  config  = {config}\n}}\n'
    tree.write({"main.tf": CLUSTER, "terragrunt.hcl": unit})
    tree.write({"new.json": NEW_STATE.replace("module.db", "")})
    cli("rewrite")
    cli("tidy", "--state=new.json")
    assert ("moved {" in tree.read("main.tf")) == stays


@needs("terraform")
@pytest.mark.parametrize(("other", "stays"), [("size", True), ("owner", False)])
def test_one_pulled_state_does_not_stand_for_two_variable_files(tree, sh, cli, other, stays):
    tree.write({"main.tf": MOVED, "a.tfvars": "size = 1", "b.tfvars": f"{other} = 2"})
    sh(apply("."))
    tree.write({"main.tf": MOVED + HANDOVER})
    cli("tidy", "--pull-state")
    assert (HANDOVER in tree.read("main.tf")) == stays


def test_json(rewritten, tree, cli):
    arguments = dict(re.findall(r'(\w+) += "(.*?)"', CLUSTER))
    code = {"resource": {"mongodbatlas_cluster": {"orders": arguments}}}
    rewritten({"db/main.tf": "", "db/main.tf.json": json.dumps(code, indent=2)})
    assert "moved" in json.loads(tree.read("db/main.tf.json"))
    assert cli("tidy", *BOTH).status == 0
    assert list(json.loads(tree.read("db/main.tf.json"))) == ["resource"]


@needs("terraform")
def test_every_workspace_is_pulled(tree, sh, cli):
    tree.write({"main.tf": MOVED})
    sh(apply("."))
    tree.write({"main.tf": MOVED + HANDOVER})
    tree.write({"terraform.tfstate.d/eu/terraform.tfstate": LEFT_BEHIND})
    assert ". (eu): not applied yet" in why_kept(cli, "--pull-state")
    sh("rm -r terraform.tfstate.d")
    assert cli("tidy", "--pull-state").status == 0 and tree.read("main.tf") == MOVED


PROVIDER = '"provider": "provider[\\"terraform.io/builtin/terraform\\"]", "mode"'
LEFT_BEHIND = OLD_STATE.replace('"mode"', PROVIDER)


def test_of_two_equal_comments_only_that_of_the_imported_key_goes(tree, cli):
    key = 'resource "mongodbatlas_api_key_project_assignment" "%s" {}\n'
    imports = 'import {\n  to = mongodbatlas_api_key_project_assignment.%s\n  id = "p/k"\n}\n'
    looped = imports.replace("{\n", "{\n  for_each = {}\n") % "waiting[each.key]"
    first = BACKEND + REMINDER + key % "waiting" + looped
    state = state_of("mongodbatlas_api_key_project_assignment").replace("module.db", "")
    tree.write({"main.tf": first + REMINDER + key % "orders" + imports % "orders", "s.json": state})
    cli("tidy", "--state=s.json")
    assert tree.read("main.tf") == first + key % "orders"
