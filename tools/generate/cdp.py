"""Derives typed C++ structs from protocol/cdp.json.

Usage: cdp.py PROTOCOL.json OUTPUT_FOLDER
"""

import json
import sys
from pathlib import Path

from naming import snake_case

Fields = dict[str, str]

SCALARS = {"string": "std::string", "integer": "int", "number": "double", "boolean": "bool", "any": "Json"}
BANNER = "// Generated from protocol/cdp.json by tools/generate/cdp.py.\n"


def cpp_name(qualified: str) -> str:
    domain, name = qualified.split(".")
    # cdp::io would hide tiller::io.
    return f"{'streams' if domain == 'IO' else domain.lower()}::{name[0].upper()}{name[1:]}"


def cpp_type(name: str) -> str:
    if name.endswith("[]"):
        return f"std::vector<{cpp_type(name[:-2])}>"
    return SCALARS.get(name) or f"cdp::{cpp_name(name)}"


def members(fields: Fields) -> str:
    lines = []
    for name, kind in fields.items():
        member_type = f"std::optional<{cpp_type(kind)}>" if name.endswith("?") else cpp_type(kind)
        initial = "" if member_type == "Json" else "{}"
        lines.append(f"  {member_type} {snake_case(name.rstrip('?'))}{initial};\n")
    return "".join(lines)


class Output:
    """The header and the source file, built side by side."""

    def __init__(self) -> None:
        self.structs = ""
        self.declarations = ""
        self.definitions = ""

    def struct(self, qualified: str, body: str, *, has_method: bool) -> None:
        namespace, name = cpp_name(qualified).split("::")
        method = f'  static constexpr std::string_view method_name = "{qualified}";\n' if has_method else ""
        self.structs += f"namespace {namespace} {{\nstruct {name} {{\n{method}{body}}};\n}}\n"

    def function(self, signature: str, body: str) -> None:
        self.declarations += f"{signature};\n"
        self.definitions += f"{signature} {{\n{body}}}\n"

    def encoder(self, name: str, fields: Fields) -> None:
        keys = [key.rstrip("?") for key in fields]
        body = "".join(f'  object.add("{key}", value.{snake_case(key)});\n' for key in keys)
        self.function(
            f"void encode(std::string& out, [[maybe_unused]] const {name}& value)",
            f"  ObjectWriter object(out);\n{body}  object.close();\n",
        )

    def decoder(self, name: str, fields: Fields) -> None:
        keys = [key.rstrip("?") for key in fields]
        body = "".join(f'  decode_member(json, "{key}", value.{snake_case(key)});\n' for key in keys)
        self.function(f"void decode([[maybe_unused]] Json& json, [[maybe_unused]] {name}& value)", body)


def main() -> None:
    protocol = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    output = Output()
    for name, fields in protocol["types"].items():
        output.struct(name, members(fields), has_method=False)
        output.encoder(cpp_name(name), fields)
        output.decoder(cpp_name(name), fields)
    for name, command in protocol["commands"].items():
        params, returns = command.get("params", {}), command.get("returns")
        result = f"  struct Result {{\n{members(returns)}  }};\n" if returns else "  using Result = std::monostate;\n"
        output.struct(name, members(params) + result, has_method=True)
        output.encoder(cpp_name(name), params)
        if returns:
            output.decoder(f"{cpp_name(name)}::Result", returns)
    for name, fields in protocol["events"].items():
        output.struct(name, members(fields), has_method=True)
        output.decoder(cpp_name(name), fields)

    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "protocol.hpp").write_text(
        f'{BANNER}#pragma once\n#include <variant>\n#include <vector>\n#include "io/json.hpp"\n'
        f"namespace tiller::cdp {{\n{output.structs}"
        f"inline void decode(Json&, std::monostate&) {{}}\n{output.declarations}}}\n",
        encoding="utf-8",
    )
    (folder / "protocol.cpp").write_text(
        f'{BANNER}#include "cdp/wire.hpp"\nnamespace tiller::cdp {{\n{output.definitions}}}\n', encoding="utf-8"
    )


if __name__ == "__main__":
    main()
