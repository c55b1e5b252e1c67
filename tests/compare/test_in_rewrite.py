import pytest

from tf_migrate import rewrite
from tf_migrate.terraform.readers.rewrite.draft import Draft

from ..provider.shape import SHAPES
from ..samples import VERSIONS
from .conftest import cluster


def test_a_wrong_conversion_is_refused_and_the_others_are_made(tree, monkeypatch):
    def texts(draft, right=Draft.texts):
        return {
            file: text.replace("count    = 5", "count = 3") for file, text in right(draft).items()
        }

    monkeypatch.setattr(Draft, "texts", texts)
    large = cluster("replication_factor = 5").replace('"db"', '"large"')
    tree.write({"a.tf": cluster(), "b.tf": large})
    result = rewrite(".", write=True)
    (refusal,) = (each for each in result.findings if each.name == "rewrite-differs")
    assert (refusal.location.path.name, refusal.location.line) == ("b.tf", 7)
    assert "node_count was 5 (b.tf:7), and is 3" in refusal.message
    assert tree.read("b.tf") == large and "advanced_cluster" in tree.read("a.tf")


def test_the_report_and_the_table_go_by_environment(tree, cli):
    text = 'variable "shards" {}\n' + cluster("num_shards = var.shards")
    tree.write({"db/main.tf": text, "db/dev.tfvars": "shards = 1", "db/prod.tfvars": "shards = 3"})
    assert "Same clusters in 2 environments." in cli("rewrite", "--check").err
    rows = [(row.environment, row.after.shards) for row in rewrite(".").clusters]
    assert rows == [("db (dev.tfvars)", "1"), ("db (prod.tfvars)", "3")]


def test_the_table_gives_an_unseen_value_as_its_expression(tree):
    tree.write({"main.tf": 'variable "size" {}\n' + cluster().replace('"M30"', "var.size")})
    assert [row.after.size for row in rewrite(".").clusters] == ["var.size"]


DISK = 'variable "disk" {\n  type = number\n}\n' + cluster("disk_size_gb = var.disk")
CALLER = 'provider "mongodbatlas" {}\nmodule "db" {\n  source = "../db"\n  disk = 0\n}\n'
UNIT = 'terraform {\n  source = "../db"\n}\ninputs = { disk = 0 }\n'
OUTSIDE = [{"prod/main.tf": CALLER}, {"prod/terragrunt.hcl": UNIT}]


@pytest.mark.parametrize("root", OUTSIDE)
def test_a_root_outside_the_run_is_compared_and_planned(tree, cli, root):
    tree.write({".git/HEAD": "", "db/main.tf": DISK, **root})
    done = cli("rewrite", "db")
    assert "Same clusters in 1 environment." in done.err and "tf-migrate plan . " in done.err


@pytest.mark.parametrize("root", OUTSIDE)
def test_its_values_can_refuse_a_rewrite(tree, monkeypatch, root):
    def texts(draft, right=Draft.texts):
        return {file: text.replace("== 0", "== 1") for file, text in right(draft).items()}

    monkeypatch.setattr(Draft, "texts", texts)
    tree.write({".git/HEAD": "", "db/main.tf": DISK, **root})
    result = rewrite("db", write=True)
    assert "in prod:" in result.findings[0].message and tree.read("db/main.tf") == DISK


def test_a_root_that_only_reads_a_changed_one_is_compared(tree, cli):
    uri = 'output "uri" {\n  value = %s\n}\n'
    state = 'data "terraform_remote_state" "db" {\n  backend = "local"\n'
    state += '  config = { path = "../db/terraform.tfstate" }\n}\n'
    tree.write({"db/main.tf": cluster() + uri % "mongodbatlas_cluster.db.srv_address"})
    tree.write({"app/main.tf": state + uri % "data.terraform_remote_state.db.outputs.uri"})
    assert "Same clusters in 2 environments." in cli("rewrite").err


@pytest.mark.parametrize("name", [name for name, shape in SHAPES.items() if 2 in shape.targets])
def test_what_the_real_provider_plans_is_not_refused(name, tmp_path):
    SHAPES[name].copy_to(tmp_path / name)
    result = rewrite(tmp_path / name)
    assert [each.message for each in result.findings if each.name == "rewrite-differs"] == []
    assert result.files


def test_a_file_that_the_workspace_chooses_is_not_taken_to_hold_anything(edited):
    disk = 'yamldecode(file("stages/${terraform.workspace}.yaml")).disk'
    files = {"main.tf": cluster(f"disk_size_gb = {disk}"), "stages/live.yaml": "disk: 80\n"}
    assert edited(files).status == 0


