"""A cluster, or a part of one, may itself be the values of a template."""

import pytest

from .samples import NEW_A, SRV, A, cluster, has, output


def rendered(values, template):
    call = f'templatefile("${{path.module}}/app.tftpl", {values})'
    return {"main.tf": cluster("a") + output(call), "app.tftpl": template}


@pytest.mark.parametrize("values", [A, f'merge({A}, {{ env = "prod" }})'])
def test_a_cluster_is_rebuilt_with_what_the_template_reads(migrate, values):
    changed, findings = migrate(rendered(values, "${name} ${srv_address}"))
    assert has(changed["main.tf"], f"{{ name = {NEW_A}.name, srv_address = {NEW_A}.{SRV} }}")
    assert findings == []


def test_a_part_keeps_its_old_shape(migrate):
    changed, _ = migrate(rendered(f"{A}.connection_strings[0]", "${length(private_endpoint)}"))
    assert has(changed["main.tf"], f"coalesce({NEW_A}.connection_strings.private_endpoint, [])")


def test_a_cluster_is_handed_on_if_what_is_read_stays(migrate):
    changed, _ = migrate(rendered(A, "${name}"))
    assert has(changed["main.tf"], f'app.tftpl", {NEW_A})')
