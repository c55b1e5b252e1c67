"""Each configuration marks the lines that must be reported with `# hit: NAMES`."""

import re

import pytest

from .dumps import ADDRESS, attribute, block, body, nested, provider

TEXT = attribute()
NEEDED = attribute(mode="required")
FILLED = attribute(mode="optional+computed")
LINES = ["list", ["object", {"sku": "string", "code": "string"}]]


def assert_hits(upgrade, text=None):
    if text:
        upgrade.write(text)
    marked = [
        (path.relative_to(upgrade.root).as_posix(), number, name)
        for path in (upgrade.root / "infra").rglob("*.*")
        for number, line in enumerate(path.read_text().split("\n"), 1)
        for names in re.findall(r"# hit: (.*)", line)
        for name in names.split()
    ]
    found = [(each["path"], each["line"], each["name"]) for each in upgrade.findings()]
    assert sorted(found) == sorted(marked)


def test_removed_fields_in_blocks_dynamic_blocks_and_objects(upgrade):
    upgrade.schemas(
        dict(
            note=TEXT, line=block(sku=TEXT, code=TEXT), gift=block(), box=nested("list", code=TEXT)
        ),
        dict(line=block(sku=TEXT), box=nested("list", size=TEXT)),
    )
    assert_hits(
        upgrade,
        """
        resource "shop_cart" "a" {
          note = null # hit: field-removed
          line {
            sku = "a"
          }
          dynamic "line" {
            for_each = var.lines
            content {
              code = line.value # hit: field-removed
            }
          }
          dynamic "gift" { # hit: field-removed
            for_each = []
            content {}
          }
          box = concat(
            [for each in var.boxes : { "code" = each }], # hit: field-removed
            var.more, # hit: possible-break
            var.large ? local.large : [],
          )
        }
        locals {
          large = [{ code = 9 }] # hit: field-removed
        }
        resource "shop_cart" "untouched" {}
        resource "other_cart" "a" {
          note = "not this provider"
        }
        """,
    )


def test_fields_that_are_left_out(upgrade):
    upgrade.schemas(
        dict(owner=TEXT, zone=FILLED, line=block(sku=TEXT), gift=block()),
        dict(owner=NEEDED, zone=TEXT, line=block(sku=NEEDED), gift=nested("list")),
    )
    upgrade.write('resource "shop_cart" "overridden" {\n  owner = "a"\n}\n', "override.tf")
    assert_hits(
        upgrade,
        """
        resource "shop_cart" "bare" { # hit: field-required field-not-computed omitted-block
          line {} # hit: field-required
        }
        resource "shop_cart" "nulled" {
          owner = null # hit: field-required
          zone  = "a"
          gift  = []
        }
        resource "shop_cart" "overridden" {
          zone = "a"
          gift = []
        }
        data "shop_cart" "not_planned" {
          owner = "a"
        }
        """,
    )


@pytest.mark.parametrize(
    "old, new, value, expected",
    [
        ("string", "number", '"12"', ""),
        ("string", "number", '"many"', "type-changed"),
        ("string", "number", "var.anything", "possible-break"),
        ("string", "bool", 'var.anything ? "true" : "yes"', "type-changed"),
        ("number", "string", "var.anything", ""),
        ("string", "dynamic", "var.anything", ""),
        ("string", ["list", "string"], '"a"', "nesting-changed"),
        ("string", ["list", "string"], "var.anything", "nesting-changed"),
        ("string", ["list", "string"], "var.names", ""),
        ("string", ["list", "string"], "[var.anything]", ""),
        ("string", ["list", "string"], "null", ""),
        (["list", "string"], ["set", "string"], "var.anything", ""),
        (["list", "string"], ["map", "string"], "var.names", "nesting-changed"),
        (["set", "string"], ["list", "string"], '["a"]', ""),
        (["set", "string"], ["list", "string"], '["b", "a"]', "order-matters"),
    ],
)
def test_a_changed_type_hits_only_values_that_do_not_convert(upgrade, old, new, value, expected):
    upgrade.schemas(dict(item=attribute(old)), dict(item=attribute(new)))
    assert_hits(
        upgrade,
        f"""
        variable "names" {{
          type = list(string)
        }}
        resource "shop_cart" "a" {{
          item = {value} # hit: {expected}
        }}
        """,
    )


def test_limits_read_only_fields_and_changes_of_syntax(upgrade):
    upgrade.schemas(
        dict(line=block(), id=FILLED, box=nested("list"), gift=block(), note=TEXT),
        dict(
            line=block("list", 0, 1),
            id=attribute(mode="computed"),
            box=block(),
            gift=nested("list", "optional+computed"),
            note=attribute(deprecated=True),
        ),
    )
    assert_hits(
        upgrade,
        """
        resource "shop_cart" "a" {
          line {} # hit: item-limits
          line {}
          id   = "a" # hit: field-read-only
          box  = [] # hit: attribute-to-block
          note = "a" # hit: newly-deprecated
          gift {} # hit: block-to-attribute
        }
        resource "shop_cart" "b" {
          id = null
          dynamic "line" { # hit: possible-break
            for_each = var.lines
            content {}
          }
        }
        resource "shop_cart" "c" {
          line {}
          box {}
          gift = [{}]
        }
        """,
    )


