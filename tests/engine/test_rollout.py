"""`rewrite --only`, from the first stage to the run that gives the copies back."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tf_migrate.migration.rollout.merge import Conflict, checksums, merge

from ..integrations.project import needs
from ..roots.samples import BACKEND
from ..samples import BROKEN, CLUSTER, SHARDED, UNRELATED, VERSIONS, adding, call, output
from ..terragrunt.layouts import INCLUDE, generate, unit

ENVIRONMENTS = ("dev", "staging", "prod")
COPY = "modules/db-migrated"
MODULE = {"modules/db/main.tf": CLUSTER, "modules/db/notes.txt": "one\n\ntwo\n\nthree\n"}
BY_ENVIRONMENT = 'locals {\n  env = read_terragrunt_config(find_in_parent_folders("env.hcl"))\n}\n'
BY_ENVIRONMENT += generate(VERSIONS.replace("1.41", "${local.env.locals.atlas}"))
SHARED_SOURCE = 'terraform {\n  source = "${get_repo_root()}/modules//db"\n}\n'
HOOK = (
    'terraform {\n  before_hook "say" {\n    commands = ["plan"]\n    execute  = ["true"]\n  }\n}\n'
)
COMPUTED = 'terraform {\n  source = "../../modules/${basename(get_terragrunt_dir())}"\n}\n'


def each_environment(files):
    return {f"{env}/{name}": text for env in ENVIRONMENTS for name, text in files.items()}


PLAIN = MODULE | each_environment({"main.tf": VERSIONS + call("../modules/db")})
LAYOUTS = {
    "plain": PLAIN,
    "pinned module": MODULE
    | {"modules/db/versions.tf": VERSIONS}
    | each_environment({"main.tf": call("../modules/db/")}),
    "wrapper": MODULE
    | {
        "modules/app/main.tf": call("../db") + call("../name", "name"),
        "modules/name/main.tf": UNRELATED,
    }
    | each_environment({"main.tf": VERSIONS + call("../modules/app")}),
    "nested": {"modules/app/main.tf": call("./db"), "modules/app/db/main.tf": SHARDED}
    | each_environment({"main.tf": VERSIONS + call("../modules/app")}),
    "json": MODULE
    | each_environment(
        {"v.tf": VERSIONS, "main.tf.json": '{"module": {"a": {"source": "../modules/db"}}}'}
    ),
    "linked constraint": MODULE
    | {"versions.txt": VERSIONS, "modules/db/versions.tf": Path("../../versions.txt")}
    | each_environment({"main.tf": call("../modules/db"), "versions.tf": Path("../versions.txt")}),
    "folder of linked files": MODULE
    | {"common/atlas.tf": VERSIONS + 'provider "mongodbatlas" {}\n'}
    | each_environment({"main.tf": call("../modules/db"), "atlas.tf": Path("../common/atlas.tf")}),
    "shared constraint": MODULE
    | {"root.hcl": generate()}
    | each_environment({"db/terragrunt.hcl": unit()}),
    "constraint by environment": MODULE
    | {"root.hcl": BY_ENVIRONMENT}
    | each_environment({"db/terragrunt.hcl": unit(), "env.hcl": 'locals {\n  atlas = "1.41"\n}\n'}),
    "shared source": MODULE
    | {"root.hcl": generate() + SHARED_SOURCE}
    | each_environment({"db/terragrunt.hcl": INCLUDE}),
    "shared source and a hook": MODULE
    | {"root.hcl": generate() + SHARED_SOURCE}
    | each_environment({"db/terragrunt.hcl": (INCLUDE + HOOK).replace("\n", "\r\n")}),
    "computed source": MODULE
    | {"root.hcl": generate()}
    | each_environment({"db/terragrunt.hcl": INCLUDE + COMPUTED}),
    "shared constraint without a limit": MODULE
    | {"root.hcl": generate(VERSIONS.replace("~>", ">="))}
    | each_environment({"db/terragrunt.hcl": unit()}),
    "units in place": {"root.hcl": generate()}
    | each_environment({"terragrunt.hcl": INCLUDE, "main.tf": SHARDED}),
}


@pytest.fixture
def start(tree):
    def write(files):
        tree.write({".git/HEAD": "", **files})
        return tree.contents()

    return write


def outside(contents, *folders):
    return {name: data for name, data in contents.items() if not name.startswith(folders)}


def after_one_run(tree, cli, tmp_path_factory):
    """What a copy of the checkout holds after a run on all of it."""
    top = shutil.copytree(tree.root, tmp_path_factory.mktemp("whole") / "top", symlinks=True)
    assert cli("rewrite", str(top)).status == 0
    return type(tree)(top).contents()


@pytest.mark.parametrize("last", [(), ("--only", "prod")])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_three_stages_end_where_one_run_does(tree, cli, start, tmp_path_factory, layout, last):
    before = start(LAYOUTS[layout])
    wanted = after_one_run(tree, cli, tmp_path_factory)
    ahead = []
    for name in ENVIRONMENTS[:2]:
        assert cli("rewrite", "--only", name).status == 0
        ahead.append(name)
        assert outside(tree.contents(), *ahead, COPY, "modules/app-migrated") == outside(
            before, *ahead
        )
        assert cli("rewrite", "--only", name, "--check")[::2] == (0, "Nothing to migrate.\n")
        waiting = [f"--exclude=/{each}" for each in ENVIRONMENTS if each not in ahead]
        assert cli("rewrite", "--check", *waiting).status == 0
    assert cli("rewrite", *last).status == 0
    assert tree.contents() == wanted
    assert not list(tree.root.glob("modules/*-migrated"))


def test_a_root_below_the_module_that_it_calls_stays_where_it_is(
    tree, cli, start, tmp_path_factory
):
    roots = {f"db/{name}/main.tf": BACKEND + VERSIONS + call("..") for name in ("dev", "prod")}
    start({"db/main.tf": CLUSTER, **roots})
    wanted = after_one_run(tree, cli, tmp_path_factory)
    assert cli("rewrite", "--only", "db/dev").status == 0
    assert all(text in tree.read("db/dev/main.tf") for text in ("../../db-migrated", "~> 2.0"))
    assert sorted(os.listdir("db-migrated")) == [".tf-migrate-copy.json", "main.tf"]
    assert cli("rewrite").status == 0 and tree.contents() == wanted


def test_a_unit_overrides_a_constraint_that_others_still_need(tree, cli, start):
    start(LAYOUTS["shared source"])
    cli("rewrite", "--only", "dev")
    own = tree.read("dev/db/terragrunt.hcl")
    assert 'source = "../../modules//db-migrated"' in own
    assert '"zz_tf_migrate_override.tf"' in own and 'version = "~> 2.0"' in own


@pytest.mark.parametrize("own", [None, "*.log", "*.log\r\n"])
@pytest.mark.parametrize("rules", ["*_override.tf\n", "*.json\n*.txt\nzz_*\n", "*-migrated/\n"])
def test_git_ignores_nothing_that_a_stage_adds(tree, cli, rules, own):
    def git(*arguments):
        return subprocess.run(["git", *arguments], check=True, capture_output=True).stdout

    beside = {"dev/.gitignore": own, "modules/.gitignore": own} if own else {}
    tree.write(LAYOUTS["linked constraint"] | {".gitignore": rules} | beside)
    git("init", "--quiet")
    git("add", "--force", ".")
    for name in ENVIRONMENTS[:2]:
        assert cli("rewrite", "--only", name).status == 0
        assert git("ls-files", "--others", "--ignored", "--exclude-standard") == b""
        assert cli("rewrite", "--only", name, "--check").status == 0
    assert cli("rewrite").status == 0
    assert git("ls-files", "--others") == b""
    assert b".gitignore" not in git("diff", "--name-only")


def test_the_check_fails_when_old_code_comes_back_into_the_copy(tree, cli, start):
    start(PLAIN)
    cli("rewrite", "--only", "dev")
    tree.write({f"{COPY}/more.tf": SHARDED})
    assert cli("rewrite", "--check", "--only", "dev").status == 1
    assert cli("rewrite", "--check", "--exclude", "staging", "--exclude", "prod").status == 1


def test_a_move_that_the_other_roots_need_is_not_merged_away(tree, cli, start):
    start(PLAIN)
    cli("rewrite", "--only", "dev")
    tree.write({f"{COPY}/main.tf": tree.read(f"{COPY}/main.tf").partition("moved {")[0]})
    before = tree.contents()
    status, _, said = cli("rewrite")
    assert (status, tree.contents()) == (1, before) and "need the `moved` block" in said


def test_an_import_is_written_in_each_root_when_its_turn_comes(tree, cli, start, tmp_path_factory):
    entry = 'resource "mongodbatlas_project_ip_whitelist" "office" {\n'
    entry += '  project_id = "5f1a2b3c4d5e6f7a8b9c0d1e"\n  cidr_block = "10.0.0.0/8"\n}\n'
    start(PLAIN | {"modules/db/access.tf": entry} | each_environment({"state.tf": BACKEND}))
    wanted = after_one_run(tree, cli, tmp_path_factory)
    assert cli("rewrite", "--only", "dev").status == 0
    assert ["import {" in tree.read(f"{each}/main.tf") for each in ("dev", "prod")] == [True, False]
    assert cli("rewrite", "--only", "staging").status == cli("rewrite").status == 0
    assert tree.contents() == wanted


@pytest.mark.parametrize(
    "layout", ["plain", "folder of linked files", "shared constraint", "units in place"]
)
def test_status_shows_the_stages(cli, start, layout):
    start(LAYOUTS[layout])
    cli("rewrite", "--only", "dev")
    roots = json.loads(cli("status", "--format", "json").out)["roots"]
    stages = {each["path"].partition("/")[0]: each["status"] for each in roots}
    assert stages == {"dev": "rewritten", "staging": "on-1.x", "prod": "on-1.x"}


def test_the_state_of_a_root_that_went_ahead_still_counts_at_the_end(tree, cli, start):
    scaled = (
        'num_shards = var.shards\n  cluster_type = "SHARDED"\n  auto_scaling_compute_enabled = true'
    )
    ignoring = "lifecycle {\n    ignore_changes = [provider_instance_size_name]\n  }"
    module = 'variable "shards" {}\n' + adding(CLUSTER, scaled, ignoring)
    root = VERSIONS + 'variable "n" {}\n' + adding(call("../db"), "shards = var.n")
    start({"db/main.tf": module, "dev/main.tf": root, "prod/main.tf": root})
    for name, type, shards in (
        ("dev", "advanced_cluster", [{}] * 6),
        ("prod", "cluster", [{"num_shards": 2}]),
    ):
        stored = {
            "module": "module.child",
            "mode": "managed",
            "type": f"mongodbatlas_{type}",
            "name": "main",
        }
        stored["instances"] = [{"attributes": {"name": "ledger", "replication_specs": shards}}]
        tree.write({f"{name}.json": json.dumps({"version": 4, "serial": 1, "resources": [stored]})})
    cli("rewrite", "--only", "dev")
    assert cli("rewrite", "--state=dev=dev.json", "--state=prod=prod.json").status == 0
    assert "replication_specs[5]" in tree.read("db/main.tf")


def test_what_a_state_put_into_the_copy_is_not_dropped_by_a_run_without_one(tree, cli, start):
    start(PLAIN)
    stored = {
        "module": "module.child",
        "mode": "managed",
        "type": "mongodbatlas_cluster",
        "name": "main",
    }
    live = {"name": "ledger", "provider_name": "AWS", "provider_instance_size_name": "M10"}
    regions = [{"region_name": "US_EAST_1", "priority": 7, "electable_nodes": 5}]
    live["replication_specs"] = [{"num_shards": 1, "regions_config": regions}]
    stored["instances"] = [{"attributes": live}]
    tree.write({"state.json": json.dumps({"version": 4, "serial": 1, "resources": [stored]})})
    assert cli("rewrite", "--only=dev", "--state=dev=state.json").status == 0
    before = tree.contents()
    status, _, said = cli("rewrite", "--only=staging")
    assert (status, tree.contents()) == (1, before) and "add --pull-state" in said
    roots = json.loads(cli("status", "--format=json").out)["roots"]
    assert {each["path"]: each["status"] for each in roots}["prod"] == "on-1.x"


def test_a_name_that_is_made_from_the_folder_stays(tree, cli, start):
    named = CLUSTER.replace('"ledger"', "basename(abspath(path.module))")
    start(PLAIN | {"modules/db/main.tf": named})
    cli("rewrite", "--only", "dev")
    assert '= "db"\n' in tree.read(f"{COPY}/main.tf")
    assert cli("rewrite").status == 0 and "basename(" in tree.read("modules/db/main.tf")


def storing(value):
    return f'resource "terraform_data" "kept" {{\n  input = {value}\n}}\n'


@needs("terraform")
def test_path_module_keeps_its_value_and_reaches_ignored_files(tree, cli):
    """Terraform itself reads the copy, without the cluster, so that it needs no provider."""
    reads = '[file("${path.module}/key.pem"), file("${path.module}/notes.txt"), "path.module"]'
    in_json = {"resource": {"terraform_data": {"json": {"input": "${path.module}/a"}}}}
    more = {
        ".gitignore": "*.pem\n",
        "modules/db/key.pem": "secret",
        "modules/db/paths.tf": storing(f"[path.module, abspath(path.module), {reads}]")
        + call("./inner"),
        "modules/db/paths.tf.json": json.dumps(in_json),
        "modules/db/inner/main.tf": storing('"${path.module}/out"'),
    }
    tree.write(PLAIN | more)
    subprocess.run(["git", "init", "-q"], check=True)
    assert cli("rewrite", "--only", "dev").status == 0
    assert not (tree.root / COPY / "key.pem").exists()
    assert 'file("${path.module}/notes.txt")' in tree.read(f"{COPY}/paths.tf")
    staged = tree.contents()
    assert (cli("rewrite", "--only", "dev").status, tree.contents()) == (0, staged)
    assert cli("rewrite").status == 0
    assert all(tree.read(name) == text for name, text in more.items())

    tree.write({name: data.decode() for name, data in staged.items() if name.startswith(COPY)})
    for folder, command in [
        ("modules/db", "apply -auto-approve"),
        (COPY, "plan -detailed-exitcode"),
    ]:
        tree.write({f"{folder}/main.tf": "", "trial/main.tf": call(f"../{folder}")})
        for words in (["init"], command.split()):
            subprocess.run(["terraform", "-chdir=trial", *words], check=True, capture_output=True)


@pytest.mark.parametrize(
    "value, said",
    [
        ('file("${path.module}/key.pem")', "git ignores key.pem"),
        ('file("${path.module}/${terraform.workspace}.pem")', "git ignores key.pem"),
        ('abspath("${path.module}/out")', "Terragrunt's cache"),
        ('[path.module, file(abspath("${path.module}/notes.txt"))]', None),
    ],
)
def test_what_a_unit_cannot_keep_in_a_copy_is_refused(tree, cli, value, said):
    more = {".gitignore": "*.pem\n", "modules/db/key.pem": "", "modules/db/x.tf": storing(value)}
    tree.write(LAYOUTS["shared constraint"] | more)
    subprocess.run(["git", "init", "-q"], check=True)
    done = cli("rewrite", "--only", "dev")
    if said:
        assert done.status == 1 and said in done.out + done.err and not (tree.root / COPY).exists()
    else:
        assert tree.read(f"{COPY}/x.tf") == storing(value)


def test_code_that_git_ignores_is_not_left_behind(tree, cli):
    tree.write(PLAIN | {".gitignore": "override.tf\n", "modules/db/override.tf": "locals {}\n"})
    subprocess.run(["git", "init", "-q"], check=True)
    done = cli("rewrite", "--only", "dev")
    assert done.status == 1 and "override.tf" in done.out + done.err
    assert not (tree.root / COPY).exists()


def test_a_unit_is_not_parted_from_a_state_in_its_cache(tree, cli, start):
    state = {"dev/db/.terragrunt-cache/a/b/db/terraform.tfstate": "{}"}
    before = start(LAYOUTS["shared constraint"] | state)
    assert (cli("rewrite", "--only", "dev").status, tree.contents()) == (1, before)


def test_a_cached_copy_of_the_state_in_a_unit_holds_nothing_back(tree, cli, start):
    names = ("dev/db/terraform.tfstate", "dev/db/.terragrunt-cache/a/b/db/terraform.tfstate")
    start(LAYOUTS["shared constraint"] | dict.fromkeys(names, "{}"))
    assert cli("rewrite", "--only", "dev").status == 0 and "moved" in tree.read(f"{COPY}/main.tf")


def test_a_run_on_the_root_alone_may_change_its_copy(tree, cli, start):
    start(PLAIN)
    cli("rewrite", "--only", "dev")
    tree.write({f"{COPY}/more.tf": SHARDED})
    assert cli("rewrite", "dev").status == 0 and "num_shards" not in tree.read(f"{COPY}/more.tf")


@pytest.mark.parametrize("between", [(), ("--only", "staging")])
def test_edits_to_either_side_are_merged(tree, cli, start, between):
    start(PLAIN | {"modules/db/old.tf": UNRELATED})
    cli("rewrite", "--only", "dev")
    (tree.root / COPY / "old.tf").unlink()
    tree.write(
        {
            "modules/db/main.tf": CLUSTER.replace("ledger", "books"),
            f"{COPY}/main.tf": tree.read(f"{COPY}/main.tf").replace("M10", "M20"),
            f"{COPY}/outputs.tf": output("1"),
        }
    )
    if between:
        assert cli("rewrite", *between).status == 0
        assert '"books"' in tree.read(f"{COPY}/main.tf")
    status, _, said = cli("rewrite")
    assert status == 0 and "the edits to main.tf, old.tf, outputs.tf" in said
    assert all(word in tree.read("modules/db/main.tf") for word in ('"books"', '"M20"', "advanced"))
    assert sorted(os.listdir("modules/db")) == ["main.tf", "notes.txt", "outputs.tf"]


def test_edits_that_collide_are_shown_and_nothing_changes(tree, cli, start):
    start(PLAIN)
    cli("rewrite", "--only", "dev")
    tree.write(
        {"modules/db/notes.txt": "one\n\n2\n\nthree\n", f"{COPY}/notes.txt": "one\n\nII\n\nthree\n"}
    )
    before = tree.contents()
    status, _, said = cli("rewrite")
    assert (status, tree.contents()) == (1, before)
    assert f"{COPY}/notes.txt:3: error[copy-differs]" in said and "to `2`" in said


@pytest.mark.parametrize(
    ("edit", "flags"),
    [
        ({"modules/db/main.tf": CLUSTER.replace("}", "  colour = 1\n}")}, ()),
        ({"modules/db/main.tf": "# tf-migrate-ignore\n" + CLUSTER}, ()),
        ({"modules/db/more.tf": VERSIONS + BROKEN}, ()),
        ({}, ("--select", "teams")),
        ({f"{COPY}/.tf-migrate-copy.json": "{"}, ()),
    ],
)
def test_a_root_that_went_ahead_is_never_pointed_back_at_old_code(tree, cli, start, edit, flags):
    start(PLAIN)
    cli("rewrite", "--only", "dev")
    tree.write(edit)
    before = tree.contents()
    assert cli("rewrite", *flags).status in (1, 2)
    assert tree.contents() == before


def test_the_copy_stays_while_a_root_outside_the_run_calls_it(tree, cli, start):
    start(PLAIN)
    cli("rewrite", "--only", "dev")
    assert cli("rewrite", "--exclude", "dev").status == 0
    assert "db-migrated" in tree.read("dev/main.tf") and "advanced" in tree.read(f"{COPY}/main.tf")
    assert cli("rewrite").status == 0 and not (tree.root / COPY).exists()


def test_the_patch_is_what_a_stage_writes(tree, cli, start):
    start(PLAIN | {"modules/db/hook.bin": b"\xff\0\xfe", "modules/db/empty": ""})
    shutil.rmtree(".git")
    subprocess.run(["git", "init", "-q"], check=True)
    os.chmod("modules/db/hook.bin", 0o755)
    for flags in (["--only", "dev"], []):
        patch = cli("rewrite", "--diff", *flags).out.encode(errors="surrogateescape")
        subprocess.run(["git", "apply"], input=patch, check=True)
        patched = outside(tree.contents(), ".git/")
        subprocess.run(["git", "apply", "--reverse"], input=patch, check=True)
        assert cli("rewrite", *flags).status == 0
        assert outside(tree.contents(), ".git/") == patched
        assert os.access(f"{COPY}/hook.bin", os.X_OK) is bool(flags)


def test_a_failed_write_leaves_no_copy(tree, cli, start, read_only):
    before = start(PLAIN)
    read_only("dev/main.tf")
    assert cli("rewrite", "--only", "dev").status == 2
    assert tree.contents() == before and not (tree.root / COPY).exists()


def test_shared_code_that_is_no_module_is_refused(tree, cli, start):
    before = start(
        {"root.hcl": generate(CLUSTER, "db.tf")}
        | each_environment({"terragrunt.hcl": INCLUDE, "v.tf": VERSIONS})
    )
    status, _, said = cli("rewrite", "--only", "dev")
    assert (status, tree.contents()) == (1, before) and "root.hcl: error[cannot-separate]" in said


def test_a_later_stage_plans_the_roots_that_share_its_copy(tree, cli, start):
    start(PLAIN)
    assert "tf-migrate plan dev --fix\n" in cli("rewrite", "--only", "dev").err
    assert "tf-migrate plan staging dev" in cli("rewrite", "--only", "staging").err


def test_a_run_on_one_root_points_to_only(tree, cli, start):
    start(PLAIN)
    done = cli("rewrite", "dev")
    assert done.status == 1 and "--only" in done.err


def test_only_needs_a_root(cli, start):
    start(PLAIN)
    assert cli("rewrite", "--only", "modules").status == cli("rewrite", "--only", "qa").status == 2


@pytest.mark.parametrize(
    ("ours", "theirs", "wanted"),
    [
        ("0 a b c d e", "a b c d", "0 a b c d"),
        ("a c d e", "a b c D e f", "a c D e f"),
        ("A b c d E", "A b C d e", "A b C d E"),
        ("a b X d e", "a b Y d e", Conflict(3, 3)),
        ("a d e", "a b C d e", Conflict(2, 3)),
    ],
)
def test_merge(ours, theirs, wanted):
    def text(words):
        return words.replace(" ", "\n") + "\n" if isinstance(words, str) else words

    assert merge(checksums(text("a b c d e")), text(ours), text(theirs)) == text(wanted)
