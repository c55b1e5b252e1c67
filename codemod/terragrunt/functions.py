"""The functions that Terragrunt adds to Terraform's. Any other of its own gives a symbol."""

import os
from typing import TYPE_CHECKING

from ..hcl.syntax.errors import HclSyntaxError
from ..terraform.values.exact.errors import EvaluationError, Inexact
from ..terraform.values.exact.functions.encodings import jsonencode
from ..terraform.values.exact.functions.table import Anything, Function
from ..terraform.values.exact.value import Value, string_of
from .repository import UNIT_FILE
from .resolved import arguments_of, frame_of

if TYPE_CHECKING:
    from .configuration import TerragruntFile


def functions_of(file: "TerragruntFile") -> dict[str, Function]:
    own = _Functions(file)
    return {name: Function(getattr(own, name)) for name in vars(_Functions) if name[0] != "_"}


class _Functions:
    """Each public method is the function of that name."""

    def __init__(self, file: "TerragruntFile") -> None:
        self._file, self._folder, self._repository = file, file.folder, file.reading.repository

    def abspath(self, path: str) -> str:
        return os.path.normpath(os.path.join(os.path.dirname(self._file.path), path))

    def find_in_parent_folders(self, name: str = "", fallback: str | None = None) -> str:
        found = self._repository.find_above(self._folder, name or UNIT_FILE) or fallback
        if found is None:
            raise EvaluationError("no folder above has this file")
        return found

    def get_original_terragrunt_dir(self) -> str:
        return self._file.reading.folder

    def get_parent_terragrunt_dir(self, name: str | None = None) -> str:
        file = self._file
        if file.included_by or not file.body.blocks("include"):
            return os.path.dirname(file.path)
        chosen = [each for each in file.includes if len(file.includes) == 1 or each.name == name]
        if len(chosen) != 1 or chosen[0].configuration is None:
            raise Inexact
        return os.path.dirname(chosen[0].configuration.path)

    def get_path_from_repo_root(self) -> str:
        return os.path.relpath(self._folder, self.get_repo_root())

    def get_path_to_repo_root(self) -> str:
        return os.path.relpath(self.get_repo_root(), self._folder)

    def get_repo_root(self) -> str:
        if top := self._repository.top(self._folder):
            return top
        raise Inexact

    def get_terraform_commands_that_need_vars(self) -> list[str]:
        return ["apply", "console", "destroy", "import", "plan", "push", "refresh"]

    def get_terraform_commands_that_need_input(self) -> list[str]:
        return ["apply", "import", "init", "plan", "refresh"]

    def get_terraform_commands_that_need_locking(self) -> list[str]:
        return ["apply", "destroy", "import", "plan", "refresh", "taint", "untaint"]

    def get_terraform_commands_that_need_parallelism(self) -> list[str]:
        return ["apply", "plan", "destroy"]

    def get_terragrunt_dir(self) -> str:
        return self._folder

    def mark_as_read(self, path: str) -> str:
        return path

    def path_relative_from_include(self, name: str | None = None) -> str:
        return os.path.relpath(self.get_parent_terragrunt_dir(name), self._folder)

    def path_relative_to_include(self, name: str | None = None) -> str:
        return os.path.relpath(self._folder, self.get_parent_terragrunt_dir(name))

    def read_terragrunt_config(self, path: str, default: Anything | None = None) -> Value:
        target = self._file.from_unit(path)
        if os.path.isdir(self._repository.original(target)):
            target = os.path.join(target, UNIT_FILE)
        if not self._repository.exists(target):
            if default is None:
                raise EvaluationError("there is no such file")
            return default
        if target.endswith(".json") or not (found := self._file.reading.open(target)):
            raise Inexact
        return found.as_value()

    def read_tfvars_file(self, path: str) -> Value:
        file = self._repository.read(self._file.from_unit(path))
        if path.endswith(".json"):
            return string_of(file.text)
        document = self._repository.document(file.text)
        if isinstance(document, HclSyntaxError):
            raise Inexact
        return jsonencode(arguments_of(frame_of(file), document.body))
