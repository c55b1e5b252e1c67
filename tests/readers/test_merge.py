CLUSTER = """\
resource "mongodbatlas_cluster" "a" {
  project_id                  = "p"
  name                        = "a"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"
}
"""


def test_an_attribute_that_merge_replaces_is_read_as_it_was(migrate):
    text = migrate(CLUSTER + """
locals {
  both = merge(mongodbatlas_cluster.a, { mongo_uri = "own" })
  uri  = local.both.mongo_uri
  srv  = local.both.srv_address
}
""").changed["main.tf"]
    assert "uri  = local.both.mongo_uri\n" in text
    assert "srv  = local.both.connection_strings.standard_srv\n" in text


def test_a_cluster_is_followed_through_merged_maps(migrate):
    text = migrate(CLUSTER + """
locals {
  all = merge({ a = mongodbatlas_cluster.a }, {})
  srv = local.all.a.srv_address
}
""").changed["main.tf"]
    assert "srv = local.all.a.connection_strings.standard_srv\n" in text
