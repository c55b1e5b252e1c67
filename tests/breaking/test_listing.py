"""`breaking OLD NEW`, with no configuration to check."""

import json

from .dumps import ADDRESS, attribute, provider


def listed(upgrade):
    status, out, _ = upgrade.run("--format", "json")
    return status, [(each["name"], each["path"]) for each in json.loads(out)["findings"]]


def test_every_break_is_listed_at_the_new_dump(upgrade):
    upgrade.schemas({"sku": attribute()}, {})
    assert listed(upgrade) == (1, [("field-removed", "new.json")] * 3)
    _, out, _ = upgrade.run()
    assert "data.shop_cart.sku" in out and "provider.shop.sku" in out


def test_equal_schemas(upgrade):
    upgrade.schemas({"sku": attribute()}, {"sku": attribute()})
    status, out, _ = upgrade.run()
    assert status == 0 and "No break that the schemas show." in out


def test_a_provider_that_is_gone(upgrade):
    kept = {ADDRESS: provider()}
    upgrade.dumps({**kept, "registry.example/acme/till": provider()}, kept)
    assert listed(upgrade) == (1, [("provider-removed", "new.json")])


def test_the_implicit_id_of_the_old_sdk_is_no_break(upgrade):
    upgrade.schemas({"id": attribute(mode="optional+computed")}, {"id": attribute(mode="computed")})
    assert listed(upgrade) == (0, [])
