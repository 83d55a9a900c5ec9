"""Link the files of a local model where DVC watches them, so that new weights under an old name are seen."""

from pathlib import Path

from tag_case.runtime.params import param
from tag_case.runtime.workspace import ENCODER
from tag_core.embed.model_files import model_files


def main() -> None:
    folder = Path(param(str, "embed", "model")).expanduser()
    ENCODER.mkdir(parents=True, exist_ok=True)
    (ENCODER / "README").write_text("Links to the files of embed.model, if that is a local folder.\n")
    for name in model_files(folder) if folder.is_dir() else []:
        (ENCODER / name.replace("/", "--")).symlink_to((folder / name).absolute())
