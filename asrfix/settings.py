"""Validated settings: an unknown key or a bad value is a one-line error."""

from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from asrfix.errors import AsrfixError

Share = Annotated[float, Field(ge=0, le=1)]
Precision = Literal["int8", "mixed", "fp32"]
PRECISIONS = get_args(Precision)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


def _explain(error: ValidationError, origin: Path | str) -> AsrfixError:
    # A mistyped key also shows up as a missing one; the typo is the better clue.
    first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    key = ".".join(map(str, first["loc"]))
    if first["type"] == "extra_forbidden":
        return AsrfixError(f"{origin}: unknown key '{key}'; correct or remove it")
    return AsrfixError(": ".join(filter(None, (str(origin), key, first["msg"]))))


def validate[S: Settings](kind: type[S], values: Any, origin: Path | str) -> S:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise _explain(error, origin) from error


def validate_json[S: Settings](kind: type[S], text: str, origin: Path | str) -> S:
    try:
        return kind.model_validate_json(text)
    except ValidationError as error:
        raise _explain(error, origin) from error
