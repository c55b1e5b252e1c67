"""Generated documents: their values are known, and their whitespace and comments are arbitrary."""

import json

import hcl2
from hypothesis import given, settings
from hypothesis import strategies as st

from tf_migrate.hcl.edit.splice import Splice, apply_splices
from tf_migrate.hcl.syntax import nodes
from tf_migrate.hcl.syntax.parser import parse

from .formatting import format_text
from .invariants import check_document, shape
from .samples import VALID

seeded = settings(max_examples=60, derandomize=True, database=None, deadline=None)
randoms = st.randoms(use_true_random=True)


def values(strings):
    return st.recursive(
        st.none() | st.booleans() | st.integers(0, 2**70) | strings,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
        max_leaves=8,
    )


names = st.sampled_from(["a", "size", "zone_name", "x-1", "b2"])
bodies = st.dictionaries(names, values(st.text(max_size=6)), min_size=1)
plain_bodies = st.dictionaries(names, values(st.text("ab #/{", max_size=6)), min_size=1)


def write(value, random):
    def space():
        return random.choice(["", " ", "  ", "\t"])

    def ending():
        return space() + random.choice(["\n", "\n\n", " # c\n", " // d\n"]) + space()

    if isinstance(value, list):
        items = (write(item, random) + "," + random.choice([space, ending])() for item in value)
        return f"[{space()}{''.join(items)}]"
    if isinstance(value, dict):
        pairs = (f"{key}{space()}={space()}{write(item, random)}" for key, item in value.items())
        return "{" + ending() + "".join(pair + ending() for pair in pairs) + "}"
    text = json.dumps(value, ensure_ascii=False).replace("${", "$${").replace("%{", "%%{")
    return "\\\\".join(
        part.replace("\\b", "\\u0008").replace("\\f", "\\u000c") for part in text.split("\\\\")
    )


def read(node):
    match node:
        case nodes.Body():
            return {item.name: read(item.value) for item in node.items}
        case nodes.Object():
            return {item.key.name: read(item.value) for item in node.items}
        case nodes.Tuple():
            return [read(item) for item in node.items]
        case nodes.Template():
            return "".join(part.value for part in node.parts)
        case nodes.Number():
            return int(node.text)
    return node.value


def document_of(body, random):
    return parse(f"zone {write(body, random)}\n")


def replace_a_value(document, value, random):
    old = random.choice(document.body.items[0].body.items)
    splice = Splice(old.value.start, old.value.end, write(value, random))
    return old, apply_splices(document, [splice])


@seeded
@given(bodies, randoms, st.sampled_from(["", "\ufeff"]), st.sampled_from(["\n", "\r\n"]))
def test_values_are_read_back(body, random, bom, ending):
    document = parse(bom + document_of(body, random).text.replace("\n", ending))
    check_document(document)
    assert read(document.body.items[0].body) == body


@seeded
@given(bodies, randoms)
def test_layout_keeps_the_tree_and_settles(body, random):
    document = document_of(body, random)
    formatted = parse(format_text(document.text))
    assert shape(formatted.body) == shape(document.body)
    assert shape(formatted.comments) == shape(document.comments)
    assert format_text(formatted.text) == formatted.text


@seeded
@given(plain_bodies, plain_bodies, randoms)
def test_python_hcl2_reads_the_edit(body, value, random):
    old, text = replace_a_value(document_of(body, random), value, random)
    options = hcl2.SerializationOptions(
        with_comments=False, explicit_blocks=False, strip_string_quotes=True
    )
    assert hcl2.loads(text, serialization_options=options) == {"zone": [body | {old.name: value}]}


@seeded
@given(bodies, bodies, randoms)
def test_a_formatted_file_stays_formatted(body, value, random):
    document = parse(format_text(document_of(body, random).text))
    _, text = replace_a_value(document, value, random)
    assert format_text(text) == text


@seeded
@given(bodies, bodies, randoms)
def test_an_unformatted_file_keeps_its_other_lines(body, value, random):
    lines = document_of(body, random).text.split("\n")
    document = parse("".join(f"\t{line}\n" for line in lines))
    old, text = replace_a_value(document, value, random)
    assert text.startswith(document.text[: document.text.rfind("\n", 0, old.start) + 1])
    assert text.endswith(document.text[document.text.index("\n", old.end) :])


@seeded
@given(st.lists(st.sampled_from([text for text in VALID if text.startswith("n =")]), max_size=4))
def test_replacing_values_by_themselves_changes_nothing(samples):
    document = parse(format_text("".join(f"zone {{\n{text}}}\n\n" for text in samples)))
    items = [item.value for block in document.body.items for item in block.body.items]
    splices = [Splice(item.start, item.end, document.source(item)) for item in items]
    assert apply_splices(document, splices) == document.text
