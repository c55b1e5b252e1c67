"""Random changes to HCL text, and the shrinking of a text that shows a fault."""

import re

_PIECE = re.compile(r"[\w-]+|\r\n|[$%]\{|.", re.DOTALL)
_FRAGMENTS = [
    *"{}[]()\"'.,:?=!<>+-*/%$~#\\&|;_ \t\n\r\x00\x0c\x1f\x85\xa0\u0301\u200d\u2028\ufeff\u00e9",
    *("\n", "\n\n", "\r\n", " ", "  ", "${", "%{", "${~", "~}", "$${", "%%{", "/*", "*/", "//"),
    *("# c\n", "/* c */", "/*\n*/", "...", "=>", "::", "==", "&&", "[*]", ".*", ".0", "()", "{}"),
    *("<<A\n", "<<-A\n", "\nA\n", "<<A\nA\n", '""', "\\u00", "\\n", "1", "1.5", "e3", "a", "a = "),
    *(" for ", " in ", " if ", "else", "endif", "endfor", "null", "%{if a}", "%{endif}", "${a}"),
]


def mutate(random, text, donors):
    """Makes a few edits that know nothing of the grammar, so most results are invalid."""
    pieces = _PIECE.findall(text)
    for _ in range(random.choice((1, 1, 1, 2, 2, 4))):
        start = random.randint(0, len(pieces))
        end = start + random.choice((0, 0, 0, 1, 1, 2, 6))
        donor = _PIECE.findall(random.choice(donors))
        at = random.randint(0, len(donor))
        fragment = [random.choice(_FRAGMENTS)]
        choices = ([], fragment, fragment, pieces[start:end] * 2, donor[at : at + 5])
        pieces[start:end] = random.choice(choices)
    return "".join(pieces)


def shrink(text, still_fails):
    """Drops runs of lines for as long as the fault stays."""
    lines = text.split("\n")
    for size in range(min(len(lines), 16), 0, -1):
        for start in reversed(range(len(lines))):
            shorter = lines[:start] + lines[start + size :]
            if len(shorter) < len(lines) and still_fails("\n".join(shorter)):
                lines = shorter
    return "\n".join(lines)
