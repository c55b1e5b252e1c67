"""Reading plan and state JSON."""

import json
from decimal import Decimal

import pytest

from tf_migrate.terraform.dumps.documents import DumpError, module_path
from tf_migrate.terraform.dumps.plan import read_plan
from tf_migrate.terraform.dumps.state import Withheld, read_state
from tf_migrate.terraform.dumps.values import Pending

from .plans import FIXTURES, change, plan

PLAN = (FIXTURES / "moves-only" / "plan.json").read_bytes()
PULLED = (FIXTURES / "state-child-module" / "pull.json").read_bytes()
SHOWN = (FIXTURES / "state-child-module" / "show.json").read_bytes()


def encoded(document):
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    "data, cause",
    [
        (b"PK\x03\x04\x14\x00\xff", "binary plan"),
        (b"\x1b[1mTerraform will perform the following actions:\n", "human-readable"),
        (b"\nNo changes. Your infrastructure matches the configuration.\n", "human-readable"),
        (PLAN.decode().encode("utf-16"), "PowerShell"),
        (b"\xfe\xff" + PLAN.decode().encode("utf-16-be"), "UTF-16"),
        (b'{"name": "caf\xe9"}', "not UTF-8"),
        (b" \r\n", "empty"),
        (b'{"@level":"info"}\n{"@level":"info"}\n', "`terraform plan -json`"),
        (b"[command]/opt/terraform-bin show -json\n" + PLAN, "terraform_wrapper"),
        (b"2025-01-01T10:00:00Z [INFO] Terraform version\n" + PLAN, "lines stand before the JSON"),
        (b'{"level":"warn"}\n' + PLAN, "lines stand before the JSON"),
        (PLAN + b"::debug::exitcode: 0\n", "lines stand after the JSON"),
        (b"10:00:00.000 STDOUT terraform: " + PLAN, "--tf-forward-stdout"),
        (encoded(plan()) + b"\n" + encoded(plan()), "several JSON documents"),
        (PLAN[:300], "not valid JSON"),
        (b"[" * 200_000, "nested too deeply"),
        (b"[1e99999999999999999999]", "out of all range"),
        (b"[]", "not a plan"),
        (b"{}", "not a plan"),
        (PULLED, "a state, not a plan"),
        (SHOWN, "a state, not a plan"),
        (b'{"format_version":"1.0"}', "a state, not a plan"),
        (b'{"format_version":"1.0","provider_schemas":{}}', "a provider schema, not a plan"),
        (encoded(plan(errored=True)), "errored"),
        (encoded(plan(format_version="2.0")), "format version of this plan is 2.0"),
        (encoded(plan(format_version=None)), "an unknown one"),
        (encoded(plan({"address": "a.b"})), "lacks parts"),
        (encoded(plan(resource_changes={})), "lacks parts"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_plan_gets_its_cause_and_the_right_command(cli, tree, data, cause):
    tree.write({"plan.json": data})
    run = cli("verify", "plan.json")
    assert run.status == 2
    assert cause in run.out
    assert "terraform show -json tfplan > plan.json" in run.out
    assert "Safe to apply" not in run.out


@pytest.mark.parametrize(
    "data, cause",
    [
        (PLAN, "a plan, not a state"),
        (b'{"version": 3, "serial": 1, "modules": []}', "format version of this state is 3"),
        (b'{"version": 4, "serial": 1, "resources": [{}]}', "lacks parts"),
        (PULLED.decode().encode("utf-16"), "UTF-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_state_gets_its_cause_and_the_right_command(data, cause):
    with pytest.raises(DumpError, match=f"{cause}.*terraform state pull"):
        read_state(data)


def test_broken_json_is_located_and_not_quoted():
    with pytest.raises(DumpError) as raised:
        read_plan(b'{\n  "password": "hunter22" oops')
    assert (raised.value.line, raised.value.column) == (2, 26)
    assert "hunter22" not in str(raised.value)


def test_a_byte_order_mark_and_crlf_change_nothing():
    assert read_state(b"\xef\xbb\xbf" + PULLED.replace(b"\n", b"\r\n")) == read_state(PULLED)


def test_a_later_minor_version_is_read():
    assert read_plan(encoded(plan(format_version="1.99"))).resources == []


@pytest.mark.parametrize("name", ["state-child-module", "state-auto-scaled"])
def test_both_forms_of_a_state_agree(name):
    def described(file):
        instances = read_state((FIXTURES / name / file).read_bytes()).instances
        return sorted(
            (i.module_path, i.type, i.name, i.key, i.attributes["name"]) for i in instances
        )

    assert described("pull.json") == described("show.json") != []


def test_an_empty_state_has_no_instances():
    assert read_state(b'{"format_version":"1.0"}').instances == []


def test_a_state_withholds_sensitive_values_and_skips_deposed_objects():
    names = {"mode": "managed", "type": "t", "name": "n"}
    values = {"open": 1, "secret": "s", "list": ["a", "b"], "set": [{"key": "k"}]}
    marks = {"secret": True, "list": [False, True], "set": True}
    shown = {**names, "values": values, "sensitive_values": marks}
    paths = [
        [{"type": "get_attr", "value": "secret"}],
        [{"type": "get_attr", "value": "list"}, {"type": "index", "value": {"value": 1}}],
        [{"type": "get_attr", "value": "set"}, {"type": "index", "value": {"value": {"key": "k"}}}],
    ]
    pulled = {"attributes": values, "sensitive_attributes": paths}
    root = {"resources": [shown, {**shown, "deposed_key": "00"}]}
    resource = {**names, "instances": [pulled, {**pulled, "deposed": "00"}]}
    hidden = Withheld.SENSITIVE
    for document in (
        {"format_version": "1.0", "values": {"root_module": root}},
        {"version": 4, "serial": 1, "resources": [resource]},
    ):
        (instance,) = read_state(encoded(document)).instances
        assert instance.attributes == dict(open=1, secret=hidden, list=["a", hidden], set=hidden)


@pytest.mark.parametrize("text", ["9007199254740993", "0.10000000000000000000001", "7" * 5000])
def test_numbers_are_exact(text):
    data = encoded(plan(change({"n": "N"}, {}))).replace(b'"N"', text.encode())
    number = read_plan(data).resources[0].before["n"]
    assert (number, str(number)) == (Decimal(text), text)


def test_unknown_values_are_laid_over_the_known_ones():
    entry = change({}, {"a": [None, 2], "b": {}})
    entry["change"]["after_unknown"] = {"a": [True], "b": {"c": True}, "d": True, "e": [{}]}
    unknown = Pending.UNKNOWN
    after = read_plan(encoded(plan(entry))).resources[0].after
    assert after == {"a": [unknown, 2], "b": {"c": unknown}, "d": unknown}


def test_keys_are_not_taken_for_module_names():
    assert module_path(r'module.a["x\"].module.y"].module.b[0].module.c') == ("a", "b", "c")
