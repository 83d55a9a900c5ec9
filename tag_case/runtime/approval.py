"""Which scheduler this user has agreed to send a case's mail to. A clone or a copy has agreed to none."""

import os
import socket
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from tag_case.runtime.workspace import LOCAL

_FILE = LOCAL / "scheduler"


def _with_protocol(address: str) -> str:
    protocol, separator, place = address.partition("://")
    if protocol not in ("tcp", "tls") or not separator or not place.rpartition(":")[2].isdecimal():
        raise ValueError("a scheduler is written as tls://HOST:PORT or tcp://HOST:PORT")
    return address


Address = Annotated[str, AfterValidator(_with_protocol)]


def approve(case: Path, address: str | None) -> None:
    (case / _FILE).write_bytes(_record(case, address))


def is_approved(case: Path, address: str) -> bool:
    return (case / _FILE).is_file() and (case / _FILE).read_bytes() == _record(case, address)


def _record(case: Path, address: str | None) -> bytes:
    return os.fsencode(f"{address}\n{socket.gethostname()}\n{os.getuid()}\n{case.resolve()}\n")
