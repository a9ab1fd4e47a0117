"""Settings of one process, each read from the environment variable SITESIFT_<NAME>."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from sitesift.errors import InputError

_MAY_BE_ZERO = {"host_delay", "confirm_delay", "llm_daily_requests"}
_MAXIMA = {"llm_timeout": 3600}


@dataclass(frozen=True, kw_only=True)
class Settings:
    db: str = field(default="", repr=False)  # Empty means a file in the user's data folder.
    host_delay: float = 0.5
    host_concurrency: int = 2
    concurrency: int = 32
    confirm_delay: float = 3.0
    timeout: float = 30.0
    allow_private: str = ""  # "all", or hosts and host:port pairs between commas.
    chromium: str = field(default="", repr=False)  # A program, or the address of a running browser.
    public_url: str = ""  # Where people open the web app. Notifications link to it.
    stock_words: str = ""  # A file of further phrases for stock states.
    password: str = field(default="", repr=False)
    llm_url: str = field(default="", repr=False)  # A server of OpenAI's chat API. Empty means no model.
    llm_model: str = ""
    llm_key: str = field(default="", repr=False)
    llm_timeout: float = 60.0
    llm_daily_requests: int = 200

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        values: dict[str, Any] = {}
        for setting in fields(cls):
            if text := environment.get(f"SITESIFT_{setting.name.upper()}", "").strip():
                is_text = setting.type is str
                values[setting.name] = text if is_text else _number(setting.name, text, setting.type is int)
        return cls(**values)


def _number(name: str, text: str, whole: bool) -> float:
    try:
        number = int(text) if whole else float(text)
    except ValueError:
        number = math.nan
    if not (0 < number < math.inf or (number == 0 and name in _MAY_BE_ZERO)):
        least = "0 or more" if name in _MAY_BE_ZERO else "above 0"
        raise InputError(f"SITESIFT_{name.upper()} is {text!r}: give a {'whole ' * whole}number, {least}")
    if number > _MAXIMA.get(name, math.inf):
        raise InputError(f"SITESIFT_{name.upper()} is {text!r}: the limit is {_MAXIMA[name]:,}")
    return number
