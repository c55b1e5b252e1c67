"""What is resolved without Terragrunt, and that Terragrunt itself agrees."""

import json
import os
import subprocess

import pytest

from tf_migrate.terraform.values.exact.functions.encodings import jsonencode
from tf_migrate.terragrunt.repository import Repository
from tf_migrate.terragrunt.stacks import find_units
from tf_migrate.workspace.files import TERRAGRUNT_FILES, text_or_none

ROOT = """\
locals {
  env  = read_terragrunt_config(find_in_parent_folders("env.hcl"))
  none = read_terragrunt_config(find_in_parent_folders("none.hcl", "none.hcl"), { locals = {} })
}

remote_state {
  backend = "local"
  config  = { path = "${get_parent_terragrunt_dir()}/states/${path_relative_to_include()}.json" }
}

generate "notes" {
  path      = "notes.tf"
  if_exists = "overwrite"
  contents  = <<-EOT
    locals {
      name = "$${var.name}-${local.env.locals.name}"

    %{ for size in ["M10", "M30"] ~}
      ${lower(size)} = 1
    %{ endfor ~}
    }
  EOT
}

generate "from_template" {
  path      = "more.tf"
  if_exists = "overwrite"
  contents  = templatefile("${get_parent_terragrunt_dir()}/more.tftpl", { on = true, n = 2 })
}

inputs = merge(local.none.locals, local.env.inputs, {
  tags     = { team = "data" }
  back     = path_relative_from_include()
  from_top = get_path_from_repo_root()
  to_top   = get_path_to_repo_root()
  note     = trimspace(file("note.txt"))
})
"""

COMMON = """\
locals {
  modules = "${get_repo_root()}/modules"
}

dependency "network" {
  config_path  = "${get_terragrunt_dir()}/../network"
  skip_outputs = true
}

inputs = {
  regions = [{ name = "EU_WEST_1" }]
  tags    = { tier = "gold", team = "storage" }
}
"""

UNIT = """\
include "root" {
  path = find_in_parent_folders("root.hcl")
}

include "common" {
  path           = "${dirname(find_in_parent_folders("root.hcl"))}/_common/db.hcl"
  expose         = true
  merge_strategy = "STRATEGY"
}

locals {
  settings = yamldecode(file("settings.yaml"))
  parts    = regex(".*/(?P<env>[^/]+)/(?P<app>[^/]+)$", get_terragrunt_dir())
}

terraform {
  source = "${include.common.locals.modules}//${basename(get_terragrunt_dir())}"
}

inputs = {
  settings = local.settings
  name     = format("%s-%s", local.parts.app, local.parts.env)
  regions  = [{ name = "US_EAST_1" }]
  tags     = { owner = "ledger" }
  shards   = try(local.settings.shards, 1) * 2 + (length(local.settings.zones) > 1 ? 1 : 0)
  disk     = lookup(local.settings, "disk", 12.5)
  sizes    = { for index, zone in local.settings.zones : upper(zone.name) => index if zone.on }
  names    = local.settings.zones[*].name
  common   = path_relative_to_include("common")
  piece    = join("+", slice(split("/", replace("a/b.c/d", "/[.](c)/", "_$1")), 0, 2))
}
"""

SETTINGS = """\
---
# Sizes are reviewed each quarter.
version: "7.0" # quoted
size: M10
url: https://example.com/a#b
empty:
list: [a, "b, c", 3, {k: v w}]
zones:
- name: east
  'on': true
-   name: west
    'on': false
    nodes:
      - 3
      - - 1.5
"""

STACK = {
    "live/terragrunt.stack.hcl": """\
locals {
  name = "ledger"
}

stack "prod" {
  source = "${get_repo_root()}/catalog/pair"
  path   = "prod"
  values = { name = local.name }
}

unit "beside" {
  source                  = "../catalog/db"
  path                    = "beside"
  values                  = { name = "beside" }
  no_dot_terragrunt_stack = true
}
""",
    "catalog/pair/terragrunt.stack.hcl": """\
unit "db" {
  source = "${get_repo_root()}/catalog/db"
  path   = "db"
  values = { name = "${values.name}-db", shards = 3 }
}
""",
    "catalog/db/terragrunt.hcl": """\
include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "${get_repo_root()}/modules//db"
}

inputs = {
  name   = values.name
  shards = try(values.shards, 1)
}
""",
    "live/root.hcl": "inputs = { place = path_relative_to_include() }\n",
    "modules/db/main.tf": "",
}

needs_terragrunt = pytest.mark.needs(program="terragrunt")


def live_tree(strategy):
    return {
        "live/root.hcl": ROOT,
        "live/note.txt": "beside the root\n",
        "live/more.tftpl": '%{ if on }locals { n = ${n + 1} }%{ else }# off%{ endif }\n"$${a}"',
        "live/_common/db.hcl": COMMON,
        "live/prod/env.hcl": 'locals {\n  name = "prod"\n}\ninputs = { env = local.name }\n',
        "live/prod/db/terragrunt.hcl": UNIT.replace("STRATEGY", strategy),
        "live/prod/db/settings.yaml": SETTINGS,
        "live/prod/network/terragrunt.hcl": "",
        "modules/db/main.tf": "",
    }


