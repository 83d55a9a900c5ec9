"""Applying `share_text`, which DVC cannot read from params.yaml: `push:` in dvc.yaml takes no variable."""

from tag_case.runtime.workspace import STAGES
from tag_core.base.store import write_bytes

_PRIVATE, _SHARED = b"push: false", b"push: true"
# DVC reads the remote of every output before it sends any, and stops at one that does not exist.
_GUARD = b"""
  # `tag init` added this stage, so that `dvc push` sends nothing once share_text is false again.
  # While share_text is true, the two paths below are the same, and the second entry replaces the first.
  sharing:
    cmd: echo > data/.share_text-true && echo > data/.share_text-${share_text}
    deps: [data/downloads/README]
    outs:
      - data/.share_text-true: {remote: "(share_text is now false, so run `tag init .` before you push)"}
        data/.share_text-${share_text}: {}
"""


def sharing_text(pipeline: bytes) -> bytes:
    return pipeline.replace(_PRIVATE, _SHARED) + _GUARD


def stop_sharing_text() -> None:
    if _SHARED in (pipeline := STAGES.read_bytes()):
        write_bytes(STAGES, pipeline.replace(_GUARD, b"").replace(_SHARED, _PRIVATE))
        print("share_text is false, so `dvc push` no longer sends mail. What it sent earlier stays there.")
