"""The findings about what reads a cluster."""

from ...findings import Kind, Severity

VALUE_CHANGES = Kind(
    "value-changes",
    Severity.WARNING,
    "This read now gives another value.",
    "Check whatever uses it, such as remote state readers and scripts.",
)
UNCLEAR_READS = Kind(
    "unclear-reads",
    Severity.WARNING,
    "Nothing shows whether the readers of this data source were written for provider 1.x or 2.x,"
    " so they were left as they are.",
    "If it is 1.x, give the module a provider constraint that says so, and run again.",
)
TEST_VALUES = Kind(
    "test-values",
    Severity.WARNING,
    "A test gives a value to an attribute that has moved.",
    "Write the value in the shape of mongodbatlas_advanced_cluster.",
)
