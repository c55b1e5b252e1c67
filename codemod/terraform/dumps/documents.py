"""Reading the JSON that Terraform prints. No message quotes the input, which holds secrets."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any, NoReturn

from msgspec import Struct

from ...findings import Finding, Kind, Location, Severity

UNUSABLE_JSON = Kind(
    "unusable-json",
    Severity.ERROR,
    "A file is not the JSON from Terraform that the command needs.",
    "Make the file again with the command that the message gives.",
    fatal=True,
)


class DumpError(ValueError):
    """The input is not the JSON that was asked for. The text names the cause and the way out."""

    def __init__(self, message: str, line: int = 0, column: int = 0) -> None:
        super().__init__(message)
        self.line = line
        self.column = column

    def finding(self, path: Path) -> Finding:
        return UNUSABLE_JSON.at(Location(path, self.line, self.column), str(self))


class Dump(Struct, frozen=True):
    """One sort of JSON document, and the command that prints it."""

    name: str
    command: str

    def refuse(self, cause: str, line: int = 0, column: int = 0) -> NoReturn:
        message = f"{cause}. For a {self.name} in JSON, run `{self.command}`."
        raise DumpError(message, line, column) from None

    def read(self, data: bytes) -> dict[str, Any]:
        """The document, with every number exact: an `int` or else a `Decimal`."""
        document = self._parse(self._decode(data))
        found = _identify(document)
        if found is None:
            self.refuse(f"This is JSON, but not a {self.name} from Terraform")
        if found is not self:
            self.refuse(f"This is a {found.name}, not a {self.name}")
        self._check_version(document)
        return dict(document)

    @contextmanager
    def expecting_its_shape(self) -> Iterator[None]:
        """Turns a missing or mistyped member, met while taking the document apart, to a refusal."""
        try:
            yield
        except (AttributeError, LookupError, TypeError):
            self.refuse(f"This {self.name} lacks parts that Terraform always writes")

    def _decode(self, data: bytes) -> str:
        if data.startswith(b"PK\x03\x04"):
            self.refuse("This is a binary plan, as `terraform plan -out` saves it")
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise DumpError(
                "This file is UTF-16, which is what `>` writes in Windows PowerShell. "
                f'Run `cmd /c "{self.command}"` instead.'
            )
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            self.refuse("This file is not UTF-8", data.count(b"\n", 0, error.start) + 1)

    def _parse(self, text: str) -> Any:
        try:
            return json.loads(text, parse_int=_integer, parse_float=Decimal, parse_constant=str)
        except json.JSONDecodeError as error:
            for pattern, cause in _NOT_JSON:
                if re.search(pattern, text):
                    self.refuse(cause)
            if error.msg == "Extra data" and re.match(rf"\s*{_DOCUMENT}", text):
                self.refuse(_LOG_LINES.format("after"), error.lineno, error.colno)
            self.refuse(f"This is not valid JSON ({error.msg})", error.lineno, error.colno)
        except (RecursionError, ArithmeticError):
            self.refuse("This JSON is nested too deeply or has a number out of all range")

    def _check_version(self, document: dict[str, Any]) -> None:
        # Minor versions only add members. Raw state has a plain number instead.
        version = str(document.get("format_version", document.get("version")))
        known = r"(0|1)\.\d+" if "format_version" in document else "4"
        if not re.fullmatch(known, version):
            shown = version if re.fullmatch(r"[\d.]{1,10}", version) else "an unknown one"
            self.refuse(
                f"The format version of this {self.name} is {shown}, which this release of "
                "tf-migrate cannot read: use Terraform or OpenTofu 1.x, or upgrade tf-migrate"
            )


PLAN = Dump("plan", "terraform plan -out=tfplan && terraform show -json tfplan > plan.json")
STATE = Dump("state", "terraform state pull > state.json")
SCHEMA = Dump("provider schema", "terraform providers schema -json > schema.json")

_DOCUMENT = r'\{\s*"(?:format_version"|version":\s*\d+,\s*"terraform_version")'
_LOG_LINES = (
    "Other lines stand {} the JSON, such as those of a log or a wrapper: "
    "leave out `2>&1`, and save only what Terraform prints to standard output"
)
_NOT_JSON = (
    (r"\A\s*\Z", "The input is empty, so the command that should have made it probably failed"),
    (r'\A\s*\{"@level"', "This is the stream of log lines that `terraform plan -json` prints"),
    (
        r"\A\[command\]",
        "This starts with a line from the wrapper of the setup-terraform action: "
        "set `terraform_wrapper: false`",
    ),
    (
        rf"(?m)^[^{{\n]*{_DOCUMENT}.*\n(?s:.*?)^[^{{\n]*{_DOCUMENT}",
        "This holds several JSON documents, as a run over several Terragrunt units prints them",
    ),
    (
        rf"(?m)STDOUT\b.*{_DOCUMENT}",
        "Terragrunt has put its log prefix before the JSON: give it `--tf-forward-stdout`",
    ),
    (rf"\A(?!\s*{_DOCUMENT})(?s:.*?){_DOCUMENT}", _LOG_LINES.format("before")),
    (
        r"\A(?!\s*\{)(?s:.*?)(will perform the following|No changes\.|Changes to Outputs:|to add,)",
        "This is a human-readable plan",
    ),
)


def _integer(text: str) -> int | Decimal:
    # Python may refuse to convert between `int` and text beyond 640 digits.
    return int(text) if len(text) <= 640 else Decimal(text)


def _identify(document: Any) -> Dump | None:
    if not isinstance(document, dict):
        return None
    if "format_version" not in document:
        return STATE if {"version", "serial"} <= document.keys() else None
    if "provider_schemas" in document:
        return SCHEMA
    if document.keys() & {"planned_values", "resource_changes", "configuration", "errored"}:
        return PLAN
    return STATE if document.keys() <= _STATE_MEMBERS or "values" in document else None


# An empty state has no `values`.
_STATE_MEMBERS = {"format_version", "terraform_version", "checks"}


# A key is matched whole, because a quoted one may itself hold `.module.`.
_KEY = r'(?:\[(\d+|"(?:[^"\\]|\\.)*")\])?'


def module_path(address: str) -> tuple[str, ...]:
    """The names of the calls in `module.a["x"].module.b`, without their keys."""
    return tuple(name for name, _ in re.findall(rf"module\.([^.\[]+){_KEY}", address))


def instance_keys(address: str) -> tuple[str | int | None, ...]:
    """The key of each call and of the resource: "x" and None for `module.a["x"].type.name`."""
    keys = re.findall(rf"(?:data\.)?[^.\[]+\.[^.\[]+{_KEY}\.?", address)
    return tuple(int(key) if key.isdecimal() else key[1:-1] if key else None for key in keys)
