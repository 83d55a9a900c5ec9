"""Images, and OCR by the Tesseract program."""

import io
import os
import resource
import signal
import subprocess
from itertools import islice
from math import ceil
from typing import Any

from tag_core.base.errors import TagError
from tag_core.base.guarded import Crashed, TooSlow, restart_clock
from tag_core.extract.extraction import Extraction, Job
from tag_core.extract.schema import Problem
from tag_core.extract.settings import ExtractSettings

_FORMATS = ["JPEG", "PNG", "GIF", "TIFF", "BMP", "WEBP", "PCX"]  # Pillow would hand some others to programs
_SMALLEST = 16  # dots along a side; nothing can be read in less


def tesseract_version(settings: ExtractSettings) -> str:
    """Also checks that OCR can run here with these settings."""
    try:
        import PIL  # noqa: F401

        version, languages = (
            subprocess.run(["tesseract", option], capture_output=True, text=True, check=True).stdout.split()
            for option in ("--version", "--list-langs")
        )
    except (ImportError, OSError, subprocess.CalledProcessError):
        raise TagError(
            "extract.ocr needs the program `tesseract` and TAG's `ocr` extra: install both, or turn it off"
        ) from None
    if missing := set(settings.ocr_languages.split("+")) - set(languages):
        raise TagError(
            f"Tesseract has no language {min(missing)}: install it, or change extract.ocr_languages"
        )
    return " ".join(version[:2])


def image(job: Job, kind: str) -> Extraction:
    if not job.settings.ocr:
        return Extraction(problem=Problem.NEEDS_OCR)
    from PIL import Image, ImageOps, ImageSequence

    Image.MAX_IMAGE_PIXELS = None  # the cap on memory stands in for it
    with Image.open(io.BytesIO(job.content), formats=_FORMATS) as picture:
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1  # a fax has pages
        pages = islice(ImageSequence.Iterator(picture), min(count, job.settings.max_pages))
        text = "\n".join(recognised(ImageOps.exif_transpose(page), job.settings) for page in pages)
    if count > job.settings.max_pages:
        return Extraction(text, problem=Problem.TOO_MANY_PAGES, detail=f"it has {count:,} pages")
    return Extraction(text)


def recognised(page: Any, settings: ExtractSettings) -> str:
    """The text in a Pillow image.

    Tesseract gets bare pixels, never the file itself: it takes what is no image for a list of paths and URLs.
    """
    from PIL import Image

    if min(page.size) < _SMALLEST:
        return ""
    if page.has_transparency_data:
        page = Image.alpha_composite(Image.new("RGBA", page.size, "white"), page.convert("RGBA"))
    page.convert("L").save(pixels := io.BytesIO(), "PPM")
    restart_clock(settings.max_seconds)
    seconds = ceil(settings.max_seconds)
    done = subprocess.run(
        ["tesseract", "stdin", "stdout", "-l", settings.ocr_languages],
        input=pixels.getvalue(),
        capture_output=True,
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1)),
    )
    if done.returncode:
        raise TooSlow if done.returncode == -signal.SIGXCPU else Crashed("Tesseract failed")
    return done.stdout.decode("utf-8", "replace").strip()
