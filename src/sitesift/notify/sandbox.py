"""Render templates, as a program of its own: JSON in, JSON out.

Jinja's sandbox keeps a template away from Python's insides, but not from loops and values without end.
Only a process can be stopped, and denied memory, whatever it is doing.
"""

import json
import sys
from contextlib import suppress
from typing import Any

from jinja2 import TemplateSyntaxError, UndefinedError, meta
from jinja2.sandbox import SandboxedEnvironment

CPU_SECONDS = 2
MAX_MEMORY = 512 * 2**20
MAX_OUTPUT_CHARACTERS = 50_000

_JINJA = SandboxedEnvironment(trim_blocks=True, finalize=lambda value: "" if value is None else value)


def render(source: str, values: dict[str, Any]) -> str:
    if unknown := meta.find_undeclared_variables(_JINJA.parse(source)) - values.keys():
        raise NameError(f"{min(unknown)!r} is unknown: choose from {', '.join(values)}")
    text = ""
    for piece in _JINJA.from_string(source).generate(values):
        text += piece
        if len(text) > MAX_OUTPUT_CHARACTERS:
            raise BufferError(f"it writes over {MAX_OUTPUT_CHARACTERS:,} characters")
    return text


def attempt(source: str, values: dict[str, Any]) -> dict[str, str]:
    """The text, or the error. Empty for an error that depends on these particular values."""
    try:
        return {"text": render(source, values)}
    except (UndefinedError, ArithmeticError, TypeError, ValueError):
        return {}
    except TemplateSyntaxError as error:
        return {"error": f"line {error.lineno}: {error.message}"}
    except MemoryError:
        return {"error": "it takes too much memory"}
    except Exception as error:  # noqa: BLE001  A template can raise anything.
        return {"error": str(error)}


def main() -> None:
    if sys.platform != "win32":
        import resource

        for limit, value in (resource.RLIMIT_CPU, CPU_SECONDS), (resource.RLIMIT_AS, MAX_MEMORY):
            with suppress(ValueError, OSError):  # macOS has no limit on memory.
                resource.setrlimit(limit, (value, value))
    json.dump([attempt(source, values) for source, values in json.load(sys.stdin)], sys.stdout)


if __name__ == "__main__":
    main()
