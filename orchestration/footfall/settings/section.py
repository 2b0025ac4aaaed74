"""What all sections of the settings share: their kinds of value, and the refusal of unknown keys."""

from functools import cache
from typing import Annotated, Any
from zoneinfo import available_timezones

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from footfall.errors import did_you_mean

_time_zones = cache(available_timezones)


def _known_zone(name: str) -> str:
    if name not in (zones := _time_zones()):
        raise ValueError(f'"{name}" is not a time zone. {did_you_mean(name, zones)}')
    return name


Zone = Annotated[str, AfterValidator(_known_zone)]
Currency = Annotated[str, Field(min_length=1), AfterValidator(str.upper)]
Name = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
Share = Annotated[float, Field(ge=0, le=1)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f'unknown key "{key}". {did_you_mean(key, cls._known_keys())}')
        return values

    @classmethod
    def _known_keys(cls) -> list[str]:
        """This section's keys and those one level down, since a key is often put above its heading."""
        keys = list(cls.model_fields)
        for name, field in cls.model_fields.items():
            if isinstance(field.annotation, type) and issubclass(field.annotation, Section):
                keys += [f"{name}.{key}" for key in field.annotation.model_fields]
        return keys
