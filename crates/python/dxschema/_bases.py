"""What the generated enums and parts derive from."""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from typing_extensions import Self


def _letters(name: str) -> str:
    return name.replace("_", "").lower()


def _number(of: type[Enum | Flags], name: str) -> int:
    """The value with this name in any spelling, or the number that it gives, as in `7` or `ShaderKind(7)`."""
    for own, member in of.__members__.items():
        if _letters(own) == _letters(name):
            return int(member)
    try:
        return int(name.removeprefix(of.__name__).strip("()"), 0)
    except ValueError:
        raise ValueError(f"{name!r} is no {of.__name__}") from None


class Enum(enum.IntEnum):
    """A number with a name. One that the tables lack is kept, and is named after its number."""

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        if not isinstance(value, int):
            return None
        unknown = int.__new__(cls, value)
        unknown._name_, unknown._value_ = str(value), value
        return unknown

    @classmethod
    def parse(cls, name: str | int) -> Self:
        """The value with this name. Letter case and underscores do not count."""
        return cls(name if isinstance(name, int) else _number(cls, name))

    def __str__(self) -> str:
        return self.name

    def __format__(self, spec: str) -> str:
        return format(self.name, spec)


class Flags(enum.IntFlag):
    """A set of bits. Those that the tables lack are kept."""

    @classmethod
    def parse(cls, names: list[str] | int) -> Self:
        """The flags with these names. Letter case and underscores do not count."""
        return cls(names if isinstance(names, int) else sum({_number(cls, name) for name in names}))


class Record:
    """Fields of a part, without the counts and offsets that follow from them."""

    __slots__ = ()


class Union(Record):
    """One of several variants. The others are None."""

    __slots__ = ()


class Part(Record):
    """A whole part. Editing it changes nothing until it is given to `Shader.set_part`."""

    __slots__ = ()

    TAGS: ClassVar[tuple[str, ...]]
    """The tags that it can stand under."""
