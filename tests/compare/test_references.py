import pytest

from tf_migrate.compare.evaluation.reach import references_in


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("local.a", {"local.a"}),
        ("f(var.a-b, c)", {"var.a-b"}),
        ("1-var.a", {"var.a"}),
        ("(local\n  . a)", {"local.a"}),
        ("module.db.uri", {"module.db", "db.uri"}),
        ("data.t.n.id", {"data.t.n", "t.n", "n.id"}),
        ("metadata.t.n", {"metadata.t", "t.n"}),
        ("local.größe", {"local.größe"}),
        ("local.cafe\u0301.id", {"local.cafe\u0301"}),
        (".a [b].c d... e.", set()),
    ],
)
def test_each_name_before_a_dot_starts_a_reference(text, expected):
    assert references_in(text) == expected
