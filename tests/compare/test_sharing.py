from decimal import Decimal

from tf_migrate.compare.provider.sharing import SharedParts


def test_clusters_share_the_parts_that_they_have_in_common():
    shared = SharedParts()
    one, other = (
        shared.members({"name": name, "specs": [{"nodes": Decimal(3)}]}) for name in ("a", "b")
    )
    assert (one["name"], other["name"]) == ("a", "b")
    assert one["specs"] is other["specs"]


def test_values_that_only_python_takes_for_equal_stay_apart():
    values = [True, Decimal(1), Decimal("1.0"), "1", {}, [], {"a": "b"}, ["a", "b"]]
    parts = {str(number): [value] for number, value in enumerate(values)}
    assert repr(SharedParts().members(parts)) == repr(parts)
