"""Finding a model's files, and naming the exact encoder that they make."""

import hashlib
import json
import os
from fnmatch import fnmatch
from pathlib import Path

from tag_core.base.errors import TagError
from tag_core.embed.model_config import beyond_the_files
from tag_core.embed.settings import HASHED, EmbedSettings

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

# Raise this when a change to the code gives other vectors for the same model and settings.
_REVISION = 1
_USED = ["*.json", "*.txt", "*.model", "*.safetensors"]
_UNUSED = ["onnx/*", "openvino/*", "coreml/*", ".*", "consolidated*"]


def model_files(folder: Path) -> list[str]:
    """The files that decide the vectors: weights, tokenizer, pooling and prompts."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return [
        name
        for name in names
        if any(fnmatch(name, used) for used in _USED) and not any(fnmatch(name, other) for other in _UNUSED)
    ]


def locate(model: str) -> Path:
    """The model's folder. The hub is asked only for a name that is neither a folder nor downloaded."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        if model.startswith(("/", ".", "~")):
            raise TagError(f"cannot load the model {model}: there is no such folder")
        folder = _from_hub(model)
    if not _has_weights(folder):
        raise TagError(f"cannot load the model {model}: it has no weights in safetensors format")
    return folder


def fingerprint(settings: EmbedSettings) -> str:
    """Equal for two encoders only if their vectors differ by no more than rounding."""
    if settings.model == HASHED:
        return f"{HASHED}-{_REVISION}"
    folder = locate(settings.model)
    choices = [_REVISION, settings.max_tokens, settings.prompt, *beyond_the_files(folder, settings)]
    digest = hashlib.sha256(json.dumps(choices).encode())
    for name in model_files(folder):
        with (folder / name).open("rb") as file:
            digest.update(name.encode() + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]


def _has_weights(folder: Path) -> bool:
    return any(name.endswith(".safetensors") for name in model_files(folder))


def _from_hub(model: str) -> Path:
    from huggingface_hub import snapshot_download

    def snapshot(offline: bool) -> Path:
        return Path(
            snapshot_download(model, allow_patterns=_USED, ignore_patterns=_UNUSED, local_files_only=offline)
        )

    try:
        if _has_weights(folder := snapshot(offline=True)):
            return folder
    except (OSError, ValueError):
        pass
    try:
        return snapshot(offline=False)
    except Exception as error:  # the hub's errors and its HTTP client's share no base
        cause = str(error).strip().partition("\n")[0]
        raise TagError(
            f"cannot load the model {model}: it is no local folder, and its download failed ({cause})"
        ) from None
