"""How the protocols' names are spelt in C++."""

import re

KEYWORDS = {"class", "true", "false"}


def snake_case(name: str) -> str:
    snake = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
    return f"{snake}_" if snake in KEYWORDS else snake


def pascal_case(name: str) -> str:
    return "".join(part[0].upper() + part[1:] for part in name.split("_"))
