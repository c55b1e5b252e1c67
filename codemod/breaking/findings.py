"""The findings of `tf-migrate breaking`."""

from ..findings import Kind, Severity

PROVIDER_REMOVED = Kind(
    "provider-removed",
    Severity.ERROR,
    "A provider of the old dump is not in the new one.",
    "If it is still in use, make the new dump in a folder that requires it.",
)
TYPE_REMOVED = Kind(
    "type-removed",
    Severity.ERROR,
    "The new version no longer has a resource, data source or function.",
    "Look for its successor in the provider's upgrade guide. Move or remove a resource while "
    "still on the old version: the new one cannot read its state.",
)
FIELD_REMOVED = Kind(
    "field-removed",
    Severity.ERROR,
    "The new version no longer has a field.",
    "Delete it, or use its successor from the provider's upgrade guide. Inside an object, "
    "Terraform drops an unknown key without a word.",
)
FIELD_REQUIRED = Kind(
    "field-required",
    Severity.ERROR,
    "A field became required, or was added as required.",
    "Set it to the value that the live object has.",
)
FIELD_READ_ONLY = Kind(
    "field-read-only",
    Severity.ERROR,
    "A field can no longer be set.",
    "Delete the argument.",
)
FIELD_NOT_COMPUTED = Kind(
    "field-not-computed",
    Severity.ERROR,
    "The provider no longer fills in a field that is left out.",
    "Set it to the value that the live object has, or the plan may clear it.",
)
FIELD_HIDDEN = Kind(
    "field-hidden",
    Severity.WARNING,
    "A field became sensitive or write-only.",
    "Mark root outputs that expose it as sensitive, and keep it out of `for_each`. A write-only "
    "field always reads as null.",
)
TYPE_CHANGED = Kind(
    "type-changed",
    Severity.ERROR,
    "A field holds another type of value.",
    "Give it a value of the new type, and adapt what reads it.",
)
NESTING_CHANGED = Kind(
    "nesting-changed",
    Severity.ERROR,
    "A field changed between a list, a set, a map and a single value.",
    "Write it in the new form, and adapt what reads it: a set or a single object has no index.",
)
ORDER_MATTERS = Kind(
    "order-matters",
    Severity.WARNING,
    "A set with several items became a list.",
    "The state may hold the items in another order. If the next plan only moves them about, "
    "write them in the order that it shows.",
)
ITEM_LIMITS = Kind(
    "item-limits",
    Severity.ERROR,
    "A field takes fewer items than before, or needs more.",
    "Bring the number of items within the new limits.",
)
BLOCK_TO_ATTRIBUTE = Kind(
    "block-to-attribute",
    Severity.ERROR,
    "A block became an attribute.",
    "Run `tf-migrate breaking OLD NEW PATH --fix`, and read the next plan: what the provider "
    "used to fill in for omitted blocks and members may now show as a change.",
)
ATTRIBUTE_TO_BLOCK = Kind(
    "attribute-to-block",
    Severity.ERROR,
    "An attribute became a block.",
    "Write a block for each object, or a `dynamic` block for a collection.",
)
OMITTED_BLOCK = Kind(
    "omitted-block",
    Severity.WARNING,
    "An optional block became an attribute that the provider does not fill in.",
    "A dump does not show whether the old block was filled in when left out. If it was, the next "
    "plan removes those values: copy them from the plan into the configuration.",
)
NEWLY_DEPRECATED = Kind(
    "newly-deprecated",
    Severity.NOTE,
    "The new version deprecates a resource, data source, function or field.",
    "It still works. Replace it before the provider's next major version.",
)
POSSIBLE_BREAK = Kind(
    "possible-break",
    Severity.WARNING,
    "Whether a break applies depends on a value that is only known at plan time.",
    "Check the values that reach this place against the new schema.",
)
JSON_NOT_CHECKED = Kind(
    "json-not-checked",
    Severity.ERROR,
    "A file in JSON syntax sets a block that has breaks. JSON writes blocks and values alike.",
    "Run `tf-migrate breaking OLD NEW` without a path, and check the file against that list.",
)
BLOCKS_NOT_FIXED = Kind(
    "blocks-not-fixed",
    Severity.ERROR,
    "A resource was left as it was, with all that reads it, because a part cannot be converted.",
    "Change that part by hand, then run `--fix` again.",
)
