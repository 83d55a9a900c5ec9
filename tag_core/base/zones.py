"""Time zones as dates spell them: +0530, GMT+1, CET, Eastern Standard Time or Europe/Berlin."""

import re
from datetime import timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

# CST and the other names of RFC 822 are American. IST and others with several common meanings are left out.
_HOURS = {
    -10: "hst", -9: "akst", -8: "pst akdt", -7: "mst pdt", -6: "cst mdt", -5: "est cdt", -4: "edt",
    -3.5: "nst", -3: "adt brt art", -2.5: "ndt", 0: "z ut utc gmt wet", 1: "cet met mez bst west wat",
    2: "cest mest mesz cedt eet sast cat", 3: "eest msk eat", 4: "msd", 5: "pkt", 7: "ict wib",
    8: "hkt sgt awst myt pht", 9: "jst kst", 9.5: "acst", 10: "aest", 10.5: "acdt", 11: "aedt", 12: "nzst",
    13: "nzdt",
}  # fmt: skip
_FIXED = {name: hours for hours, names in _HOURS.items() for name in names.split()}
_FIXED |= {"met dst": 2, "greenwich mean time": 0, "coordinated universal time": 0, "british summer time": 1}
_FIXED |= {"central european time": 1, "central european standard time": 1, "central european summer time": 2}
_AMERICAN = {"eastern": "new_york", "central": "chicago", "mountain": "denver", "pacific": "los_angeles"}
_FIXED |= {
    f"{region} {season} time": _FIXED[f"{region[0]}{season[0]}t"]
    for region in _AMERICAN
    for season in ("standard", "daylight")
}
_SEASONAL = {
    name: f"america/{city}"
    for region, city in _AMERICAN.items()
    for name in (f"{region[0]}t", f"{region} time")
}
_OFFSET = re.compile(
    r"(?:^|(?<=[\s(])|(?<=utc|gmt))(?P<sign>[+-]) ?(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?(?![\d/-])"
)
_NAME = re.compile(
    rf"\b(?:[a-z]+(?:/[a-z_-]+)+|{'|'.join(sorted([*_FIXED, *_SEASONAL], key=len, reverse=True))})\b"
)
_WORDS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|(?<!\d)[a-z]+|[()]")


def split_zone(text: str) -> tuple[tzinfo | None, str]:
    """The zone in what follows a clock time, in lower case, and what is left, such as a year.

    An offset counts for more than a name beside it.
    """
    if offset := _OFFSET.search(text):
        hours, minutes = int(offset["hours"]), int(offset["minutes"] or 0)
        if hours > 14 or minutes > 59:
            raise ValueError("no zone has such an offset")
        ahead = timedelta(hours=hours, minutes=minutes) * (-1 if offset["sign"] == "-" else 1)
        rest = f"{text[: offset.start()]} {text[offset.end() :]}"
        has_month = re.search(
            r"\d[\s,./-]+[a-z]{3}|[a-z]{3}[\s,./-]+\d\d?\b", rest
        )  # the day follows the time
        return timezone(ahead), _NAME.sub(" ", rest) if has_month else _WORDS.sub(" ", rest)
    if (name := _NAME.search(text)) and (zone := _named(name[0])):
        return zone, re.sub(r"[()\[\]]", " ", f"{text[: name.start()]} {text[name.end() :]}")
    return None, text


def _named(name: str) -> tzinfo | None:
    if name in _FIXED:
        return timezone(timedelta(hours=_FIXED[name]))
    key = _database().get(_SEASONAL.get(name, name))
    return ZoneInfo(key) if key else None


@cache
def _database() -> dict[str, str]:
    return {key.lower(): key for key in available_timezones()}
