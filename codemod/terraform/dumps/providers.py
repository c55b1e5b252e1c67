"""Providers as Terraform names them: in a source address, and in .terraform.lock.hcl."""

import re

from msgspec import Struct

_ENTRY = r'(?m)^\ufeff?provider\s+"([^"]*)"\s*\{\s*version\s*=\s*"([^"]*)"[^}]*\}\s*'


class LockEntry(Struct, frozen=True):
    version: str
    start: int
    end: int  # After the blank lines that follow it.


def provider_name(address: str) -> str:
    """The last part of a source address, which stays when a provider changes hands."""
    return address.rpartition("/")[2].lower()


def lock_entry(text: str, provider: str) -> LockEntry | None:
    every = re.finditer(_ENTRY, text) if text else ()
    entries = (found for found in every if provider_name(found[1]) == provider)
    return next((LockEntry(found[2], *found.span()) for found in entries), None)


def is_from_opentofu(text: str) -> bool:
    return "opentofu" in text
