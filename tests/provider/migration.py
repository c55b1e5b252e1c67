"""Takes a deployed shape through a rewrite, and lists where the outcome breaks the promise."""

import json
from dataclasses import dataclass

from .plans import compare, describe

OLD_TYPE = "mongodbatlas_cluster"
NEW_TYPE = "mongodbatlas_advanced_cluster"
LOST_ON_IMPORT = ("retain_backups_enabled", "timeouts")
DEFAULT_ZONE_NAMES = ("Zone 1", "ZoneName managed by Terraform")
OLD_RESOURCES_OWN_LABEL = "Infrastructure Tool"


@dataclass(frozen=True)
class Migration:
    findings: list
    surprises: list


def migrate(workspace, target, *flags):
    findings = workspace.rewrite(target, *flags)
    workspace.init(provider=target)
    check = surprises_on_target_1 if target == 1 else surprises_on_target_2
    return Migration(findings, check(workspace))


def surprises_on_target_2(workspace):
    """The first plan holds moves and nothing else, and no output changes."""
    plan = workspace.plan()
    return plan.summary() + _unconverted(plan)


def surprises_on_target_1(workspace):
    """The first plan is harmless, applying it changes neither Atlas nor an output, and it ends."""
    plan = workspace.plan()
    if not all(_is_harmless(plan, address) for address in plan.actions):
        return plan.summary()
    before = _observe(workspace)
    workspace.apply()
    after = _observe(workspace)
    changes = compare(without_empty_specs(before), without_empty_specs(after))
    second_plan = workspace.plan()
    return (
        describe("applied ", changes)
        + [f"second plan: {line}" for line in second_plan.summary()]
        + _unconverted(second_plan)
    )


def _is_harmless(plan, address):
    if plan.actions[address] == "forget":
        return address.replace(OLD_TYPE, NEW_TYPE) in plan.imports
    if plan.actions[address] != "update":
        return False
    arguments = {path.partition(".")[0] for path in plan.differences(address)}
    if address in plan.imports:
        return arguments <= set(LOST_ON_IMPORT)
    return _groups_shards(plan.resources[address]["before"]) and arguments == {"replication_specs"}


def _groups_shards(cluster):
    return any(spec.get("num_shards", 1) > 1 for spec in cluster.get("replication_specs", []))


def _unconverted(plan):
    """Leaving a cluster alone would give an empty plan too."""
    return [
        f"not converted: {address}"
        for address, change in plan.resources.items()
        if OLD_TYPE in address.split(".") or _groups_shards(change["after"] or {})
    ]


def without_empty_specs(value):
    """A spec with no nodes has no hardware that could change."""
    if isinstance(value, list):
        return [without_empty_specs(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("nodeCount") == 0:
        return {"nodeCount": 0}
    return {key: without_empty_specs(item) for key, item in value.items()}


def _observe(workspace):
    state = json.loads((workspace.folder / "terraform.tfstate").read_text())
    outputs = {name: output["value"] for name, output in state["outputs"].items()}
    with workspace.atlas() as project:
        return {"output": outputs, "atlas": vars(project)}


def as_configured(clusters):
    """Without what Atlas or the provider picks: ids, default zone names and the zones' order."""
    configured = without_empty_specs(clusters)
    for cluster in configured.values():
        for shard in cluster["replicationSpecs"]:
            del shard["id"], shard["zoneId"]
            if shard["zoneName"] in DEFAULT_ZONE_NAMES:
                shard["zoneName"] = ""
            for region in shard["regionConfigs"]:
                for scaling in region.keys() & {"autoScaling", "analyticsAutoScaling"}:
                    region[scaling].setdefault("diskGB", {}).setdefault("enabled", False)
        cluster["replicationSpecs"].sort(key=lambda shard: shard["zoneName"])
        for pairs in ("tags", "labels"):
            cluster[pairs] = {pair["key"]: pair.get("value") for pair in cluster[pairs]}
        cluster["labels"].pop(OLD_RESOURCES_OWN_LABEL, None)
    return configured
