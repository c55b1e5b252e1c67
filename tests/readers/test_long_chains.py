import pytest

from .samples import SRV, A, cluster, has, output


def chain(link, length):
    lines = (f"  l{n} = {link.replace('X', f'local.l{n - 1}')}\n" for n in range(length, 0, -1))
    return f"locals {{\n{''.join(lines)}  l0 = {A}\n}}\n"


@pytest.mark.parametrize("link", ["X", "var.on ? X : X"])
def test_a_long_chain_of_locals_is_followed(migrate, link):
    text = output("local.l1500.srv_address") + chain(link, 1500) + cluster("a")
    changed, findings = migrate(text)
    assert has(changed["main.tf"], f"value = local.l1500.{SRV}") and findings == []


def test_a_cluster_that_lies_too_deep_is_rebuilt(migrate):
    result = migrate(cluster("a") + chain("[X, X]", 40))
    assert has(result.changed["main.tf"], f"srv_address = local.l0.{SRV}")
    assert "incomplete-rebuild" in result.names()


def test_each_key_of_a_large_map_is_told_apart(migrate):
    entries = "".join(f"    k{n} = {A if n % 2 else 'var.other'}\n" for n in range(40))
    readers = output("local.all.k1.srv_address", "a") + output("local.all.k2.srv_address", "b")
    text = migrate(cluster("a") + f"locals {{\n  all = {{\n{entries}  }}\n}}\n" + readers)
    assert has(text.changed["main.tf"], f"local.all.k1.{SRV}")
    assert has(text.changed["main.tf"], "local.all.k2.srv_address")
