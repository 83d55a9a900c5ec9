"""The error rates to certify."""

from typing import Annotated, Literal

from pydantic import Field

from tag_core.base.settings import Settings

Rate = Annotated[float, Field(gt=0, lt=1)]


class CalibrateSettings(Settings):
    epsilon_fp: Rate = 0.05  # the most people flagged, as a share of those who are not subjects
    delta_fp: Rate = 0.05  # the chance that this bound is wrong
    # The most subjects marked clear, as a share of all subjects. auto takes the lowest rate from 0.1 to
    # 0.5 that the number of calibrating subjects allows.
    epsilon_fn: Rate | Literal["auto"] = "auto"
    delta_fn: Rate = 0.05
    min_messages: int = Field(default=3, ge=0)  # nobody with less mail is marked clear
