from textwrap import dedent

import pytest

from .dumps import attribute, block, nested

TEXT = attribute()
FILLED = "optional+computed"
PAIR = dict(key=TEXT, value=TEXT)


def assert_fixed(upgrade, before, after):
    """The result must also be free of errors, and stay as it is in a second run."""
    upgrade.write(before)
    assert upgrade.run("infra")[0] == 1
    for _ in range(2):
        status, out, _ = upgrade.run("infra", "--fix")
        assert (status, upgrade.read()) == (0, dedent(after).lstrip("\n")), out


def assert_left_alone(upgrade, text, line, reason, *arguments):
    upgrade.write(text)
    before = upgrade.read()
    found = upgrade.findings("--fix", *arguments)
    (refusal,) = (each for each in found if each["name"] == "blocks-not-fixed")
    assert (refusal["line"], upgrade.read()) == (line, before)
    assert reason in refusal["message"]
    assert "block-to-attribute" in {each["name"] for each in found}


@pytest.fixture
def lines(upgrade):
    """Repeated lines, each with at most one price."""
    upgrade.schemas(
        dict(name=TEXT, line=block(sku=TEXT, code=TEXT, price=block("list", 0, 1, net=TEXT))),
        dict(name=TEXT, line=nested("list", sku=TEXT, price=nested("single", net=TEXT))),
    )
    return upgrade


def test_static_and_dynamic_blocks_keep_their_order_and_comments(lines):
    assert_fixed(
        lines,
        """
        resource "shop_cart" "a" {
          name="odd spacing"

          # Always there.
          line {
            sku = "bag" # paper
            price {
              net = 1
            }
          }
          dynamic "line" {
            for_each = var.lines # from the order
            iterator = item
            content {
              sku = "${item.key}-${item.value.sku}"
              dynamic "price" {
                for_each = item.value.net == null ? [] : [1]
                content {
                  net = item.value.net
                }
              }
            }
          }

          lifecycle {
            ignore_changes = [name, line[0].price[0].net]
          }
        }
        """,
        """
        resource "shop_cart" "a" {
          name="odd spacing"

          line = concat(
            [
              # Always there.
              {
                sku = "bag" # paper
                price = {
                  net = 1
                }
              },
            ],
            [for item_key, item in var.lines : { # from the order
              sku = "${item_key}-${item.sku}"
              price = item.net != null ? {
                net = item.net
              } : null
            }],
          )

          lifecycle {
            ignore_changes = [name, line[0].price.net]
          }
        }
        """,
    )


def test_readers_follow_and_outputs_keep_their_shape(lines):
    assert_fixed(
        lines,
        """
        resource "shop_cart" "a" {
          line {}
        }
        resource "shop_cart" "empty" {
          lifecycle {
            ignore_changes = [line[0].price[0]]
          }
        }
        locals {
          first  = shop_cart.a.line[0]
          net    = local.first.price[0].net
          nets   = [for line in shop_cart.a.line : one(line.price).net]
          prices = length(local.first.price)
          skus   = shop_cart.empty.line[*].sku
        }
        output "lines" {
          value = shop_cart.a.line
        }
        """,
        """
        resource "shop_cart" "a" {
          line = [{}]
        }
        resource "shop_cart" "empty" {
          lifecycle {
            ignore_changes = [line[0].price]
          }
        }
        locals {
          first  = shop_cart.a.line[0]
          net    = local.first.price.net
          nets   = [for line in shop_cart.a.line : line.price.net]
          prices = length(local.first.price[*])
          skus   = coalesce(shop_cart.empty.line, [])[*].sku
        }
        output "lines" {
          value = [for item in shop_cart.a.line : { price = item.price[*], sku = item.sku }]
        }
        """,
    )


