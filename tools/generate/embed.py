"""Embeds a file in a C++ source file, as a string constant.

A JavaScript entry point is first joined with the modules that it imports, so that building needs no Node.
Usage: embed.py INPUT OUTPUT.cpp NAMESPACE::NAME
"""

import re
import sys
from pathlib import Path

IMPORT = re.compile(r"^import \{[^}]*\} from '(.+)';\n", re.MULTILINE)
DECLARATION = re.compile(r"^(?:export )?(?:async )?(?:const|let|function|class) (\w+)", re.MULTILINE)
# src/page/runtime/members.js says why.
GUARDED_MEMBERS = re.compile(r"const GUARDED_MEMBERS = `([^`]+)`")
COMMENT_LINES = re.compile(r"^ *(?://.*|/\*\*(?:(?!\*/)[\s\S])*\*/)\n", re.MULTILINE)


def modules_in_order(path: Path, seen: set[Path]) -> list[Path]:
    """The order in which a JavaScript engine would run them."""
    if path in seen:
        return []
    seen.add(path)
    imports = [(path.parent / name).resolve() for name in IMPORT.findall(path.read_text(encoding="utf-8"))]
    return [module for imported in imports for module in modules_in_order(imported, seen)] + [path]


def bundle(entry: Path) -> str:
    owners: dict[str, Path] = {}
    script = ""
    for module in modules_in_order(entry.resolve(), set()):
        source = module.read_text(encoding="utf-8")
        for name in DECLARATION.findall(source):
            if owners.setdefault(name, module) != module:
                sys.exit(f"{module}: {name} is also declared in {owners[name].name}; the modules share one scope")
        script += re.sub(r"^export |^ +", "", COMMENT_LINES.sub("", IMPORT.sub("", source)), flags=re.MULTILINE)
    if guarded := GUARDED_MEMBERS.search(script):
        script = re.sub(rf"(?<!\.\.)\.({'|'.join(guarded[1].split())})\b", r".$\1", script)
    return f"(() => {{\n'use strict';\n{script}}})();\n"


def main() -> None:
    source, output = Path(sys.argv[1]), Path(sys.argv[2])
    namespace, name = sys.argv[3].rsplit("::", 1)
    text = bundle(source) if source.name == "main.js" else source.read_text(encoding="utf-8")
    if source.suffix == ".js" and source.name != "main.js":  # One function, as an expression.
        text = COMMENT_LINES.sub("", text).removesuffix(";\n")
    if ')embedded"' in text:
        sys.exit(f"{source} holds the delimiter of the string that embeds it")
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(
        f"// Generated from {source.name} by tools/generate/embed.py.\n"
        f'namespace {namespace} {{\nextern const char* const {name} = R"embedded({text})embedded";\n}}\n',
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
