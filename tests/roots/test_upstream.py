from pathlib import Path

import pytest

from tf_migrate.roots.upstream import Upstreams, upstream_of


def links_of(text):
    """`a:bc` says that a comes after b and c."""
    pairs = (each.split(":") for each in text.split())
    return {Path(root): set(map(Path, before)) for root, before in pairs}


@pytest.mark.parametrize(
    ("text", "counts", "producers"),
    [
        ("a:b b:c c:x", [4, 3, 2], "bx"),
        ("a:bc b:x c:x", [4, 2, 2], "bx"),
        ("a:b b:c c:bx", [4, 3, 3], "bx"),
        ("a:a b:a c:", [1, 2, 1], ""),
    ],
    ids=["chain", "diamond", "cycle", "itself"],
)
def test_each_root_upstream_counts_once(text, counts, producers):
    upstreams = Upstreams(links_of(text), {Path("b"), Path("x")})
    assert [upstreams.count(Path(name)) for name in "abc"] == counts
    assert set(upstreams.producers(Path("a"))) == set(map(Path, producers))


def test_a_walk_passes_other_folders_and_ends_at_the_last():
    found = upstream_of([Path("a")], links_of("a:b b:c c:d"), last={Path("c")})
    assert found == {Path("b"), Path("c")}
