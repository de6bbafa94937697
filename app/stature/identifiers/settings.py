"""A method's settings, described once for the command line, the window and the gallery."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar, get_args, get_type_hints

from stature.errors import StatureError
from stature.identifiers.protocol import Identifier

Value = bool | int | float | str | None
AnyIdentifier = TypeVar("AnyIdentifier", bound=Identifier)

AUTO = "auto"
"""How users write None, which leaves a setting to the method's own search or preset."""

_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def setting(
    default: Value,
    meaning: str,
    *,
    choices: tuple[str, ...] = (),
    within: tuple[float, float] = (-math.inf, math.inf),
) -> Any:
    """Declare a field of an `Identifier`. Annotate it ``X | None`` to allow "auto"."""
    return field(
        default=default, metadata={"meaning": meaning, "choices": choices, "within": within}
    )


@dataclass(frozen=True)
class Setting:
    name: str
    kind: type
    optional: bool
    default: Value
    meaning: str
    choices: tuple[str, ...]
    within: tuple[float, float]

    def parse(self, value: Value) -> Value:
        """The setting's value from text as a user types it, or from a value already typed."""
        text = show_value(value).strip().lower()
        if self.optional and text == AUTO:
            return None
        if self.kind is bool and text in _SWITCH_WORDS:
            return _SWITCH_WORDS[text]
        if text in self.choices:
            return text
        if self.kind in (int, float):
            try:
                number: float = self.kind(text)
            except ValueError:
                number = math.nan
            if self.within[0] <= number <= self.within[1]:
                return number
        raise StatureError(f"{self.name} cannot be '{value}': it takes {self.allowed}")

    @property
    def allowed(self) -> str:
        if self.kind is bool:
            values = "true or false"
        elif self.choices:
            values = ", ".join(self.choices)
        else:
            kind = "a whole number" if self.kind is int else "a number"
            values = f"{kind} from {self.within[0]:g} to {self.within[1]:g}"
        return f"{values}, or {AUTO}" if self.optional else values


def show_value(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return AUTO if value is None else str(value)


def show_settings(values: Mapping[str, Value]) -> str:
    return ", ".join(f"{name}={show_value(value)}" for name, value in values.items())


def list_settings(identifier: Identifier) -> dict[str, Setting]:
    hints = get_type_hints(type(identifier))
    settings = {}
    for each in fields(identifier):
        kinds = get_args(hints[each.name]) or (hints[each.name],)
        default: Any = each.default
        optional = type(None) in kinds
        settings[each.name] = Setting(each.name, kinds[0], optional, default, **each.metadata)
    return settings


def configure(identifier: AnyIdentifier, values: Mapping[str, Value]) -> AnyIdentifier:
    """The same method with some settings changed."""
    settings = list_settings(identifier)
    changes: dict[str, Any] = {}
    for key, value in values.items():
        name = key.strip().lower().replace("-", "_")
        if name not in settings:
            known = f"its settings are {', '.join(settings)}" if settings else "it has none"
            raise StatureError(f"{identifier.name} has no setting '{key}'; {known}")
        changes[name] = settings[name].parse(value)
    return replace(identifier, **changes)


def changed_settings(identifier: Identifier) -> dict[str, Value]:
    """The settings that differ from the method's defaults."""
    return {
        each.name: getattr(identifier, each.name)
        for each in fields(identifier)
        if getattr(identifier, each.name) != each.default
    }