def test_sets_single_blocks_and_pairs(upgrade):
    upgrade.schemas(
        dict(
            line=block("set", price=block("list", 1, 1, net=TEXT)),
            limits=block("single", most=TEXT),
            owner=block("single", name=TEXT),
            tags=block("set", **PAIR),
        ),
        dict(
            line=nested("set", price=nested("single", "required", net=TEXT)),
            limits=nested("single", most=TEXT),
            owner=nested("list", name=TEXT),
            tags=attribute(["map", "string"]),
        ),
    )
    assert_fixed(
        upgrade,
        """
        resource "shop_cart" "a" {
          line {
            price { net = 1 }
          }
          limits { most = 3 }
          owner { name = "a" }
          tags {
            key   = "team"
            value = "sales"
          }
          lifecycle {
            ignore_changes = [owner.name, limits.most]
          }
        }
        locals {
          net   = tolist(shop_cart.a.line)[0].price[0].net
          most  = shop_cart.a.limits.most
          owner = shop_cart.a.owner.name
        }
        """,
        """
        resource "shop_cart" "a" {
          line = [{
            price = {
              net = 1
            }
          }]
          limits = {
            most = 3
          }
          owner = [{
            name = "a"
          }]
          tags = {
            team = "sales"
          }
          lifecycle {
            ignore_changes = [owner[0].name, limits.most]
          }
        }
        locals {
          net   = tolist(shop_cart.a.line)[0].price.net
          most  = shop_cart.a.limits.most
          owner = shop_cart.a.owner[0].name
        }
        """,
    )


def test_labelled_blocks_are_left_alone(upgrade):
    upgrade.schemas(dict(shelf=block("map", size=TEXT)), dict(shelf=nested("map", size=TEXT)))
    text = 'resource "shop_cart" "a" {\n  shelf "top" {}\n}\n'
    assert_left_alone(upgrade, text, 2, "label")


def test_blocks_inside_a_block_that_stays(upgrade):
    upgrade.schemas(
        dict(rule=block(rules=block(sku=TEXT))),
        dict(rule=block(rules=nested("list", FILLED, sku=TEXT))),
    )
    assert_fixed(
        upgrade,
        """
        provider "shop" {
          dynamic "rule" {
            for_each = var.rules
            content {
              dynamic "rules" {
                for_each = rule.value.skus
                content {
                  sku = "${rule.key}/${rules.value}"
                }
              }
            }
          }
        }
        """,
        """
        provider "shop" {
          dynamic "rule" {
            for_each = var.rules
            content {
              rules = [for rule_item in rule.value.skus : {
                sku = "${rule.key}/${rule_item}"
              }]
            }
          }
        }
        """,
    )


def test_a_plain_object_type_gets_a_null_for_each_missing_member(upgrade):
    size = ["object", {"width": "number", "depth": "number", "unit": "string"}, ["unit"]]
    upgrade.schemas(
        dict(size=block("list", 0, 1, width=attribute("number"), depth=attribute("number"))),
        dict(size=attribute(size)),
    )
    assert_fixed(
        upgrade,
        """
        data "shop_cart" "a" {
          size {
            width = 2
          }
        }
        """,
        """
        data "shop_cart" "a" {
          size = {
            width = 2
            depth = null
          }
        }
        """,
    )


def test_a_read_only_list_that_became_an_object(upgrade):
    total = ["object", {"net": "number"}]
    upgrade.schemas(
        dict(total=attribute(["list", total], "computed")), dict(total=attribute(total, "computed"))
    )
    assert_fixed(
        upgrade,
        """
        data "shop_cart" "a" {}
        data "shop_cart" "b" {}
        locals {
          net   = data.shop_cart.a.total.0.net
          all   = data.shop_cart.a.total
          first = data.shop_cart.b.total[0]
        }
        """,
        """
        data "shop_cart" "a" {}
        data "shop_cart" "b" {}
        locals {
          net   = data.shop_cart.a.total.net
          all   = data.shop_cart.a.total[*]
          first = data.shop_cart.b.total
        }
        """,
    )


@pytest.mark.parametrize(
    "inside, line, reason",
    [
        ('code = "a"', 3, "`line.code` was removed"),
        ('skew = "a"', 3, "skew is not a known argument"),
        ("gift {}", 3, "gift is not a known block"),
        ("price {}\nprice {}", 4, "only one price block"),
    ],
)
def test_what_an_object_would_lose_holds_back_the_resource(lines, inside, line, reason):
    reader = "locals {\n  net = shop_cart.a.line[0].price[0].net\n}\n"
    text = f'resource "shop_cart" "a" {{\nline {{\n{inside}\n}}\n}}\n{reader}'
    assert_left_alone(lines, text, line, reason)


