"""Fit what a user typed to the parameters of a plug-in's constructor. No message repeats a value."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from inspect import Parameter, signature
from types import SimpleNamespace, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from sitesift.errors import InputError

_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_READERS: dict[type, tuple[Any, str]] = {
    bool: (lambda text: _FLAGS[text.strip().lower()], "true or false"),
    float: (float, "a number"),
    int: (int, "a whole number"),
}


def parameters_of(constructor: type) -> dict[str, Parameter]:
    """Those that have a name, with their annotations evaluated."""
    found = signature(constructor).parameters.values()
    named = (one for one in found if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD))
    return {one.name: one.replace(annotation=_type_of(one, constructor)) for one in named}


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


def _type_of(parameter: Parameter, constructor: type) -> object:
    """Each is evaluated by itself, since some name what is imported only for a type checker."""
    alone = SimpleNamespace(__annotations__={parameter.name: parameter.annotation})
    try:
        return get_type_hints(alone, vars(import_module(constructor.__module__)))[parameter.name]
    except NameError:
        return str


def _converted(parameter: Parameter, text: str) -> object:
    is_union = get_origin(parameter.annotation) in (Union, UnionType)  # Such as `int | None`.
    types = get_args(parameter.annotation) if is_union else (parameter.annotation,)
    for kind, (read, wanted) in _READERS.items():
        if kind in types and str not in types:
            try:
                return read(text)
            except (KeyError, ValueError):
                raise InputError(f"takes {wanted} for {parameter.name}") from None
    return text
