import pytest

from tf_migrate.lsp.analysis import Analyses

from ..integrations.project import CLUSTER, lay_out

CALLER = CLUSTER + 'module "child" {\n  source = "../child"\n}\n'


def test_a_result_is_reused_across_a_save_and_edits_elsewhere(main, tmp_path):
    analyses = Analyses()
    lay_out(main.parent, {"main.tf": ""})
    first = analyses.on_save(main, {main: CLUSTER})
    lay_out(main.parent, {"main.tf": CLUSTER, ".main.tf.swp": ""})
    assert analyses.on_save(main, {main: CLUSTER, tmp_path / "else/a.tf": "a = 1"}) is first


@pytest.mark.parametrize(
    "name", ["a.tf", "../child/main.tf", "env/prod.tfvars", ".terraform.lock.hcl", "a.tftest.hcl"]
)
def test_a_result_is_not_reused_once_an_input_changes(main, name):
    analyses = Analyses()
    lay_out(main.parent, {"../child/main.tf": ""})
    first = analyses.of_module(main, {main: CALLER})
    lay_out(main.parent, {name: "# changed\n"})
    assert analyses.of_module(main, {main: CALLER}) is not first
