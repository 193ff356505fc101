"""Derives the core's command types from protocol/operations.json.

Usage: commands.py OPERATIONS.json OUTPUT_FOLDER
"""

import json
import sys
from pathlib import Path
from typing import Any

from naming import pascal_case, snake_case

Spec = dict[str, Any]

BANNER = "// Generated from protocol/operations.json by tools/generate/commands.py.\n#pragma once\n"
SCALARS = {
    "string": "std::string",
    "integer": "int",
    "number": "double",
    "boolean": "bool",
    "object": "io::Headers",
    "body": "Json",
    "points": "std::vector<std::array<double, 2>>",
}


def enumeration(name: str, choices: list[str]) -> str:
    names = ", ".join(f'"{choice}"' for choice in choices)
    return (
        f"enum class {name} : std::uint8_t {{ {', '.join(map(snake_case, choices))} }};\n"
        f"constexpr auto names_of({name}) {{ return std::to_array<std::string_view>({{{names}}}); }}\n"
    )


def members(operation: Spec, fields: dict[str, Spec]) -> list[tuple[str, str, str]]:
    """The C++ type, the member's name and the JSON field's name of each."""
    if operation.get("conditions"):
        return [("std::vector<core::Condition>", "conditions", "")]
    target = operation.get("target")
    found = []
    if target:
        found.append(("std::optional<core::Locator>" if target == "optional" else "core::Locator", "target", "first"))
    if target == "both":
        found.append(("std::optional<core::Locator>", "destination", "second"))
    for name in operation.get("required", []) + operation.get("optional", []):
        kind = f"core::{fields[name]['enum']}" if "enum" in fields[name] else SCALARS[fields[name]["type"]]
        if name in operation.get("several", []):
            kind = f"std::vector<{kind}>"
        found.append(
            (f"std::optional<{kind}>" if name in operation.get("optional", []) else kind, snake_case(name), name)
        )
    return found


def structure(name: str, operation: Spec, fields: dict[str, Spec]) -> str:
    own = members(operation, fields)
    declarations = "".join(f"  {kind} {member}{{}};\n" for kind, member, _ in own)
    visits = "".join(f'    visit("{key}", self.{member});\n' for _, member, key in own)
    return (
        f"/// {operation['summary']}\nstruct {pascal_case(name)} {{\n"
        f'  static constexpr std::string_view type = "{name}";\n'
        f"  static constexpr bool is_for_page = {'false' if operation.get('driver') else 'true'};\n"
        f"{declarations}  template <class Self, class Visit>\n"
        "  static void for_each_field([[maybe_unused]] Self& self, [[maybe_unused]] Visit& visit) {\n"
        f"{visits}  }}\n}};\n"
    )


def main() -> None:
    protocol = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    fields, operations = protocol["fields"], protocol["operations"]
    enums = "".join(enumeration(field["enum"], field["choices"]) for field in fields.values() if "enum" in field)
    structures = "".join(structure(name, operation, fields) for name, operation in operations.items())
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "choices.hpp").write_text(
        f"{BANNER}#include <array>\n#include <cstdint>\n#include <string_view>\nnamespace tiller::core {{\n{enums}"
        "template <class Choice>\n"
        "constexpr auto name_of(Choice choice) -> typename decltype(names_of(choice))::value_type {\n"
        "  return names_of(choice).at(static_cast<std::size_t>(choice));\n}\n}\n",
        encoding="utf-8",
    )
    (folder / "command_types.hpp").write_text(
        f'{BANNER}#include "core/condition.hpp"\nnamespace tiller::command {{\n{structures}'
        f"using Any = std::variant<{', '.join(map(pascal_case, operations))}>;\n}}\n",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
