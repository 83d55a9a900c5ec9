"""Where this user has agreed to send a case's mail. A clone or a copy of the case has agreed to nothing.

A setting that sends something away is approved by typing its value after `tag init --set`.
"""

import os
import shlex
import socket
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from tag_case.runtime.workspace import LOCAL, PARAMS, case_folder
from tag_core.base.errors import TagError

# Each setting that needs approval, and the value with which it needs none.
HARMLESS = {"scheduler": None, "llm.endpoint": None, "llm.key_variable": "TAG_LLM_KEY"}


def _with_protocol(address: str) -> str:
    protocol, separator, place = address.partition("://")
    if protocol not in ("tcp", "tls") or not separator or not place.rpartition(":")[2].isdecimal():
        raise ValueError("a scheduler is written as tls://HOST:PORT or tcp://HOST:PORT")
    return address


Address = Annotated[str, AfterValidator(_with_protocol)]


def approve(case: Path, key: str, value: str | None) -> None:
    (case / LOCAL / key).write_bytes(_record(case, value))


def is_approved(case: Path, key: str, value: str | None) -> bool:
    file = case / LOCAL / key
    return value == HARMLESS[key] or (file.is_file() and file.read_bytes() == _record(case, value))


def require_approval(values: Mapping[str, str | None], other_way: str = "") -> None:
    """Refuse to go on unless each of these settings is approved. The first names where the mail goes."""
    if all(is_approved(case_folder(), key, value) for key, value in values.items()):
        return
    typed = [shlex.quote(f"{key}={value}") for key, value in values.items() if value != HARMLESS[key]]
    raise TagError(
        f"{PARAMS} would send the mail to {next(iter(values.values()))}, with settings that you have not "
        f"approved here: to approve them, run `tag init . --set {' --set '.join(typed)}`{other_way}"
    )


def _record(case: Path, value: str | None) -> bytes:
    return os.fsencode(f"{value}\n{socket.gethostname()}\n{os.getuid()}\n{case.resolve()}\n")
