"""Many roots, units, states and plans. Each shape gives its files, and the command to time."""

import json

from ..verify import plans
from .inputs import VERSIONS

_MODULE = """
variable "shards" {
  type = number
}

resource "mongodbatlas_cluster" "db" {
  project_id                  = "p1"
  name                        = "db"
  cluster_type                = "SHARDED"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M30"
  num_shards                  = var.shards
}
"""

_MIGRATED_MODULE = """
variable "shards" {
  type = number
}

resource "mongodbatlas_advanced_cluster" "db" {
  project_id   = "p1"
  name         = "db"
  cluster_type = "SHARDED"
  replication_specs = [for shard in range(var.shards) : {
    region_configs = [{
      provider_name   = "AWS"
      region_name     = "EU_WEST_1"
      priority        = 7
      electable_specs = { instance_size = "M30", node_count = 3 }
    }]
  }]
}

moved {
  from = mongodbatlas_cluster.db
  to   = mongodbatlas_advanced_cluster.db
}
"""

_ROOT = """
terraform {
  backend "local" {}
}

module "db" {
  source = "../db"
  shards = SHARDS
}
"""

_UNIT = 'terraform {\n  source = "../db"\n}\n\ninputs = INPUTS\n'
_VERSIONS_2 = VERSIONS.replace("1.41", "2.0")


def _roots(count, versions, module):
    roots = {
        f"r{n}/main.tf": versions + _ROOT.replace("SHARDS", str(1 + n % 5)) for n in range(count)
    }
    return {"db/main.tf": versions + module, **roots}


def roots_with_constraints(scale):
    return _roots(100 * scale, VERSIONS, _MODULE), ["rewrite"]


def units_in_one_yaml(scale):
    names = [f"unit_{n}" for n in range(50 * scale)]
    unit = _UNIT.replace(
        "INPUTS", 'yamldecode(file("../units.yaml"))[basename(get_terragrunt_dir())]'
    )
    settings = "".join(f"{name}:\n  shards: {1 + len(name) % 3}\n  owner: data\n" for name in names)
    files = {"db/main.tf": VERSIONS + _MODULE, "units.yaml": settings}
    return files | {f"{name}/terragrunt.hcl": unit for name in names}, ["rewrite"]


def status_of_dependent_units(scale):
    files = {"db/main.tf": VERSIONS + _MODULE}
    for n in range(100 * scale):
        dependency = f'dependency "last" {{\n  config_path = "../u{n - 1}"\n}}\n' if n else ""
        files[f"u{n}/terragrunt.hcl"] = _UNIT.replace("INPUTS", "{ shards = 2 }") + dependency
    return files, ["status"]


def compared_roots(scale):
    sides = {
        "before": _roots(50 * scale, VERSIONS, _MODULE),
        "after": _roots(50 * scale, _VERSIONS_2, _MIGRATED_MODULE),
    }
    files = {f"{side}/{name}": text for side in sides for name, text in sides[side].items()}
    return files, ["compare", "before", "after"]


def tidied_roots(scale):
    count = 50 * scale
    resource = {"module": "module.db", "mode": "managed", "type": plans.ADVANCED, "name": "db"}
    resource["instances"] = [{"attributes": plans.cluster()}]
    state = json.dumps({"version": 4, "serial": 1, "resources": [resource]})
    files = _roots(count, _VERSIONS_2, _MIGRATED_MODULE) | {"state.json": state}
    return files, ["tidy", *(f"--state=r{n}=state.json" for n in range(count))]


def plans_from_a_pipeline(scale):
    count = 50 * scale
    files = _roots(count, _VERSIONS_2, _MIGRATED_MODULE)
    for n in range(count):
        cluster = plans.cluster(name=f"db-{n}")
        move = plans.moved(cluster, cluster, module="module.db")
        files[f"plans/r{n}.json"] = json.dumps(plans.plan(move))
    return files, ["plan", *(f"--from=r{n}=plans/r{n}.json" for n in range(count))]


def scaled_clusters_in_a_plan(scale):
    def sized(size):
        region = plans.region(size=size, auto_scaling={"compute_enabled": True})
        return plans.cluster(*[plans.shard("Zone 1", region)] * 2)

    count = 40 * scale
    moves = (plans.moved(sized("M50"), sized("M30"), key=f"[{n}]", index=n) for n in range(count))
    module = _MIGRATED_MODULE.replace("  project_id", f"  count = {count}\n  project_id")
    files = {"main.tf": _VERSIONS_2 + module, "plan.json": json.dumps(plans.plan(*moves))}
    return files, ["verify", "plan.json"]


def secrets_in_a_plan(scale):
    def user(number):
        before, after = (
            {"password": f"{age}-secret-{number}", "role": age} for age in ("old", "new")
        )
        marks = dict.fromkeys(("before_sensitive", "after_sensitive"), {"password": True})
        return plans.change(
            before, after, type="mongodbatlas_database_user", name=f"u{number}", **marks
        )

    plan = plans.plan(*map(user, range(400 * scale)))
    return {"main.tf": _VERSIONS_2, "plan.json": json.dumps(plan)}, ["verify", "plan.json"]
