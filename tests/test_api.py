import pytest

from tf_migrate import Options, UsageError, rewrite

from .samples import CLUSTER


@pytest.mark.parametrize(
    "fields", [{"target": 3}, {"shards": "many"}, {"exclude": "*.bak"}, {"exclude": ("",)}]
)
def test_faulty_options_are_refused(tree, fields):
    with pytest.raises(UsageError):
        rewrite(options=Options(**fields))


@pytest.mark.parametrize("pattern", ["/vendor", "vendor/"])
def test_options_never_expose_what_the_settings_file_excludes(tree, pattern):
    settings = f'exclude = ["{pattern}"]'
    tree.write({".tf-migrate.toml": settings, "vendor/main.tf": CLUSTER, "db/main.tf": CLUSTER})
    result = rewrite(options=Options(shards="repeat"))
    assert [tree.name(file.path) for file in result.files] == ["db/main.tf"]


def test_a_pattern_may_be_anchored_or_absolute(tree):
    tree.write({name: CLUSTER for name in ("a/main.tf", "b/main.tf", "c/a/main.tf")})
    result = rewrite(options=Options(exclude=("/a", str(tree.root / "b"))))
    assert [tree.name(file.path) for file in result.files] == ["c/a/main.tf"]
