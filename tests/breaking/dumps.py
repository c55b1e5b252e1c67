"""Builds small provider schemas in the form that Terraform prints."""

import json

ADDRESS = "registry.example/acme/shop"


def attribute(type="string", mode="optional", **more):
    """`mode` is any of required, optional and computed, joined by +."""
    return {"type": type, **dict.fromkeys(mode.split("+"), True), **more}


def nested(nesting, mode="optional", /, **members):
    nested_type = {"nesting_mode": nesting, "attributes": members}
    return {"nested_type": nested_type, **dict.fromkeys(mode.split("+"), True)}


def block(nesting="list", least=0, most=0, /, **members):
    limits = {"min_items": least, "max_items": most}
    return {"nesting_mode": nesting, "block": body(**members), **limits}


def body(**members):
    return {
        "attributes": {name: each for name, each in members.items() if "block" not in each},
        "block_types": {name: each for name, each in members.items() if "block" in each},
    }


def provider(**members):
    """One in which the resource and data source `shop_cart`, and the provider, have these."""
    schema = {"block": body(**members)}
    return {
        "provider": schema,
        "resource_schemas": {"shop_cart": schema},
        "data_source_schemas": {"shop_cart": schema},
    }


def dump(providers):
    return json.dumps({"format_version": "1.0", "provider_schemas": providers}).encode()
