"""Roots that real Terraform can plan with no provider. A mention of Atlas makes them count."""

import json

USES_ATLAS = "# Stands for a resource of mongodbatlas.\n"
BACKEND = 'terraform {\n  backend "local" {}\n}\n'
OLD = USES_ATLAS + 'resource "terraform_data" "old" {\n  input = "M30"\n}\n'
MOVED = OLD.replace('"old"', '"new"') + (
    "moved {\n  from = terraform_data.old\n  to   = terraform_data.new\n}\n"
)
SIZED = USES_ATLAS + (
    'variable "size" {}\nprovider "terraform" {}\n'
    'resource "terraform_data" "db" {\n  input = var.size\n}\n'
)


def reading(folder):
    return f"""\
data "terraform_remote_state" "other" {{
  backend = "local"
  config  = {{ path = "../{folder}/terraform.tfstate" }}
}}
"""


def apply(folder, flags=""):
    return f"(cd '{folder}'; terraform init; terraform apply -auto-approve {flags})\n"


def statuses(run):
    roots = json.loads(run.out)["roots"]
    return [(root["path"], root["workspace"], root["status"]) for root in roots]


def commands(run):
    return [root["command"] for root in json.loads(run.out)["roots"]]


def saved_plans(tree):
    """Under any name."""
    names = (name for name in tree.contents() if f"/{name}".count("/.tf-migrate/"))
    return sorted(name for name in names if "tfplan" in name)


def messages(run, name):
    return [each["message"] for each in json.loads(run.out)["findings"] if each["name"] == name]


def states(tree):
    """The bytes of every state, and of the file that selects a workspace."""
    return {
        name: data
        for name, data in tree.contents().items()
        if name.endswith("/environment") or (name.endswith(".tfstate") and "/.t" not in f"/{name}")
    }