PUBLISHED = """variable "cloud" {}
variable "size" {}
variable "extra" { default = null }

resource "mongodbatlas_advanced_cluster" "db" {
  project_id   = "p"
  name         = "db"
  cluster_type = "REPLICASET"
  disk_size_gb = 20
  replication_specs {
    region_configs {
      provider_name         = var.cloud
      backing_provider_name = var.cloud == "TENANT" ? "AWS" : null
      region_name           = "EU_WEST_1"
      priority              = 7
      electable_specs {
        instance_size = var.size
      }
      dynamic "BLOCK" {
        for_each = var.extra != null ? [var.extra] : []
        iterator = it
        content {
          CONTENT
        }
      }
    }
  }
}
"""


@pytest.mark.parametrize(
    "block, content",
    [
        ("auto_scaling", "disk_gb_enabled = it.value.grows"),
        ("analytics_specs", "instance_size = var.size\nnode_count = it.value.nodes"),
    ],
)
def test_a_block_that_a_free_tier_has_to_leave_out_refuses_nothing(edited, block, content):
    text = PUBLISHED.replace("BLOCK", block).replace("CONTENT", content)
    assert edited(text).out == "Same clusters in 1 environment.\n"


def test_a_block_that_try_makes_optional_is_compared(edited):
    text = PUBLISHED.replace("BLOCK", "auto_scaling").replace(
        "CONTENT", "disk_gb_enabled = it.value.a"
    )
    text = text.replace("var.extra != null ? [var.extra] : []", "try([var.extra.scaling], [])")
    assert edited(text).out == "Same clusters in 1 environment.\n"


LOOKUP = 'data "mongodbatlas_cluster" "live" {\n  project_id = "p"\n  name       = "live"\n}\n'
SHARDS_OF_LOOKUP = cluster("num_shards = data.mongodbatlas_cluster.live.num_shards")


def test_a_constraint_that_was_kept_is_raised_by_the_next_run(tree, cli):
    tree.write({"versions.tf": VERSIONS, "main.tf": LOOKUP + SHARDS_OF_LOOKUP})
    assert cli("rewrite", "--keep-versions").status == 0
    migrated = tree.read("main.tf")
    assert cli("rewrite").status == 0
    assert tree.read("main.tf") == migrated and '"~> 2.0"' in tree.read("versions.tf")


def test_a_count_of_zones_in_the_preview_does_not_become_one_of_shards(tree, cli):
    tree.write({"main.tf": cluster("num_shards = var.shards")})
    cli("rewrite")
    count = "length(data.mongodbatlas_advanced_cluster.live.replication_specs)"
    lookup = LOOKUP.replace("_cluster", "_advanced_cluster")
    preview = lookup + tree.read("main.tf").replace("var.shards", count)
    tree.write({"versions.tf": VERSIONS, "main.tf": preview})
    assert cli("rewrite").status == 1 and tree.read("versions.tf") == VERSIONS


def test_the_id_of_a_serverless_instance_that_is_looked_up_is_kept(tree, cli):
    lookup = LOOKUP.replace("_cluster", "_serverless_instance")
    read = 'output "id" {\n  value = data.mongodbatlas_serverless_instance.live.id\n}\n'
    tree.write({"main.tf": lookup + read})
    assert cli("rewrite").status == 0 and "base64encode" in tree.read("main.tf")


BY_WORKSPACE = """\
locals {
  common = yamldecode(file("envs/common.yaml"))
  own    = %s
}
""" + cluster("disk_size_gb = local.own.disk")
OWN_FILE = 'yamldecode(file("${path.module}/envs/${terraform.workspace}.yaml"))'
SETTINGS = {f"envs/{name}.yaml": f"disk: {disk}" for name, disk in [("dev", 0), ("prod", 90)]}


@pytest.mark.parametrize(
    "read, environments",
    [
        (OWN_FILE, ["db (workspace dev)", "db (workspace prod)"]),
        (f"try({OWN_FILE}, local.common)", ["db"]),
        (OWN_FILE.replace("${path.module}", ""), ["db"]),
    ],
    ids=["needed", "optional", "outside the checkout"],
)
def test_each_file_that_a_workspace_needs_is_an_environment(tree, read, environments):
    files = {"main.tf": BY_WORKSPACE % read, "envs/common.yaml": "disk: 20", **SETTINGS}
    tree.write({f"db/{name}": text for name, text in files.items()})
    result = rewrite(".")
    assert result.files and not result.has_errors
    assert [row.environment for row in result.clusters] == environments
