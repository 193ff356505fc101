"""Embeds a file in a C++ source file, as a string constant. A JavaScript entry point is bundled first.

Usage: embed.py INPUT OUTPUT.cpp NAMESPACE::NAME ESBUILD
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

GUARDED_MEMBERS = re.compile(r"const GUARDED_MEMBERS = `([^`]+)`")
COMMENT_LINES = re.compile(r"^ *(?://.*|/\*\*(?:(?!\*/)[\s\S])*\*/)\n", re.MULTILINE)


def guarded_members(entry: Path) -> list[str]:
    """The properties to rename. src/page/dom/members.js says why."""
    members = entry.parent / "dom/members.js"
    listed = GUARDED_MEMBERS.search(members.read_text(encoding="utf-8")) if members.exists() else None
    return listed[1].split() if listed else []


def bundle(entry: Path, esbuild: str) -> str:
    # Qt 6.4's engine is the oldest that is tested.
    command = [esbuild, str(entry), "--bundle", "--format=iife", "--target=chrome102", "--minify-whitespace"]
    command += ["--banner:js='use strict';", "--log-level=warning"]
    with tempfile.TemporaryDirectory() as folder:
        if names := guarded_members(entry):
            renamed = Path(folder, "names.json")
            renamed.write_text(json.dumps({name: f"${name}" for name in names}), encoding="utf-8")
            command += [f"--mangle-props=^({'|'.join(names)})$", f"--mangle-cache={renamed}"]
        script = Path(folder, "bundle.js")
        subprocess.run([*command, f"--outfile={script}"], check=True)
        # esbuild leaves regular expressions as they are. One character beyond ASCII makes the browser hold, pass on and
        # parse the whole script at two bytes each, in every new tab.
        return re.sub(r"[^\0-\x7f]", lambda found: json.dumps(found[0])[1:-1], script.read_text(encoding="utf-8"))


def main() -> None:
    source, output = Path(sys.argv[1]), Path(sys.argv[2])
    namespace, name = sys.argv[3].rsplit("::", 1)
    text = bundle(source, sys.argv[4]) if source.name == "main.js" else source.read_text(encoding="utf-8")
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
