import pytest

from .samples import NEW_A, SRV, A, call, cluster, has, output

TEMPLATE = output(f'templatefile("${{path.module}}/app.tftpl", {{ db = {A}, port = 1 }})')
PRODUCER = {"db/main.tf": cluster("a") + output(A, "cluster")}
PLAIN = {"select": ("plain-outputs",)}
STATE = """\
data "terraform_remote_state" "db" {
  backend = "local"
  config  = { path = "../db/terraform.tfstate" }
}
"""


def test_a_template_is_given_the_attributes_that_it_reads(migrate):
    template = "%{ for each in [db] }${each.srv_address}%{ endfor } ${db.name}:${port}\n"
    changed, findings = migrate({"main.tf": cluster("a") + TEMPLATE, "app.tftpl": template})
    rebuilt = f"{{ db = {{ name = {NEW_A}.name, srv_address = {NEW_A}.{SRV} }}, port = 1 }}"
    assert list(changed) == ["main.tf"] and has(changed["main.tf"], rebuilt)
    assert findings == []


def test_a_template_that_reads_only_what_stays_is_given_the_cluster(migrate):
    changed, _ = migrate({"main.tf": cluster("a") + TEMPLATE, "app.tftpl": "${db.name}"})
    assert has(changed["main.tf"], f"{{ db = {NEW_A}, port = 1 }}")


def test_a_template_is_served_when_the_cluster_was_migrated_by_an_earlier_run(migrate, tree):
    tree.write(migrate(PRODUCER, **PLAIN).changed)
    root = call("db", "./db") + TEMPLATE.replace(A, "module.db.cluster")
    changed, _ = migrate({"main.tf": root, "app.tftpl": "${db.srv_address}"})
    assert has(changed["main.tf"], f"srv_address = module.db.cluster.{SRV}")


def test_a_template_that_reads_what_is_gone_is_refused_at_the_call(migrate):
    files = {"main.tf": cluster("a") + TEMPLATE, "app.tftpl": "${db.mongo_uri_updated}"}
    assert migrate(files) == ({}, [("unsupported-read", "main.tf", 9)])


@pytest.mark.parametrize(
    "reader",
    [
        TEMPLATE,
        output(f"jsonencode({A})"),
        output(f"provider::acme::describe({A})"),
        output(f"{A}[var.attribute]"),
        output(f'lookup({A}, var.attribute, "")'),
        output(f"[for name, value in {A} : name]"),
        call("app", "acme/app/aws", f"db = {A}"),
    ],
)
def test_what_cannot_be_followed_gets_all_that_can_be_rebuilt(migrate, reader):
    result = migrate(cluster("a") + reader)
    assert has(result.changed["main.tf"], f"srv_address = {NEW_A}.{SRV}")
    assert has(result.changed["main.tf"], f"merge({NEW_A}, {{")
    assert set(result.names()) - {"module-not-installed"} == {"incomplete-rebuild"}
    assert migrate(result.changed).changed == {}


def test_a_cluster_that_is_needed_whole_twice_is_rebuilt_once(migrate):
    readers = output(f"jsonencode({A})", "json") + output(f"yamlencode({A})", "yaml")
    text = migrate(cluster("a") + readers).changed["main.tf"]
    assert has(text, "jsonencode(local.a_in_old_shape)") and text.count(" srv_address ") == 1


def test_a_published_module_keeps_an_output_although_its_example_calls_it(migrate):
    files = {
        "main.tf": cluster("a") + output(A),
        "examples/basic/main.tf": call("db", "../.."),
    }
    assert ("incomplete-rebuild", "main.tf", 9) in migrate(files).findings


def test_a_reader_of_remote_state_is_edited_and_told_the_order(migrate):
    read = "data.terraform_remote_state.db.outputs.cluster"
    changed, findings = migrate(
        PRODUCER | {"app/main.tf": STATE + output(f"{read}.srv_address")}, **PLAIN
    )
    assert has(changed["app/main.tf"], f"value = {read}.{SRV}")
    assert ("apply-order", "app/main.tf", 1) in findings


def test_a_reader_of_what_stays_needs_no_order(migrate):
    reader = STATE + output("data.terraform_remote_state.db.outputs.cluster.name")
    result = migrate(PRODUCER | {"app/main.tf": reader}, **PLAIN)
    assert list(result.changed) == ["db/main.tf"] and "apply-order" not in result.names()


