"""Fit what a user typed to the parameters of a plug-in's constructor. No message repeats a value."""

from collections.abc import Mapping, Sequence
from inspect import Parameter, signature
from typing import Any, get_args

from sitesift.errors import InputError

_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_READERS: dict[type, tuple[Any, str]] = {
    bool: (lambda text: _FLAGS[text.strip().lower()], "true or false"),
    int: (int, "a whole number"),
    float: (float, "a number"),
}


def parameters_of(constructor: type) -> dict[str, Parameter]:
    found = signature(constructor, eval_str=True).parameters
    return {name: one for name, one in found.items() if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)}


def fitted(
    parameters: Mapping[str, Parameter], argument: str | None, options: Mapping[str, str]
) -> tuple[Sequence[object], dict[str, object]]:
    """The arguments to call with. `argument` is for the first parameter.

    The message of an InputError follows the plug-in's name.
    """
    given = {key.replace("-", "_"): text for key, text in options.items()}
    first = next(iter(parameters), "")
    if argument is not None:
        if not parameters:
            raise InputError("takes no argument")
        given[first] = argument
    if unknown := sorted(given.keys() - parameters.keys()):
        known = f"choose from {', '.join(parameters)}" if parameters else "it has none"
        raise InputError(f"has no option {unknown[0]!r}: {known}")
    needed = (name for name, parameter in parameters.items() if parameter.default is parameter.empty)
    if missing := [name for name in needed if name not in given]:
        raise InputError(f"needs a value for {', '.join(missing)}")
    values = {name: _converted(parameters[name], text) for name, text in given.items()}
    is_positional = first in values and parameters[first].kind is Parameter.POSITIONAL_ONLY
    return [values.pop(first)] if is_positional else [], values


def _converted(parameter: Parameter, text: str) -> object:
    types = get_args(parameter.annotation) or (parameter.annotation,)  # As of `int | None`.
    for kind, (read, wanted) in _READERS.items():
        if kind in types and str not in types:
            try:
                return read(text)
            except (KeyError, ValueError):
                raise InputError(f"takes {wanted} for {parameter.name}") from None
    return text