def test_reads_are_followed_through_locals_loops_and_modules(upgrade):
    fewer = ["list", ["object", {"sku": "string"}]]
    upgrade.schemas(
        dict(note=TEXT, lines=attribute(LINES, "computed"), pin=TEXT),
        dict(lines=attribute(fewer, "computed"), pin=attribute(sensitive=True)),
    )
    upgrade.write(
        """
        variable "cart" {}
        output "lines" {
          value = var.cart.lines
        }
        output "note" {
          value = var.cart.note # hit: field-removed
        }
        """,
        "child/main.tf",
    )
    assert_hits(
        upgrade,
        """
        resource "shop_cart" "a" {
          count = 2
          provisioner "local-exec" {
            command = "echo ${self.note}" # hit: field-removed
          }
          lifecycle {
            ignore_changes = [pin, lines[0].sku, "note"] # hit: field-removed
          }
        }
        data "shop_cart" "b" {}
        module "child" {
          source = "./child"
          cart   = local.first
        }
        locals {
          first    = shop_cart.a[0]
          splat    = shop_cart.a[*].lines[*].code # hit: field-removed
          loop     = [for line in local.first.lines : line.code] # hit: field-removed
          kept     = [for line in local.first.lines : line.sku]
          shadowed = [for shop_cart in var.carts : shop_cart.a.note]
          lookup   = lookup(data.shop_cart.b, "note", "") # hit: field-removed
          key      = data.shop_cart.b["note"] # hit: field-removed
          returned = module.child.lines[0].code # hit: field-removed
          secret   = local.first.pin # hit: field-hidden
        }
        """,
    )


def test_a_list_that_became_a_set_hits_only_what_needs_an_order(upgrade):
    upgrade.schemas(dict(line=block("list", sku=TEXT)), dict(line=block("set", sku=TEXT)))
    assert_hits(
        upgrade,
        """
        resource "shop_cart" "a" {
          line {}
          line {}
          lifecycle {
            ignore_changes = [
              line,
              line[0].sku, # hit: nesting-changed
            ]
          }
        }
        locals {
          index   = shop_cart.a.line[0].sku # hit: nesting-changed
          legacy  = shop_cart.a.line.0.sku # hit: nesting-changed
          element = element(shop_cart.a.line, 1) # hit: nesting-changed
          whole   = shop_cart.a.line # hit: possible-break
          splat   = shop_cart.a.line[*].sku
          listed  = tolist(shop_cart.a.line)[0].sku
          count   = length(shop_cart.a.line)
          loop    = [for line in shop_cart.a.line : line.sku]
        }
        """,
    )


def test_a_whole_read_is_judged_by_what_else_reads_that_resource(upgrade):
    upgrade.schemas(
        dict(total=attribute(LINES, "computed")),
        dict(total=attribute(LINES[1], "computed")),
    )
    assert_hits(
        upgrade,
        """
        data "shop_cart" "old" {}
        data "shop_cart" "new" {}
        data "shop_cart" "either" {}
        locals {
          old_part  = data.shop_cart.old.total[0].sku # hit: nesting-changed
          old_whole = data.shop_cart.old.total # hit: nesting-changed
          new_part  = data.shop_cart.new.total.sku
          new_whole = data.shop_cart.new.total
          either    = data.shop_cart.either.total # hit: possible-break
        }
        """,
    )


def test_providers_are_found_under_their_local_names(upgrade):
    old = provider(note=TEXT) | {"functions": {"price": {}}}
    old["resource_schemas"]["shop_till"] = {"block": body()}
    beta = "registry.example/acme/shop-beta"
    upgrade.dumps({ADDRESS: old, beta: old}, {ADDRESS: provider(), beta: old})
    assert_hits(
        upgrade,
        """
        terraform {
          required_providers {
            store = { source = "acme/shop" }
          }
        }
        provider "store" {
          note = "a" # hit: field-removed
        }
        resource "shop_till" "a" { # hit: type-removed
          provider = store.west
        }
        resource "shop_till" "b" {
          provider = shop-beta
        }
        check "open" {
          data "shop_cart" "a" {
            note = provider::store::price(1) # hit: field-removed type-removed
          }
        }
        """,
    )


def test_a_comment_accepts_one_line_or_a_whole_resource(upgrade):
    upgrade.schemas(dict(note=TEXT, code=TEXT), {})
    assert_hits(
        upgrade,
        """
        # tf-migrate-ignore: retired next week
        resource "shop_cart" "a" {
          note = "a"
        }
        resource "shop_cart" "b" {
          note = "a" # tf-migrate-ignore: set by a fork
          code = "a" # hit: field-removed
        }
        """,
    )


def test_a_json_file_is_checked_but_for_its_blocks(upgrade):
    upgrade.schemas(dict(note=TEXT, line=block(sku=TEXT)), dict(line=block()))
    cart = '{"note": "a",\n  "line": {"sku": "b"}}'
    upgrade.write('{"resource":\n  {"shop_cart": {"b": {}, "a": ' + cart + "}}}", "main.tf.json")
    upgrade.write('{"resource": {"shop_cartridge": {"a": {}}}}', "other.tf.json")
    assert [(each["name"], each["path"], each["line"]) for each in upgrade.findings()] == [
        ("field-removed", "infra/main.tf.json", 2),
        ("json-not-checked", "infra/main.tf.json", 3),
    ]


def test_an_ephemeral_resource(upgrade):
    old, new = ({"shop_key": {"block": body(**fields)}} for fields in ({"a": attribute()}, {}))
    upgrade.dumps(*({ADDRESS: {"ephemeral_resource_schemas": side}} for side in (old, new)))
    upgrade.write(
        'ephemeral "shop_key" "k" {\n  a = 1\n}\nlocals {\n  a = ephemeral.shop_key.k.a\n}\n'
    )
    found = [(each["name"], each["line"]) for each in upgrade.findings()]
    assert found == [("field-removed", 2), ("field-removed", 5)]
