import pytest

from tf_migrate.breaking.diff import diff_schemas
from tf_migrate.breaking.judge import judge
from tf_migrate.terraform.dumps.documents import DumpError
from tf_migrate.terraform.dumps.schema import read_schemas

from .dumps import ADDRESS, attribute, block, body, dump, nested, provider

SKU = attribute()
OBJECTS = ["list", ["object", {"sku": "string"}]]


def breaks(old, new):
    diff = diff_schemas(read_schemas(dump(old)), read_schemas(dump(new)))
    pairs = (pair for root in diff.types.values() for pair in root.walk())
    return [found for pair in pairs for found in judge(pair)]


def of_resource(old, new):
    sides = [{ADDRESS: provider(**({"item": side} if side else {}))} for side in (old, new)]
    return [
        f"{found.kind.name} {'.'.join(found.pair.path[1:])}"
        for found in breaks(*sides)
        if found.pair.category == "resource"
    ]


@pytest.mark.parametrize(
    "old, new",
    [
        (None, attribute()),
        (None, block(sku=attribute(mode="required"))),
        (attribute(mode="required"), attribute()),
        (attribute(), attribute(mode="optional+computed")),
        (attribute(mode="computed"), attribute(mode="optional+computed")),
        (attribute(deprecated=True), attribute(deprecated=True, deprecation_message="Go.")),
        (attribute(sensitive=True), attribute()),
        (block("list", 2, 3, sku=SKU), block("list", 1, 0, sku=SKU)),
        (block("single", sku=SKU), block("group", sku=SKU)),
        (
            attribute(OBJECTS, "computed"),
            nested("list", "computed", sku=attribute(mode="required")),
        ),
        (block(sku=SKU), attribute(OBJECTS, "optional+computed")),
        (
            attribute(OBJECTS, "computed"),
            nested("list", "optional+computed", sku=attribute(mode="required")),
        ),
    ],
)
def test_a_looser_or_equal_field_is_no_break(old, new):
    assert of_resource(old, new) == []


@pytest.mark.parametrize(
    "old, new, expected",
    [
        (block(sku=SKU), None, ["field-removed item"]),
        (block(sku=SKU), block(), ["field-removed item.sku"]),
        (None, attribute(mode="required"), ["field-required item"]),
        (None, block("list", 1), ["field-required item"]),
        (block(), block("list", 1), ["field-required item"]),
        (attribute(mode="optional+computed"), attribute(mode="required"), ["field-required item"]),
        (block(sku=SKU), attribute(OBJECTS, "computed"), ["field-read-only item"]),
        (attribute(mode="optional+computed"), attribute(), ["field-not-computed item"]),
        (attribute(), attribute(sensitive=True), ["field-hidden item"]),
        (attribute(), attribute(write_only=True), ["field-hidden item"]),
        (attribute("number"), attribute("string"), ["type-changed item"]),
        (attribute(["tuple", ["bool"]]), attribute(["tuple", ["number"]]), ["type-changed item"]),
        (attribute(["set", "string"]), attribute(["list", "string"]), ["nesting-changed item"]),
        (block("list"), block("set"), ["nesting-changed item"]),
        (block("list", 0, 1), block("single"), ["nesting-changed item"]),
        (block("list"), block("single"), ["nesting-changed item", "item-limits item"]),
        (block("list", 0, 3), block("list", 0, 2), ["item-limits item"]),
        (block("list", 1), block("list", 2), ["item-limits item"]),
        (block(), nested("list", "optional+computed"), ["block-to-attribute item"]),
        (block(), nested("list"), ["block-to-attribute item", "omitted-block item"]),
        (attribute(OBJECTS), nested("list", sku=SKU), ["block-to-attribute item"]),
        (
            block("set", 1, sku=SKU),
            attribute(["map", "string"], "required"),
            ["type-changed item", "block-to-attribute item"],
        ),
        (nested("list", sku=SKU), block(sku=SKU), ["attribute-to-block item"]),
        (attribute(), attribute(deprecated=True), ["newly-deprecated item"]),
        (
            attribute(OBJECTS, "computed"),
            attribute(["list", ["object", {"sku": "bool"}]], "computed"),
            ["type-changed item.sku"],
        ),
    ],
)
def test_a_tighter_field_is_a_break(old, new, expected):
    assert of_resource(old, new) == expected


def test_a_list_of_objects_stops_taking_blocks_beside_a_nested_attribute():
    old = {ADDRESS: provider(item=attribute(OBJECTS))}
    new = {ADDRESS: provider(item=attribute(OBJECTS), other=nested("single"))}
    assert "block-to-attribute" in {found.kind.name for found in breaks(old, new)}


def test_each_category_of_type_can_be_removed():
    old = provider() | {
        "ephemeral_resource_schemas": {"shop_token": {"block": body()}},
        "functions": {"price": {"return_type": "number"}},
    }
    assert [found.sentence for found in breaks({ADDRESS: old}, {ADDRESS: {}})] == [
        "`provider::shop::price` was removed",
        "`data.shop_cart` was removed",
        "`shop_cart` was removed",
        "`ephemeral.shop_token` was removed",
    ]


def test_a_deprecation_carries_the_advice_of_the_provider():
    new = provider(item=attribute(deprecated=True, deprecation_message="Use\n  `line`."))
    found = breaks({ADDRESS: provider(item=attribute())}, {ADDRESS: new})
    assert found[-1].sentence == "`shop_cart.item` is now deprecated (Use `line`)"


def test_providers_pair_by_name_and_then_by_namespace():
    with_item, without = provider(item=SKU), provider()
    assert breaks({ADDRESS: with_item}, {"elsewhere.example/heir/shop": without})
    namesakes = {"a.example/other/shop": without, "a.example/acme/shop": with_item}
    assert not breaks({ADDRESS: with_item}, namesakes)


@pytest.mark.parametrize(
    "providers",
    [
        {},
        [],
        {ADDRESS: None},
        {ADDRESS: provider(item={"optional": True})},
        {ADDRESS: provider(item=attribute(""))},
        {ADDRESS: provider(item=attribute(["list"]))},
        {ADDRESS: provider(item=attribute(["bag", "string"]))},
        {ADDRESS: provider(item=block("heap"))},
        {ADDRESS: provider(item=block("list", 0, "3"))},
    ],
)
def test_a_malformed_dump_is_refused_with_the_command_that_makes_one(providers):
    with pytest.raises(DumpError, match="terraform providers schema -json"):
        read_schemas(dump(providers))
