"""Random clusters that provider 1.x accepts, of either resource type."""

from dataclasses import dataclass

from .text import block

REGIONS = ["US_EAST_1", "US_WEST_2", "EU_WEST_1", "EU_NORTH_1", "AP_SOUTH_1", "SA_EAST_1"]
SPECS = {
    "electable_nodes": "electable_specs",
    "read_only_nodes": "read_only_specs",
    "analytics_nodes": "analytics_specs",
}


@dataclass
class Cluster:
    is_legacy: bool
    is_tenant: bool
    zones: list
    scales: bool
    has_disk: bool
    has_options: bool
    has_tags: bool

    @property
    def type(self):
        return "mongodbatlas_cluster" if self.is_legacy else "mongodbatlas_advanced_cluster"

    @property
    def cluster_type(self):
        if len(self.zones) > 1:
            return "GEOSHARDED"
        return "SHARDED" if self.zones[0]["num_shards"] > 1 else "REPLICASET"


def random_cluster(values):
    random, chance = values.random, values.chance
    is_tenant = chance(0.08)
    zone_count = 1 if is_tenant else random.choice([1, 1, 1, 2, 3])
    zones = [
        {
            "zone_name": f"Zone {name}",
            "num_shards": 1 if is_tenant else random.choice([1, 2, 3]),
            "regions": _regions(random, 1 if is_tenant else random.choice([1, 1, 2, 3, 4])),
        }
        for name in random.sample("ABCD", zone_count)
    ]
    features = [not is_tenant and chance(0.4) for _ in range(3)]
    return Cluster(chance(0.55), is_tenant, zones, *features, chance(0.4))


def _regions(random, count):
    voters = random.randint(1, min(count, 3))
    nodes = {1: [random.choice([3, 5])], 2: [3, 2], 3: [2, 2, 1]}[voters]
    return [
        {
            "region_name": name,
            "priority": 7 - position if position < voters else 0,
            "electable_nodes": nodes[position] if position < voters else random.choice([0, None]),
            "read_only_nodes": random.choice([0, 0, None, 1]) if position < voters else 2,
            "analytics_nodes": random.choice([0, 0, None, None, 1]),
        }
        for position, name in enumerate(random.sample(REGIONS, count))
    ]


def body(cluster, values):
    """Everything in the resource but its name, its project and its meta-arguments."""
    items = (_legacy if cluster.is_legacy else _advanced)(cluster, values)
    if cluster.has_disk:
        items.append(values.argument("disk_size_gb", values.spell(80, decoy=40)))
    elif values.chance(0.3):
        items.append(values.awkward("disk_size_gb", 0))
    if cluster.has_options:
        options = values.arguments({"oplog_size_mb": 2048, "javascript_enabled": False})
        items.append(values.optional_block("advanced_configuration", *options))
        version = values.random.choice(["7.0", "7", 8, ""])
        items.append(values.awkward("mongo_db_major_version", version))
    if cluster.has_tags:
        tags = [{"key": key, "value": key.upper()} for key in ("team", "cost centre", "for")]
        label = values.random.choice(["tags", "tags", "labels"])
        items += values.blocks(label, tags, _tag, ordered=False)
    return items


def _tag(tag):
    return [tag.argument("key"), tag.argument("value")]


def _legacy(cluster, values):
    random, (first, *_) = values.random, cluster.zones
    settings = {"provider_name": "AWS", "provider_instance_size_name": "M30"}
    if cluster.is_tenant:
        settings = {"provider_name": "TENANT", "provider_instance_size_name": "M0"}
    if cluster.is_tenant or values.chance(0.2):
        settings["backing_provider_name"] = "AWS"
    if not cluster.is_tenant and values.chance(0.5):
        settings["cloud_backup"] = values.chance(0.7)
    if cluster.scales:
        settings |= {f"auto_scaling_{name}": on for name, on in _switches(values).items()}
        settings |= {f"provider_auto_scaling_{name}": size for name, size in _LIMITS.items()}
    if cluster.has_disk and values.chance(0.3):
        settings |= {"provider_disk_iops": 3200, "provider_volume_type": "PROVISIONED"}
    elif not cluster.is_tenant and values.chance(0.3):
        settings |= {"provider_disk_iops": 0, "provider_volume_type": ""}
    if values.chance(0.25):  # The old resource took dashes for underscores.
        for each in (region for zone in cluster.zones for region in zone["regions"]):
            each["region_name"] = each["region_name"].replace("_", "-")
    is_simple = len(cluster.zones) == len(first["regions"]) == 1
    if cluster.is_tenant or (is_simple and values.chance(0.6)):
        settings["provider_region_name"] = first["regions"][0]["region_name"]
        if first["num_shards"] > 1:
            settings |= {"num_shards": first["num_shards"], "cluster_type": "SHARDED"}
        if not cluster.is_tenant and values.chance(0.3):
            settings["replication_factor"] = 5
        first["zone_name"] = None
        return values.arguments(settings)

    def region(each):
        return [each.argument(name) for name in ("region_name", "priority", *SPECS)]

    def zone(each):
        regions = each.blocks("regions_config", "regions", region, ordered=False)
        return [each.argument("num_shards"), each.argument("zone_name"), *regions]

    for each in cluster.zones:
        random.shuffle(each["regions"])
    if values.chance(0.3):  # It counts only where a dynamic block yields nothing.
        settings["provider_region_name"] = first["regions"][0]["region_name"]
    items = values.arguments({"cluster_type": cluster.cluster_type, **settings})
    return items + values.blocks("replication_specs", cluster.zones, zone, ordered=False)


def _advanced(cluster, values):
    scaling = {**_switches(values), **_LIMITS}

    def region(each):
        place = [each.argument("region_name"), each.argument("priority")]
        if cluster.is_tenant:
            cloud = values.arguments({"provider_name": "TENANT", "backing_provider_name": "AWS"})
            return [*cloud, *place, block("electable_specs", 'instance_size = "M0"')]
        specs = [
            each.block_if(
                count, spec, *values.arguments({"instance_size": "M30"}), _count(each, count)
            )
            for count, spec in SPECS.items()
        ]
        scales = values.optional_block("auto_scaling", *values.arguments(scaling))
        return [
            *values.arguments({"provider_name": "AWS"}),
            *place,
            *specs,
            scales * cluster.scales,
        ]

    def zone(each):
        regions = each.blocks("region_configs", "regions", region)
        return [each.argument("zone_name"), each.argument("num_shards"), *regions]

    items = values.arguments({"cluster_type": cluster.cluster_type})
    return items + values.blocks("replication_specs", cluster.zones, zone)


def _count(region, name):
    return f"node_count = {region.read(name)}"


def _switches(values):
    names = ("disk_gb_enabled", "compute_enabled", "compute_scale_down_enabled")
    switches = {name: values.chance(0.7) for name in names}
    switches[names[2]] &= switches[names[1]]
    return switches


_LIMITS = {"compute_min_instance_size": "M30", "compute_max_instance_size": "M60"}
