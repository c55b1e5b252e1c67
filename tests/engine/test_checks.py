from pathlib import Path

import pytest

from tf_migrate.engine.checks import accept
from tf_migrate.terraform.config.module import Outcome

from ..loading import load_groups

RETIRED = {"old_type.a", "data.old_type.b"}


@pytest.fixture
def check(tree):
    def run(files, texts, exclude=()):
        tree.write(files)
        [modules] = load_groups([tree.root], [""], exclude=exclude).groups
        by_name = {tree.name(file.path): file for module in modules for file in module.files}
        texts = {by_name[name]: text for name, text in texts.items()}
        return accept(modules, Outcome(texts, retired={modules[0]: RETIRED}))

    return run


def fault(result):
    [finding] = result.findings
    assert finding.name == "internal-error" and result.failed and not result.files
    return finding.message


def test_only_changed_files_are_in_the_result(check, tree):
    result = check({"a.tf": "a = 1", "b.tf": "b = 1"}, {"a.tf": "a = 2", "b.tf": "b = 1"})
    assert [(tree.name(f.path), f.before, f.after) for f in result.files] == [
        ("a.tf", "a = 1", "a = 2")
    ]


def test_output_must_parse(check):
    assert "line 2 of the rewritten file" in fault(check({"a.tf": ""}, {"a.tf": "\na = = 1\n"}))


def test_a_frozen_file_must_not_change(check):
    result = check({"a.tf": "", "b.tf": ""}, {"b.tf": "b = 1"}, exclude=["b.tf"])
    assert fault(result) == "the rewrite changes a file that is excluded"


@pytest.mark.parametrize("after", ["# twice\n", '# twice\na = "# twice"\n', "# twice\n# Twice\n"])
def test_no_comment_may_be_lost(check, after):
    result = check({"a.tf": "# twice\n# twice\n"}, {"a.tf": after})
    assert fault(result) == "the rewrite loses this comment"
    assert result.findings[0].location.line == 2


def test_comments_may_move_and_repeat(check):
    assert check({"a.tf": "# a\n# b\n"}, {"a.tf": "# b\n# a\n# a\n"}).files


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("locals { x = old_type.a[0].id }", "old_type.a"),
        ("locals { x = resource.old_type.a }", "old_type.a"),
        ('locals { x = "${data.old_type.b.id}" }', "data.old_type.b"),
        ('resource "x" "y" { depends_on = [old_type.a] }', "old_type.a"),
        ("import { to = old_type.a }", "old_type.a"),
    ],
)
def test_no_reference_may_dangle_even_in_an_unchanged_file(check, text, address):
    result = check({"a.tf": "", "b.tf": text}, {"a.tf": "a = 1"})
    assert fault(result) == f"the rewrite leaves a reference to {address}"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("b.tf", "moved {\n  from = old_type.z\n  to = old_type.a\n}"),
        ("b.tf", "removed { from = old_type.a }"),
        ("b.tf", 'locals { x = [old_type.b, data.old_type.a, var.old_type.a, "old_type.a"] }'),
        ("b.tftest.hcl", 'run "r" {\n  module { source = "x/y/z" }\n  x = old_type.a\n}'),
    ],
)
def test_what_is_no_dangling_reference(check, name, text):
    assert check({"a.tf": "", name: text}, {"a.tf": "a = 1"}).findings == []


SHARED = {"a/x.tf": "x = 1", "b/x.tf": Path("../a/x.tf")}


def test_a_shared_file_is_changed_once_where_all_agree(check, tree):
    result = check(SHARED, {"a/x.tf": "x = 2", "b/x.tf": "x = 2"})
    assert [tree.name(file.path) for file in result.files] == ["a/x.tf"]


@pytest.mark.parametrize("texts", [{"a/x.tf": "x = 2"}, {"a/x.tf": "x = 2", "b/x.tf": "x = 3"}])
def test_a_shared_file_is_left_where_modules_disagree(check, texts):
    result = check(SHARED, texts)
    assert ([f.name for f in result.findings], result.files) == (["linked-file-conflict"], [])
