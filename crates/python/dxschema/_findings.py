"""What checks find, and why calls fail."""

from __future__ import annotations

import enum
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from dxschema._plain import load


@dataclass(frozen=True, slots=True)
class Finding:
    """A rule that a shader breaks."""

    rule: str
    """The rule's id, such as `digest-wrong`."""
    severity: Literal["error", "warning"]
    message: str
    """Where it is in the container, and what is wrong."""
    dxv: str | None
    """What Microsoft's validator calls the rule."""
    part: str | None
    function: str | None
    instruction: str | None
    file: str | None
    """The source file, if there is debug information."""
    line: int | None
    column: int | None

    def __str__(self) -> str:
        return f"{self.severity}[{self.rule}]: {self.message}"


class Findings(list[Finding]):
    """What a check found. It is empty if all is well."""

    @property
    def ok(self) -> bool:
        """Whether none of them is an error."""
        return all(finding.severity != "error" for finding in self)


class ErrorKind(enum.Enum):
    """Why a call failed."""

    TRUNCATED = "Truncated"
    """The input ends too early."""
    MALFORMED = "Malformed"
    """The input does not follow its format."""
    LIMIT = "Limit"
    """The input passes a limit of size or nesting."""
    UNSUPPORTED = "Unsupported"
    """This cannot be done with such a shader."""
    INVALID = "Invalid"
    """The request cannot be met, or its result would break a rule."""


class Error(Exception):
    """An input cannot be read, or an edit is refused."""

    def __init__(self, message: str, kind: ErrorKind = ErrorKind.INVALID, findings: Iterable[Finding] = ()) -> None:
        super().__init__(message)
        self.kind = kind
        self.findings = Findings(findings)
        """The rules that a refused edit would have broken."""


def findings(plain: Iterable[object]) -> Findings:
    return Findings(load(Finding, finding) for finding in plain)


def error(message: str, kind: str, found: Iterable[object]) -> Error:
    """What the compiled half raises."""
    return Error(message, ErrorKind(kind), findings(found))
