"""The findings that several rules share."""

from ..findings import Kind, Severity

HELD_BACK = Kind(
    "held-back",
    Severity.ERROR,
    "Nothing in this module, or in those joined to it, was changed: no provider version would"
    " read them half migrated.",
    "Resolve what is named here, and run again.",
)
ALREADY_ON_2 = Kind(
    "already-on-2",
    Severity.ERROR,
    "The module requires provider 2.x, which does not read what target 1 writes.",
    "Use --target 2.",
)
TERRAFORM_VERSION = Kind(
    "terraform-version",
    Severity.ERROR,
    "required_version rules out every Terraform that can hand a cluster to its new type.",
    "Upgrade Terraform and widen required_version: 1.8 or later for `moved`, 1.7 for `removed`"
    " and `import`.",
)
REMOVED_TYPE = Kind(
    "removed-type",
    Severity.ERROR,
    "The target provider no longer has this resource or data source.",
    "Replace it as the message says. A resource must leave the state on a provider that still"
    " has its type.",
)
REMOVED_ARGUMENT = Kind(
    "removed-argument",
    Severity.ERROR,
    "The target provider no longer has this argument or attribute, or now requires it.",
    "Edit it by hand as the message says.",
)
NO_CONSTRAINT = Kind(
    "no-provider-constraint",
    Severity.WARNING,
    "The module does not say which provider versions read it.",
    "Add a version to required_providers, and run `terraform init -upgrade`.",
)
CONSTRAINT_KEPT = Kind(
    "constraint-kept",
    Severity.WARNING,
    "A provider constraint admits versions that do not read the result, and was left as it is.",
    "Change it as the message says, and run `terraform init -upgrade`.",
)
UPGRADE_IN_STEPS = Kind(
    "upgrade-in-steps",
    Severity.WARNING,
    "This is a long jump between provider versions. 2.x cannot read the state of an advanced"
    " cluster from before 1.8, and 1.16 to 1.20 made breaking changes of their own.",
    "First apply the old configuration on provider 1.41 until its plan is empty.",
)
PROVIDER_ADDRESS = Kind(
    "provider-address",
    Severity.WARNING,
    "The provider has moved to mongodb/mongodbatlas, and the state still names the old address.",
    "Run `terraform state replace-provider` with the old address and the new one.",
)
ERROR_HIDDEN = Kind(
    "error-hidden",
    Severity.WARNING,
    "A comment hides the error that keeps this resource as it is.",
    "Resolve that error, or move the comment above the resource to leave it for good.",
)
NAME_TAKEN = Kind(
    "name-taken",
    Severity.NOTE,
    "The name was in use for the new type, so another was chosen.",
    "Rename it if you like, together with its `moved` or `import` block, before the first apply.",
)