def units_of(tree):
    paths = sorted(str(path) for name in TERRAGRUNT_FILES for path in tree.root.rglob(name))
    units, _ = find_units(Repository(text_or_none, [str(tree.root)], [str(tree.root)]), paths)
    return {os.path.relpath(unit.folder, tree.root): unit for unit in units}


def plain(value):
    return json.loads(jsonencode(value).data)


def terragrunt(folder, *arguments):
    done = subprocess.run(["terragrunt", *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def assert_agrees(unit):
    rendered = json.loads(terragrunt(unit.folder, "render", "--format", "json"))
    assert plain(unit.inputs) == rendered["inputs"]
    assert unit.source[0].string == rendered["terraform"]["source"]
    texts = {each["path"]: each["contents"] for each in (rendered.get("generate") or {}).values()}
    assert {each.name: each.contents.string for each in unit.generated} == texts
    return rendered


@pytest.mark.parametrize(
    ("strategy", "regions", "tags"),
    [
        ("shallow", ["US_EAST_1"], {"owner": "ledger"}),
        ("no_merge", ["US_EAST_1"], {"owner": "ledger"}),
        (
            "deep",
            ["EU_WEST_1", "US_EAST_1"],
            {"owner": "ledger", "team": "storage", "tier": "gold"},
        ),
    ],
)
def test_includes_are_merged_by_their_strategy(tree, strategy, regions, tags):
    tree.write(live_tree(strategy))
    unit = units_of(tree)["live/prod/db"]
    inputs = plain(unit.inputs)
    assert [region["name"] for region in inputs["regions"]] == regions
    assert (inputs["tags"], inputs["name"], inputs["shards"]) == (tags, "db-prod", 3)
    assert unit.module_folder == str(tree.root / "modules/db")


@needs_terragrunt
@pytest.mark.parametrize("strategy", ["shallow", "deep", "no_merge"])
def test_terragrunt_renders_the_same_unit(tree, strategy):
    tree.write(live_tree(strategy))
    subprocess.run(["git", "init", "-q"], check=True)
    unit = units_of(tree)["live/prod/db"]
    rendered = assert_agrees(unit)
    assert plain(unit.remote_state.members["config"]) == rendered["remote_state"]["config"]
    paths = {name: each["config_path"] for name, each in (rendered.get("dependency") or {}).items()}
    if strategy != "no_merge":
        assert unit.dependencies == {name: os.path.normpath(path) for name, path in paths.items()}


def test_a_stack_stands_for_its_units_and_not_for_their_originals(tree):
    tree.write(STACK)
    nested = ".terragrunt-stack/prod/.terragrunt-stack/db"
    assert {name: plain(unit.inputs) for name, unit in units_of(tree).items()} == {
        f"live/{nested}": {"name": "ledger-db", "shards": 3, "place": nested},
        "live/beside": {"name": "beside", "shards": 1, "place": "beside"},
    }


@needs_terragrunt
def test_terragrunt_generates_the_same_stack(tree):
    tree.write(STACK)
    subprocess.run(["git", "init", "-q"], check=True)
    units = units_of(tree)
    terragrunt("live", "stack", "generate")
    assert len(units) == 2
    for unit in units.values():
        assert_agrees(unit)


@pytest.mark.parametrize(
    "expression",
    [
        'run_cmd("touch", "ran")',
        'get_env("SIZE", "M10")',
        'try(get_env("SIZE"), "M10")',
        'yamldecode(sops_decrypt_file("secrets.yaml"))',
        'merge({ size = "M10" }, jsondecode(run_cmd("touch", "ran"))).size',
        'file("../outside.txt")',
        "dependency.db.outputs.size",
        "feature.large.value",
        "local.loop",
        "1 / 0",
    ],
)
def test_what_only_a_run_can_tell_is_unknown(tree, expression):
    text = f"locals {{\n  loop = local.loop\n}}\ninputs = {{\n  a = {expression}\n  b = 1\n}}\n"
    tree.write({"terragrunt.hcl": text})
    (tree.root.parent / "outside.txt").write_text("M10")
    inputs = units_of(tree)["."].inputs
    assert (inputs.members["a"].is_known, inputs.members["b"].string) == (False, "1")
    assert list(tree.contents()) == ["terragrunt.hcl"]


def test_an_included_terragrunt_hcl_is_no_unit(tree):
    child = "include {\n  path = find_in_parent_folders()\n  expose = true\n}\n"
    child += "inputs = { size = include.locals.size }\n"
    tree.write({"terragrunt.hcl": 'locals {\n  size = "M10"\n}\n', "db/terragrunt.hcl": child})
    assert {name: plain(unit.inputs) for name, unit in units_of(tree).items()} == {
        "db": {"size": "M10"}
    }


def passing(name, commands, *lines):
    return "\n".join([f'extra_arguments "{name}" {{', f"commands = {commands}", *lines, "}\n"])


PLANS = '["plan", "apply"]'
AS_M30 = 'arguments = ["-var", "size=M30"]'


@pytest.mark.parametrize(
    ("included", "own", "size"),
    [
        ("", passing("a", PLANS, AS_M30), "M30"),
        ("", passing("a", "get_terraform_commands_that_need_vars()", AS_M30), "M30"),
        ("", passing("a", '["import"]', AS_M30), "M10"),
        ("", passing("a", '["apply"]', AS_M30), None),
        ("", passing("a", 'split(",", get_env("COMMANDS"))', AS_M30), None),
        (passing("a", PLANS, AS_M30), passing("b", PLANS), "M30"),
        (passing("a", PLANS, AS_M30), passing("a", PLANS), "M10"),
        (
            passing("a", PLANS, AS_M30),
            passing("b", PLANS, 'env_vars = { TF_VAR_size = "M20" }'),
            "M30",
        ),
    ],
)
def test_extra_arguments_count_only_where_terragrunt_passes_them(tree, included, own, size):
    unit = (
        f'include {{ path = "../root.hcl" }}\nterraform {{\n{own}}}\ninputs = {{ size = "M10" }}\n'
    )
    tree.write({"root.hcl": f"terraform {{\n{included}}}\n", "db/terragrunt.hcl": unit})
    assert units_of(tree)["db"].inputs.members["size"].string == size


def test_a_variable_file_for_another_command_is_not_passed(tree):
    blocks = passing("a", '["import"]', 'required_var_files = ["a.tfvars"]')
    blocks += passing("b", PLANS, 'arguments = ["-var-file", "b c.tfvars"]')
    tree.write({"terragrunt.hcl": f"terraform {{\n{blocks}}}\n", "a.tfvars": "", "b c.tfvars": ""})
    assert list(units_of(tree)["."].variable_files()) == [str(tree.root / "b c.tfvars")]


PATCHED = STACK | {"live/terragrunt.stack.hcl": """\
locals {
  shards = 6
}

unit "network" {
  source = "../catalog/db"
  path   = "network"
  values = { name = "network" }
}

unit "db" {
  source = "../catalog/db"
  path   = "db"
  values = { name = "db" }

  autoinclude {
    dependency "network" {
      config_path  = unit.network.path
      skip_outputs = true
    }

    inputs = { shards = local.shards, folder = basename(get_terragrunt_dir()) }
  }
}
"""}
del PATCHED["catalog/pair/terragrunt.stack.hcl"]


def test_a_stack_lays_its_autoinclude_over_the_unit(tree):
    tree.write(PATCHED)
    unit = units_of(tree)["live/.terragrunt-stack/db"]
    place = ".terragrunt-stack/db"
    assert plain(unit.inputs) == {"name": "db", "shards": 6, "folder": "db", "place": place}
    assert unit.upstream == [str(tree.root / "live/.terragrunt-stack/network")]


@needs_terragrunt
def test_terragrunt_applies_the_same_autoinclude(tree, monkeypatch):
    monkeypatch.setenv("TG_EXPERIMENT", "stack-dependencies")
    tree.write(PATCHED)
    subprocess.run(["git", "init", "-q"], check=True)
    unit = units_of(tree)["live/.terragrunt-stack/db"]
    terragrunt("live", "stack", "generate")
    assert_agrees(unit)


def test_an_autoinclude_file_beside_a_unit_wins(tree):
    above = 'terraform { source = "../new" }\ninputs = { size = "M30" }\n'
    own = 'terraform { source = "../old" }\ninputs = { size = "M10", name = "db" }\n'
    tree.write({"db/terragrunt.hcl": own, "db/terragrunt.autoinclude.hcl": above})
    unit = units_of(tree)["db"]
    assert (unit.source[0].string, plain(unit.inputs)) == ("../new", {"size": "M30", "name": "db"})


def test_the_autoinclude_of_a_stack_replaces_and_adds_units(tree):
    def unit(name, value):
        return f"""unit "{name}" {{
          source = "${{get_repo_root()}}/catalog/db"
          path   = "{name}"
          values = {{ name = "{value}" }}
        }}
        """

    patch = f"autoinclude {{\n{unit('db', 'replaced')}{unit('more', 'added')}}}\n"
    outer = f'stack "prod" {{\nsource = "../catalog/pair"\npath = "prod"\n{patch}}}\n'
    tree.write(STACK | {"live/terragrunt.stack.hcl": outer})
    names = [each.inputs.members["name"].string for each in units_of(tree).values()]
    assert names == ["replaced", "added"]
