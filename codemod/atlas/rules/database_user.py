"""Rename a database user's database_name to auth_database_name.

Also removes collection_name = "" from its roles, which the provider has refused since 1.12.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/1.12.0-upgrade-guide.md
"""

from ...terraform.verbs import drop_argument, rename_argument
from ..rule import Rule

RULE = Rule(
    order=140,
    targets=(1, 2),
    verbs=[
        rename_argument("mongodbatlas_database_user.database_name", "auth_database_name"),
        rename_argument("data.mongodbatlas_database_user.database_name", "auth_database_name"),
        drop_argument("mongodbatlas_database_user.roles.collection_name", only_if=""),
    ],
)
