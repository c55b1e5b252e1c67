import pytest

from tf_migrate.terraform.config.declarations import declare
from tf_migrate.terraform.readers.query.query import How, Into, find_reads

from ..loading import load_groups

FIREWALL = 'resource "acme_firewall" "edge" {}\n'


@pytest.fixture
def ask(tree):
    def run(files):
        tree.write(files if isinstance(files, dict) else {"main.tf": FIREWALL + files})
        (group,) = load_groups([tree.root], ["acme_"]).groups
        modules = declare(group)
        everything = (each for module in modules for each in module.all("resource", "ephemeral"))
        return find_reads(modules, [each for each in everything if each.type == "acme_firewall"])

    return run


def output(value):
    return f'output "o" {{\n  value = {value}\n}}\n'


@pytest.mark.parametrize(
    ("value", "path"),
    [
        ("acme_firewall.edge.rules[0].port", ("rules", 0, "port")),
        ("acme_firewall.edge[*].rules[*].port", ("rules", None, "port")),
        ("acme_firewall.edge.rules.*.port[0]", ("rules", None, "port")),
        ('lookup(acme_firewall.edge, "rules", [])[var.n].port', ("rules", None, "port")),
        ("element(acme_firewall.edge.rules, 2).port", ("rules", 2, "port")),
        ("one(acme_firewall.edge.rules).port", ("rules", None, "port")),
        ("[for rule in acme_firewall.edge.rules : rule.port]", ("rules", None, "port")),
        ("flatten([acme_firewall.edge.rules])[0].port", ("rules", None, "port")),
        ("merge({ a = acme_firewall.edge }, var.more).a.name", ("name",)),
    ],
)
def test_a_path_is_followed_to_its_end(ask, value, path):
    found = ask(output(value))
    assert [read.path for read in found.reads] == [path[: n + 1] for n in range(len(path))]
    assert [each.path for each in found.escapes if each.into is Into.OUTPUT] == [path]


def test_a_read_is_followed_through_locals_and_modules(ask):
    found = ask(
        {
            "main.tf": FIREWALL
            + "locals {\n  rules = acme_firewall.edge.rules\n}\n"
            + 'module "audit" {\n  source = "./audit"\n  rules = local.rules\n}\n'
            + output("try(module.audit.o.port, 0)"),
            "audit/main.tf": 'variable "rules" {}\n' + output("var.rules[1]"),
        }
    )
    steps = [
        (read.access, read.location.path.parent.name == "audit", read.is_guarded, read.is_last)
        for read in found.reads[-1].steps
    ]
    assert steps == [
        (How.NAME, False, False, True),
        (How.INDEX, True, False, True),
        (How.NAME, False, True, True),
    ]


@pytest.mark.parametrize(
    ("text", "into"),
    [
        ("locals {\n  a = jsonencode(acme_firewall.edge.rules)\n}\n", Into.FUNCTION),
        ("locals {\n  a = acme_firewall.edge.rules == []\n}\n", Into.EXPRESSION),
        ('resource "x" "y" {\n  a = acme_firewall.edge.rules\n}\n', Into.ARGUMENT),
        ("locals {\n  a = acme_firewall.edge.rules[*]\n  b = local.a[1]\n}\n", Into.POSITION),
        ("locals {\n  a = [for n, rule in acme_firewall.edge.rules : n]\n}\n", Into.POSITION),
    ],
)
def test_an_escape_says_where_the_value_goes(ask, text, into):
    assert [(each.path[0], each.into) for each in ask(text).escapes] == [("rules", into)]


def test_a_step_that_another_value_also_takes_is_shared(ask):
    found = ask(output("(var.on ? acme_firewall.edge.rules : var.rules)[0].port"))
    assert [read.is_shared for read in found.reads] == [False, True, True]


def test_an_attribute_that_a_type_makes_optional_is_guarded(ask):
    declared = "object({ name = string, zone = optional(string) })"
    found = ask(
        {
            "main.tf": FIREWALL + 'module "a" {\n  source = "./a"\n  it = acme_firewall.edge\n}\n',
            "a/main.tf": f'variable "it" {{\n  type = {declared}\n}}\n'
            + output("[var.it.name, var.it.zone]"),
        }
    )
    assert [(read.key, read.is_guarded) for read in found.reads] == [
        ("name", False),
        ("zone", True),
    ]


def test_an_ephemeral_resource_is_read(ask):
    text = 'ephemeral "acme_firewall" "e" {}\n' + output("ephemeral.acme_firewall.e.token")
    assert [read.path for read in ask({"main.tf": text}).reads] == [("token",)]


def test_a_watched_variable_is_found_in_a_module_without_locals_or_callers(tree):
    tree.write({"main.tf": 'variable "v" {}\nresource "acme_firewall" "edge" { n = var.v.name }\n'})
    (group,) = load_groups([tree.root], ["acme_"]).groups
    (module,) = declare(group)
    found = find_reads([module], module.all("variable"))
    assert [read.path for read in found.reads] == [("name",)]
