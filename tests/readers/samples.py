import re

A, B = "mongodbatlas_cluster.a", "mongodbatlas_cluster.b"
NEW_A, NEW_B = "mongodbatlas_advanced_cluster.a", "mongodbatlas_advanced_cluster.b"
SRV = "connection_strings.standard_srv"


def cluster(name, *more):
    lines = "".join(f"  {line}\n" for line in more)
    return f"""\
resource "mongodbatlas_cluster" "{name}" {{
{lines}  project_id                  = "p"
  name                        = "{name}"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"
}}
"""


def output(value, name="o"):
    return f'output "{name}" {{\n  value = {value}\n}}\n'


def call(name, source, *arguments):
    lines = "".join(f"  {line}\n" for line in arguments)
    return f'module "{name}" {{\n  source = "{source}"\n{lines}}}\n'


def has(text, part):
    """Whatever the layout."""

    def squeezed(code):
        return re.sub(r"[\s,]", "", code)

    return squeezed(part) in squeezed(text)
