"""Roundabout ways in which a value reaches a cluster: files, functions, modules and resources.

Each takes the `Values` of a module and a value, and gives an expression.
"""

import json
from base64 import b64encode

from .text import block, hcl


def settings_of_a_workspace(values, value):
    name = values.file("default.yaml", f"# Settings\ndb:\n  - value: {json.dumps(value)}\n")
    path = name.replace("default", "${terraform.workspace}")
    return values.local(f'yamldecode(file("{path}"))') + ".db[0].value"


def files_of_a_folder(values, value):
    folder = values.file("teams/search.json", json.dumps({"value": value})).rpartition("/")[0]
    entry = f'trimsuffix(name, ".json") => jsondecode(file("{folder}/${{name}}"))'
    teams = values.local(f'{{ for name in fileset("{folder}", "*.json") : {entry} }}')
    return f'{teams}["search"].value'


def rendered_template(values, value):
    name = values.file("db.json.tftpl", '{"value": ${jsonencode(given)}}\n')
    return f'jsondecode(templatefile("{name}", {{ given = {hcl(value)} }})).value'


def encoded_variable(values, value):
    encoded = b64encode(json.dumps([value]).encode()).decode()
    return f"jsondecode(base64decode({values.variable(encoded, 'string')}))[0]"


def default_of_an_attribute(values, value):
    return values.variable({}, f"object({{ value = optional(any, {hcl(value)}) }})") + ".value"


def table_by_stage(values, value):
    table = values.local(f'zipmap(["test", "live"], [{{}}, {{ value = {hcl(value)} }}])')
    return f"{table}[{values.variable('live', 'string')}].value"


def module_that_passes_it_on(values, value):
    name = f"relay{len(values.declarations)}"
    relay = block('variable "given"'), block('output "all"', "value = { given = var.given }")
    values.files[f"{name}/main.tf"] = "\n\n".join(relay) + "\n"
    call = block(f'module "{name}"', f'source = "./{name}"', f"given = {hcl(value)}")
    values.declarations.append(call)
    return f"module.{name}.all.given"


def spreadsheet(values, value):
    name = values.file("sheet.csv", f"stage,value\nlive,{value}\n")
    return f'one([for row in csvdecode(file("{name}")) : row.value if row.stage == "live"])'


def part_of_a_label(values, value):
    return f'regex("<(.*)>", {values.variable(f"db <{value}>", "string")})[0]'


FOR_ANY_VALUE = [
    settings_of_a_workspace,
    files_of_a_folder,
    rendered_template,
    encoded_variable,
    default_of_an_attribute,
    table_by_stage,
    module_that_passes_it_on,
]
FOR_TEXT = [spreadsheet, part_of_a_label]  # These turn a number into text.
