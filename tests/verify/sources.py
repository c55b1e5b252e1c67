"""Small pieces of configuration."""

from .plans import ADVANCED

ADDRESS = f"{ADVANCED}.db"


def resource(body):
    lines = "".join(f"  {line}\n" if line else "\n" for line in body.strip("\n").split("\n"))
    return f'resource "{ADVANCED}" "db" {{\n{lines}}}\n'


def zone(name):
    return f'{{ zone_name = "{name}" }}'


def repeated(name, count):
    return f"[for shard in range({count}) : {zone(name)}]"


def line_of(text, needle):
    (number,) = [n for n, line in enumerate(text.split("\n"), 1) if needle in line]
    return number