def units(mock, inputs):
    return PRODUCER | {
        "db/terragrunt.hcl": "",
        "app/terragrunt.hcl": f"""\
dependency "db" {{
  config_path  = "../db"
  mock_outputs = {{ cluster = {mock} }}
}}

inputs = {{ {inputs} }}
""",
        "app/main.tf": 'variable "url" {}\nvariable "db" {}\n' + output("var.db.srv_address"),
    }


def test_a_dependency_is_read_in_the_new_shape_and_so_is_its_mock(migrate):
    files = units('{ srv_address = "mock" }', "url = dependency.db.outputs.cluster.srv_address")
    changed, findings = migrate(files, **PLAIN)
    text = changed["app/terragrunt.hcl"]
    assert has(text, 'cluster = { connection_strings = { standard_srv = "mock" } }')
    assert has(text, f"url = dependency.db.outputs.cluster.{SRV}")
    assert ("apply-order", "app/terragrunt.hcl", 1) in findings


def test_a_dependency_is_followed_through_inputs_into_the_module(migrate):
    changed, _ = migrate(
        units('{ srv_address = "mock" }', "db = dependency.db.outputs.cluster"), **PLAIN
    )
    assert has(changed["app/main.tf"], f"value = var.db.{SRV}")


def stack(**producers):
    unit = """\
unit "NAME" {
  source = "../app"
  path   = "NAME"

  autoinclude {
    dependency "db" {
      config_path  = "../../../PRODUCER"
      mock_outputs = { cluster = { srv_address = "mock" } }
    }

    inputs = {
      url = dependency.db.outputs.cluster.srv_address
      db  = dependency.db.outputs.cluster
    }
  }
}
"""
    text = "".join(unit.replace("NAME", k).replace("PRODUCER", v) for k, v in producers.items())
    return units("null", "") | {"app/terragrunt.hcl": "", "live/terragrunt.stack.hcl": text}


def test_a_dependency_in_the_autoinclude_of_a_stack_changes_in_each_unit(migrate):
    files = stack(web="db", jobs="db")
    path = "live/terragrunt.stack.hcl"
    files[path] = files[path].replace("      db  = dependency.db.outputs.cluster\n", "")
    text = migrate(files, **PLAIN).changed[path]
    assert text.count(f"url = dependency.db.outputs.cluster.{SRV}") == 2
    assert text.count('{ connection_strings = { standard_srv = "mock" } }') == 2


@pytest.mark.parametrize("other", ["db", "elsewhere"])
def test_an_output_keeps_its_shape_for_what_an_autoinclude_hands_on_whole(migrate, other):
    changed, _ = migrate(stack(web="db", jobs=other), **PLAIN)
    assert list(changed) == ["db/main.tf"]
    assert has(changed["db/main.tf"], f"srv_address = {NEW_A}.{SRV}")


def test_a_typed_input_that_nothing_reads_still_gets_what_its_type_names(migrate):
    files = units("null", "db = dependency.db.outputs.cluster")
    files["app/main.tf"] = 'variable "db" {\n  type = object({ srv_address = string })\n}\n'
    text = migrate(files, **PLAIN).changed["app/terragrunt.hcl"]
    assert has(text, f"db = {{ srv_address = dependency.db.outputs.cluster.{SRV} }}")


def test_an_output_keeps_its_shape_for_a_mock_that_cannot_change(migrate):
    changed, _ = migrate(
        units("local.mock", "url = dependency.db.outputs.cluster.srv_address"), **PLAIN
    )
    assert list(changed) == ["db/main.tf"]
    assert has(changed["db/main.tf"], f"srv_address = {NEW_A}.{SRV}")


def test_a_test_that_overrides_a_module_gives_the_new_shape(migrate):
    override = """\
override_module {
  target  = module.db
  outputs = { cluster = { srv_address = "mock" } }
}
"""
    root = call("db", "./db") + output("module.db.cluster.srv_address")
    changed, _ = migrate(PRODUCER | {"main.tf": root, "main.tftest.hcl": override})
    assert has(changed["main.tftest.hcl"], '{ connection_strings = { standard_srv = "mock" } }')


def test_a_test_reads_the_outputs_of_an_earlier_run(migrate):
    test = 'run "first" {}\nrun "second" {\n  assert {\n    condition = CHECK\n  }\n}\n'
    test = test.replace("CHECK", 'run.first.cluster.srv_address != ""')
    changed, _ = migrate(PRODUCER | {"db/main.tftest.hcl": test}, **PLAIN)
    assert has(changed["db/main.tftest.hcl"], f"run.first.cluster.{SRV}")
