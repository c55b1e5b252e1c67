"""Which files Terraform reads, and how their bytes become text."""

import os
import stat
from glob import glob
from pathlib import Path

from ..findings import Finding, Location
from ..hcl.limits import MAX_FILE_SIZE
from .findings import NOT_UTF8, TOO_LARGE, UNREADABLE

JSON_SUFFIXES = (".tf.json", ".tofu.json")
CONFIGURATION_SUFFIXES = (".tf", ".tofu", *JSON_SUFFIXES)
TEST_SUFFIXES = (".tftest.hcl", ".tofutest.hcl")
SUFFIXES = CONFIGURATION_SUFFIXES + TEST_SUFFIXES
TEST_FOLDER = "tests"
LOCK_FILE = ".terraform.lock.hcl"


def has_suffix(name: str, suffixes: tuple[str, ...]) -> bool:
    """Terraform skips hidden files. Editor backups end in `~` or `#`, and so never match."""
    return name.endswith(suffixes) and not name.startswith(".")


def is_searched(folder_name: str) -> bool:
    return not folder_name.startswith(".") and folder_name != "node_modules"


def variable_files(folder: Path) -> list[Path]:
    patterns = ("*.tfvars", "*.tfvars.json", "*/*.tfvars", "*/*.tfvars.json")
    names = [name for pattern in patterns for name in glob(pattern, root_dir=folder)]
    return [folder / name for name in sorted(names)]


def looks_published(folder: Path) -> bool:
    """Whether it is laid out as a registry asks, or is under the `modules` of one that is."""
    top = folder.parent.parent if folder.parent.name == "modules" else folder
    is_named = top.name.startswith("terraform-") and top.name.count("-") > 1
    has_module = top == folder or any(top.glob("*.tf"))
    return has_module and (is_named or (top / "examples").is_dir())


def read_text(path: str) -> str | Finding:
    """The text with any BOM and carriage returns, or why there is none."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return UNREADABLE.at(Location(Path(path)), "this is not a regular file")
        if status.st_size > MAX_FILE_SIZE:
            message = f"it has {status.st_size:,} bytes, and the limit is {MAX_FILE_SIZE >> 20} MiB"
            return TOO_LARGE.at(Location(Path(path)), message)
        with open(path, "rb", buffering=0) as file:
            return decode(file.read(), path)
    except OSError as error:
        return unreadable(path, error)


def decode(data: bytes, path: str) -> str | Finding:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = f"byte 0x{data[error.start]:02x} is not valid UTF-8"
        return NOT_UTF8.at(Location(Path(path), line), message)


def unreadable(path: str, error: OSError) -> Finding:
    return UNREADABLE.at(Location(Path(path)), f"cannot read this: {error.strerror}")
