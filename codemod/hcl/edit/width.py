"""Measures text as `terraform fmt` does: in grapheme clusters, however wide they are drawn."""

import re
import unicodedata

MAX_WIDTH = 120  # Of a line of new code.

# One letter for each character's part in Unicode's segmentation rules (UAX #29).
_RANGES = (
    (0x1100, 0x115F, "L"),  # Hangul leading consonants, vowels and trailing consonants
    (0x1160, 0x11A7, "V"),
    (0x11A8, 0x11FF, "T"),
    (0x200D, 0x200D, "J"),  # The joiner
    (0x0E33, 0x0E33, "M"),  # Marks that Unicode does not class as such
    (0x0EB3, 0x0EB3, "M"),
    (0x200C, 0x200C, "M"),
    (0xFF9E, 0xFF9F, "M"),
    (0x1F3FB, 0x1F3FF, "M"),
    (0xE0020, 0xE007F, "M"),
    (0x1F1E6, 0x1F1FF, "F"),  # Halves of flags
    (0x2194, 0x2BFF, "P"),  # Pictographs
    (0x1F000, 0x1FAFF, "P"),
)
_CLUSTER = r"C|(?:L*(?:V+|SV*|Z)T*|L+|T+|FF|P(?:[MJ]*JP)*|.)[MJ]*"


def width(text: str) -> int:
    text = text.replace("\r\n", "\n")
    if text.isascii():
        return len(text)
    return len(re.findall(_CLUSTER, "".join(map(_part, text))))


def _part(character: str) -> str:
    code = ord(character)
    if 0xAC00 <= code <= 0xD7A3:  # Hangul syllables, without and with a trailing consonant
        return "Z" if (code - 0xAC00) % 28 else "S"
    for first, last, part in _RANGES:
        if first <= code <= last:
            return part
    category = unicodedata.category(character)
    if category in ("Cc", "Cf", "Zl", "Zp"):
        return "C"
    return "M" if category.startswith("M") else "."
