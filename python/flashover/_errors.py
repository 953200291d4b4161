"""Puts the core's error messages in Python's terms."""

import re


def reword(message: str, type_names: dict[str, str]) -> str:
    def shape(found: re.Match[str]) -> str:
        return str(tuple(int(length) for length in reversed(found[1].split())))

    message = re.sub(r"(?<![\w'])\[((?:-?\d+ ?)*)\]", shape, message)
    message = re.sub(r"\b[bcfsu]\d+\b", lambda found: type_names.get(found[0], found[0]), message)
    return message.replace("toDevice", "to_device")