def test_blocks_with_no_key_cannot_become_a_map(upgrade):
    upgrade.schemas(dict(line=block(sku=TEXT)), dict(line=nested("map", sku=TEXT)))
    assert_left_alone(upgrade, 'resource "shop_cart" "a" {\n  line {}\n}\n', 2, "map(object)")


def test_a_reader_in_an_excluded_file_holds_back_the_resource(lines):
    lines.write("locals {\n  net = shop_cart.a.line[0].price[0].net\n}\n", "generated.tf")
    text = 'resource "shop_cart" "a" {\n  line {}\n}\n'
    assert_left_alone(lines, text, 2, "is excluded", "--exclude", "generated.tf")


def test_one_resource_does_not_hold_back_another(lines):
    stuck = 'resource "shop_cart" "stuck" {\n  line {\n    code = 1\n  }\n}\n'
    accepted = '# tf-migrate-ignore: pinned\nresource "shop_cart" "kept" {\n  line {}\n}\n'
    lines.write(stuck + accepted + 'resource "shop_cart" "a" {\n  line {}\n}\n')
    assert lines.run("infra", "--fix")[0] == 1
    assert lines.read() == stuck + accepted + 'resource "shop_cart" "a" {\n  line = [{}]\n}\n'


def test_callers_overrides_and_windows_files_change_together(lines):
    lines.write('\ufeffresource "shop_cart" "a" {\r\n  line {}\r\n}', "cart/main.tf")
    lines.write('resource "shop_cart" "a" {\n  line { sku = 1 }\n}\n', "cart/override.tf")
    lines.write('output "cart" {\n  value = shop_cart.a\n}\n', "cart/outputs.tf")
    caller = 'module "m" {\n  source = "./cart"\n}\nlocals {\n  net = module.m.cart.line[0].%s\n}\n'
    lines.write(caller % "price[0].net")
    assert lines.run("infra", "--fix")[0] == 0
    assert lines.read() == caller % "price.net"
    assert "line = [" in lines.read("cart/override.tf")
    expected = '\ufeffresource "shop_cart" "a" {\r\n  line = [{}]\r\n}'
    assert lines.read("cart/main.tf") == expected


@pytest.mark.parametrize(
    "read",
    [
        "@.tags",
        "{ for tag in @.tags : tag.key => tag.value }",
        "@.gift",
        "@.gift[*].price[0].net",
        "@.gift.price",
        "@.total",
        "@.total[1]",
        "@.line",
        "@.line[*].price",
        "[for line in @.line : line.tags]",
        "@.extra",
        "@.by_name",
        '@.by_name["a"].price[0].net',
    ],
)
def test_a_late_reader_leaves_the_converted_ones_alone(upgrade, read):
    old = dict(price=block("list", 0, 1, net=TEXT), tags=block("set", **PAIR))
    new = dict(price=nested("single", net=TEXT), tags=attribute(["map", "string"]))
    upgrade.schemas(
        dict(
            tags=old["tags"],
            total=old["price"],
            gift=block("single", **old),
            line=block(**old),
            extra=block(sku=TEXT),
            by_name=block("map", **old),
        ),
        dict(
            tags=new["tags"],
            total=new["price"],
            gift=nested("list", **new),
            line=nested("list", **new),
            extra=nested("list", sku=TEXT),
            by_name=nested("map", **new),
        ),
    )

    def output(name, value):
        return f'output "{name}" {{\n  value = {value.replace("@", "data.shop_cart.a")}\n}}\n'

    upgrade.write('data "shop_cart" "a" {}\n' + output("a", "@.total[0].net") + output("b", read))
    assert upgrade.run("infra", "--fix")[0] == 0
    converted = upgrade.read() + output("c", 'lookup(@.tags, "a", keys(@.tags)[0])')
    upgrade.write(converted + output("late", "@.total[0].net"))
    assert upgrade.run("infra", "--fix")[0] == 0
    assert upgrade.read() == converted + output("late", "@.total.net")
