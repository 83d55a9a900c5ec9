"""Who counts as one person, and which people and dates are in scope."""

import re
from datetime import date
from typing import Self

from pydantic import field_validator, model_validator

from tag_core.base.settings import Settings


class Scope(Settings):
    domains: tuple[str, ...] = ()  # keep people with an address in one of these, or in a subdomain
    two_way: bool = False  # keep people who both write to and hear from others in those domains and dates
    since: date | None = None  # the first day kept, in UTC
    until: date | None = None  # the last day kept, in UTC

    @field_validator("domains", mode="before")
    @classmethod
    def _listed(cls, value: object) -> object:
        return re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value or ()

    @field_validator("domains")
    @classmethod
    def _bare_domains(cls, values: tuple[str, ...]) -> tuple[str, ...]:
        domains = tuple(value.strip().lower().lstrip("*@.").rstrip(".") for value in values)
        for value, domain in zip(values, domains, strict=True):
            if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", domain):
                raise ValueError(f"{value!r} is not a domain such as example.com")
        return domains

    @field_validator("since", "until", mode="before")
    @classmethod
    def _whole_day(cls, value: object) -> object:
        if isinstance(value, int | float | str) and not re.match(r"\d{4}-\d\d-\d\d", str(value)):
            raise ValueError("write a day as YYYY-MM-DD")  # a bare number would be read as Unix time
        return value

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError(f"since ({self.since}) is after until ({self.until})")
        return self


class GraphSettings(Settings):
    merge_aliases: bool = True  # false: only the merges file joins addresses
