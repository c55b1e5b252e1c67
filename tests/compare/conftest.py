import pytest

CLUSTER = """\
resource "mongodbatlas_cluster" "db" {
  project_id                  = "p"
  name                        = "db"
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M30"
  MORE
}
"""


def cluster(more=""):
    return CLUSTER.replace("MORE", more)


@pytest.fixture
def edited(tree, cli):
    """Rewrites a copy, replaces one text in its main.tf, and compares it with the original."""

    def run(files, old="", new="", *flags):
        files = files if isinstance(files, dict) else {"main.tf": files}
        for side in ("before", "after"):
            tree.write({f"{side}/{name}": text for name, text in files.items()})
        assert cli("rewrite", "after").status == 0
        text = tree.read("after/main.tf")
        assert old in text
        tree.write({"after/main.tf": text.replace(old, new, 1)})
        return cli("compare", "before", "after", *flags)

    return run
