import pytest

from tf_migrate.terraform.values.exact.errors import EvaluationError
from tf_migrate.terraform.values.exact.numbers import parse_number


@pytest.mark.parametrize("text", ["", "٣", "²", "1_000", " 1"])
def test_what_only_python_takes_for_digits_is_no_number(text):
    with pytest.raises(EvaluationError):
        parse_number(text)
