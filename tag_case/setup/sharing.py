"""Applying `share_text`, which DVC cannot read from params.yaml: `push:` in dvc.yaml takes no variable.

So `tag init` writes `push: true`, and gives each such stage a guard that stops `dvc push` once share_text is
false again. A guard is one more output, written twice. While share_text is true the two paths are the same,
and the second entry replaces the first. Otherwise the first stands too, and names a remote that does not
exist. DVC looks up the remote of every output of the stages to push before it sends anything.
"""

import re

from tag_case.runtime.workspace import SHARING_GUARDS, STAGES
from tag_core.base.store import write_bytes

_PRIVATE, _SHARED = "push: false", "push: true"
_NO_REMOTE = "(share_text is now false, so run `tag init .` before you push)"
_STAGE = re.compile(r"^  (\w+):\n(?:    .*\n)+", re.MULTILINE)


def sharing_text(pipeline: str) -> str:
    return _STAGE.sub(_guarded, pipeline).replace(_PRIVATE, _SHARED)


def stop_sharing_text() -> None:
    if _SHARED in (pipeline := STAGES.read_text(encoding="utf-8")):
        lines = [line for line in pipeline.splitlines(keepends=True) if _NO_REMOTE not in line]
        write_bytes(STAGES, "".join(lines).replace(_SHARED, _PRIVATE).encode())
        print("share_text is false, so `dvc push` no longer sends mail. What it sent earlier stays there.")


def _guarded(stage: re.Match[str]) -> str:
    text, step = stage[0], stage[1]
    if "foreach:" not in text or not re.search(rf"\*private|\*kept|{_PRIVATE}", text):  # it holds no mail
        return text
    path = f"{SHARING_GUARDS}/{step}@${{key}}"
    guard = f'{{"{path}-true": {{remote: "{_NO_REMOTE}"}}, "{path}-${{share_text}}": {{}}}}'
    return text.replace("      outs:\n", f"      outs:\n        - {guard}\n")
