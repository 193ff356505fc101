"""Derives both ends of the protocol between C++ and the in-page runtime from protocol/page.json.

Usage: page.py PAGE.json OUTPUT_FOLDER
"""

import json
import sys
from pathlib import Path
from typing import Any

from naming import pascal_case, snake_case

Fields = dict[str, str]
Spec = dict[str, Any]

BANNER = "// Generated from protocol/page.json by tools/generate/page.py.\n"
SCALARS = {
    "string": ("std::string", "string"),
    "integer": ("int", "number"),
    "count": ("std::size_t", "number"),
    "number": ("double", "number"),
    "boolean": ("bool", "boolean"),
    "id": ("std::uint32_t", "number"),
    "ref": ("Ref", "number"),
    "nothing": ("Nothing", "void"),
}


class Protocol:
    def __init__(self, source: Spec) -> None:
        self.types: dict[str, Spec] = source["types"]
        self.methods: dict[str, Spec] = source["methods"]

    def cpp_type(self, name: str) -> str:
        if name.endswith("?"):
            return f"std::optional<{self.cpp_type(name[:-1])}>"
        if name.endswith("[]"):
            return f"std::vector<{self.cpp_type(name[:-2])}>"
        return SCALARS[name][0] if name in SCALARS else str(self.types[name].get("core", name))

    def members(self, fields: Fields) -> str:
        return "".join(f"  {self.cpp_type(kind)} {snake_case(name)}{{}};\n" for name, kind in fields.items())

    def declarations(self) -> str:
        text = ""
        for name, spec in self.types.items():
            if "choices" in spec and "core" not in spec:
                text += f"enum class {name} : std::uint8_t {{ {', '.join(map(snake_case, spec['choices']))} }};\n"
            elif "core" not in spec:
                text += f"struct {name} {{\n{self.members(spec['fields'])}}};\n"
        for name, method in self.methods.items():
            text += (
                f'struct {pascal_case(name)} {{\n  static constexpr std::string_view method = "{name}";\n'
                f"  using Result = {self.cpp_type(method.get('returns', 'nothing'))};\n"
                f"{self.members(method.get('params', {}))}}};\n"
            )
        return text

    def functions(self) -> dict[str, str]:
        """Bodies, by signature."""
        made = {}
        for name, spec in self.types.items():
            kind = self.cpp_type(name)
            if "sent" in spec:
                made[f"Json encode(const {kind}& value)"] = encoder(kind, spec)
            else:
                made[f"void decode(Json& json, {kind}& value, [[maybe_unused]] const Decoding& from)"] = decoder(
                    kind, spec
                )
            if spec.get("sent") == "and received":
                made[f"void decode(Json& json, {kind}& value, const Decoding& from)"] = decoder(kind, spec)
        for name, method in self.methods.items():
            signature = f"Json encode([[maybe_unused]] const {pascal_case(name)}& value)"
            made[signature] = encoder("", {"fields": method.get("params", {})})
        return made

    def typescript(self) -> str:
        text = ""
        for name, spec in self.types.items():
            if "choices" in spec:
                shape = " | ".join(f"'{choice}'" for choice in spec["choices"])
            elif "tuple" in spec:
                parts = [
                    f"{key}{'?' if at >= spec['tuple'] else ''}: {ts_type(kind)}{' | 0' if kind.endswith('[]') else ''}"
                    for at, (key, kind) in enumerate(spec["fields"].items())
                ]
                shape = f"string | [{', '.join(parts)}]"
            else:
                shape = ts_object(spec["fields"])
            text += f"export type {name} = {shape};\n"
        text += "export interface Methods {\n"
        for name, method in self.methods.items():
            result = ts_type(method.get("returns", "nothing"))
            text += f"  {name}: (params: {ts_object(method.get('params', {}))}) => {result} | Promise<{result}>;\n"
        return text + "}\n"


def ts_type(name: str) -> str:
    if name.endswith("?"):
        return f"{ts_type(name[:-1])} | null"
    if name.endswith("[]"):
        return f"{ts_type(name[:-2])}[]"
    return SCALARS[name][1] if name in SCALARS else name


def ts_object(fields: Fields) -> str:
    return f"{{ {'; '.join(f'{name}: {ts_type(kind)}' for name, kind in fields.items())} }}"


def encoder(kind: str, spec: Spec) -> str:
    if "choices" in spec:
        cases = "".join(f'    case {kind}::{snake_case(each)}: return "{each}";\n' for each in spec["choices"])
        return f"  switch (value) {{\n{cases}  }}\n  return nullptr;\n"
    lines = "".join(f'  json["{name}"] = encode(value.{snake_case(name)});\n' for name in spec["fields"])
    return f"  Json json = Json::object();\n{lines}  return json;\n"


def decoder(kind: str, spec: Spec) -> str:
    if "choices" in spec:
        tests = "".join(
            f'  if (json == "{each}") return void(value = {kind}::{snake_case(each)});\n' for each in spec["choices"]
        )
        return f'{tests}  from.refuse("{kind}");\n'
    body = ""
    if "tuple" in spec:
        body = '  if (json.is_string()) return decode(json, (value = {.role = "text"}).name, from);\n'
    for at, (name, field) in enumerate(spec["fields"].items()):
        member = f"value.{snake_case(name)}"
        part = f"json[{at}]" if "tuple" in spec else f'from.member(json, "{name}")'
        condition = ""
        if "tuple" in spec:
            condition = f"if ({part}.is_array()) " if field.endswith("[]") else f"if (json.size() > {at}) "
        body += f"  {condition}decode({part}, {member}, from);\n"
        if field == "ref":
            body += f"  {member} = from.ref_of({member});\n"
    return body


def main() -> None:
    protocol = Protocol(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
    functions = protocol.functions()
    signatures = "".join(f"{signature};\n" for signature in functions)
    definitions = "".join(f"{signature} {{\n{body}}}\n" for signature, body in functions.items())
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    files = {
        "runtime.hpp": '#pragma once\n#include "core/types.hpp"\n#include "io/future.hpp"\n'
        f"namespace tiller::web::runtime {{\nclass Decoding;\n{protocol.declarations()}{signatures}}}\n",
        "runtime.cpp": f'#include "web/decoding.hpp"\nnamespace tiller::web::runtime {{\n{definitions}}}\n',
        "runtime.d.ts": protocol.typescript(),
    }
    for name, text in files.items():
        (folder / name).write_text(BANNER + text, encoding="utf-8")


if __name__ == "__main__":
    main()
