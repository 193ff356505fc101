"""Derives the Python package's types for operations from protocol/operations.json.

Usage: python.py OPERATIONS.json > tools/python/tiller/protocol.py

The result is committed, so that the package installs with no build. tools/lint sees that it is current.
"""

import json
import keyword
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path

from naming import pascal_case

HEAD = '''"""The operations and their fields, against which mypy checks this package's calls."""

# Generated from protocol/operations.json by tools/generate/python.py.
# fmt: off
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict
'''
TYPES = {
    "string": "str",
    "integer": "int",
    "number": "float",
    "boolean": "bool",
    "object": "Mapping[str, str]",
    "points": "Sequence[Sequence[float]]",
    "body": "object",
}


def literal(name: str, choices: Iterable[str]) -> str:
    line = f"{name} = Literal[{', '.join(map(json.dumps, choices))}]"
    return textwrap.fill(line, 120, subsequent_indent="    ", break_on_hyphens=False)


def main(source: Path) -> None:
    protocol = json.loads(source.read_text(encoding="utf-8"))
    several = {name for operation in protocol["operations"].values() for name in operation.get("several", [])}
    choices = [literal("Operation", protocol["operations"])]
    members = ["class Fields(TypedDict, total=False):"]
    for name, field in protocol["fields"].items():
        # The timeout is a parameter of its own.
        if keyword.iskeyword(name) or name == "timeout":
            continue
        kind = TYPES[field["type"]]
        if "choices" in field:
            kind = field.get("enum", pascal_case(name))
            choices.append(literal(kind, field["choices"]))
        members.append(f"    {name}: {f'Sequence[{kind}]' if name in several else kind} | None")
    print(HEAD, *choices, "\n", *members, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
