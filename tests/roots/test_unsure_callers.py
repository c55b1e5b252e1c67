"""`tidy` keeps a block while a folder that could not be worked out may run it."""

import pytest

from ..integrations.project import CLUSTER
from .samples import BACKEND
from .test_status import NEW_STATE, ROOT

UNIT = 'terraform {\n  source = "SOURCE"\n}\n'
CALL = BACKEND + 'locals {\n  top = ".."\n}\nmodule "db" {\n  source = "SOURCE"\n}\n'
REMOTE = "https://git.example.com/acme/estate.git"
UPLOAD = 'resource "aws_s3_object" "module" {\n  key    = "db"\n  source = var.file\n}\n'


def pointing(text, source):
    return text.replace("SOURCE", source)


@pytest.fixture
def is_kept(tree, cli):
    def after_tidy(name, text, *paths):
        tree.write({".git/HEAD": "", "db/main.tf": CLUSTER, "dev/main.tf": ROOT})
        tree.write({".git/config": f"url = {REMOTE}\n"})
        assert cli("rewrite").status == 0
        tree.write({"new.json": NEW_STATE, f"prod/{name}": text})
        cli("tidy", *paths, "--state=dev=new.json")
        return "moved {" in tree.read("db/main.tf")

    return after_tidy


@pytest.mark.parametrize("paths", [(), ("db", "dev")])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("terragrunt.hcl", pointing(UNIT, '${get_env("TOP")}/db')),
        ("terragrunt.hcl", pointing(UNIT, '${get_env("SOURCE_OF_ALL")}')),
        ("terragrunt.hcl", pointing(UNIT, "../db").removesuffix("}\n")),
        ("terragrunt.hcl.json", '{"terraform": {"source": "../db"}}'),
        ("main.tf", pointing(CALL, "${local.top}/db")),
        ("main.tf", pointing(CALL, f"git::{REMOTE}//db?ref=v1")),
        ("terragrunt.hcl", pointing(UNIT, f'${{lower("git::{REMOTE}")}}//db?ref=v1')),
        ("main.tf", pointing(CALL, "../db").encode("utf-16")),
        ("main.tf.json", r'{"module": {"db": {"source": "..\/db"}}}'),
    ],
)
def test_the_block_stays(is_kept, name, text, paths):
    assert is_kept(name, text, *paths)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("terragrunt.hcl", pointing(UNIT, '${get_env("TOP")}/network')),
        ("terragrunt.hcl.json", '{"terraform": {"source": "../network"}}'),
        ("main.tf", BACKEND + UPLOAD),
        ("main.tf", pointing(CALL, f"git::{REMOTE}//network?ref=v1")),
    ],
)
def test_a_source_that_leads_elsewhere_does_not_keep_it(is_kept, name, text):
    assert not is_kept(name, text)
