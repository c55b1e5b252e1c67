"""Generated configurations. The same arguments always give the same bytes."""

VERSIONS = """\
terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.41"
    }
  }
}
"""

_CLUSTER = """
# Holds the records of service NUMBER.
resource "mongodbatlas_cluster" "records_NUMBER" {
  project_id   = var.project_id
  name         = "records-NUMBER"
  cluster_type = "SHARDED"
  cloud_backup = true

  provider_name               = "AWS"
  provider_instance_size_name = "M30" # reviewed each quarter

  replication_specs {
    num_shards = 2
    regions_config {
      region_name     = "US_EAST_1"
      priority        = 7
      electable_nodes = 3
    }
  }
}
"""

_READER = """
output "uri_NUMBER" {
  value = mongodbatlas_cluster.records_CLUSTER.connection_strings[0].standard_srv
}
"""

_FILLER = """
variable "queue_NUMBER" {
  description = "Settings of the queue that feeds worker NUMBER."
  type = object({
    retention_days = optional(number, 4)
    consumers      = list(string)
  })
}

# Messages that fail five times go to the dead letter queue.
resource "aws_sqs_queue" "work_NUMBER" {
  name                      = "${var.environment}-work-NUMBER"
  message_retention_seconds = var.queue_NUMBER.retention_days * 86400
  kms_master_key_id         = var.encrypted ? aws_kms_key.queues.id : null

  redrive_policy = jsonencode({
    deadLetterTargetArn = aws_sqs_queue.dead_letters.arn
    maxReceiveCount     = 5
  })

  tags = merge(local.tags, { for name in var.queue_NUMBER.consumers : name => "consumer" })

  lifecycle {
    prevent_destroy = true
  }
}
"""

TERRAGRUNT_ROOT = """\
locals {
  project_id = "65b0467365a2ad88fe697584"
}

inputs = {
  project_id = local.project_id
}
"""

_UNIT = """\
include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "SOURCE"
}

inputs = {
  environment = "prod"
}
"""

PROJECT = 'variable "project_id" {\n  type = string\n}\n'
FILE_SIZE = 4000


def cluster(number):
    return _CLUSTER.replace("NUMBER", str(number))


def reader(number, of=0):
    return _READER.replace("NUMBER", str(number)).replace("CLUSTER", str(of))


def unit(source):
    return _UNIT.replace("SOURCE", source)


def filler(size, name="a"):
    """About this much ordinary Terraform that has nothing to do with Atlas."""
    count = round(size / len(_FILLER.replace("NUMBER", "a_0")))
    return "".join(_FILLER.replace("NUMBER", f"{name}_{number}") for number in range(count))


def one_file():
    text = VERSIONS + "\n" + PROJECT + cluster(0) + reader(0)
    return text + filler(FILE_SIZE - len(text))


def monorepo():
    """1,000 modules of five files. Every fourth has a cluster in one of them.

    Each has a README, and every tenth a script and a Terragrunt unit.
    """
    files = {".gitignore": ".terraform/\n*.tfstate\n/build\n", "live/root.hcl": TERRAGRUNT_ROOT}
    for number in range(1000):
        folder = f"team_{number // 50}/service_{number}"
        files[f"{folder}/README.md"] = f"# Service {number}\n\n" + "It drains a queue.\n" * 50
        if number % 10 == 0:
            address = (
                "aws_sqs_queue.dead_letters" if number % 4 else "mongodbatlas_cluster.records_0"
            )
            files[f"{folder}/deploy.sh"] = f"terraform apply -target={address}\n"
            files[f"live/service_{number}/terragrunt.hcl"] = unit(f"../../{folder}")
        for name in ("main", "queues", "alarms", "roles", "workers"):
            has_cluster = name == "main" and number % 4 == 0
            text = one_file() if has_cluster else filler(FILE_SIZE, name).lstrip()
            files[f"{folder}/{name}.tf"] = text
    return files


def many_clusters(scale):
    numbers = range(100 * scale)
    return {"main.tf": PROJECT + "".join(cluster(n) + reader(n, n) for n in numbers)}


def many_readers(scale):
    return {"main.tf": PROJECT + cluster(0) + "".join(map(reader, range(500 * scale)))}


def many_modules(scale):
    """All joined by one root, so that they are rewritten together."""
    files, calls = {}, [PROJECT]
    for number in range(50 * scale):
        files[f"db_{number}/main.tf"] = PROJECT + cluster(0) + reader(0)
        arguments = f'  source     = "./db_{number}"\n  project_id = var.project_id\n'
        calls.append(f'module "db_{number}" {{\n{arguments}}}\n')
    return {**files, "main.tf": "\n".join(calls)}


def large_file(scale):
    return {"main.tf": one_file() + filler(300_000 * scale, "more")}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
