"""The limits on extraction, and whether scans are read."""

from pydantic import Field, PositiveFloat, PositiveInt

from tag_core.base.settings import Settings


class ExtractSettings(Settings):
    ocr: bool = False  # read scans and images with Tesseract
    ocr_languages: str = Field(default="eng", pattern=r"^\w+(\+\w+)*$")  # as Tesseract names them: eng+deu
    max_file_mb: PositiveInt = 256  # of one file, and of all that lies directly inside one archive
    max_unpacked_mb: PositiveInt = 1024  # of one attachment, through all its layers
    max_depth: int = Field(default=8, ge=1, le=32)  # archives and attached mail, one inside the other
    max_pages: PositiveInt = 5000  # of a PDF or an image; later pages are left out
    max_characters: int = Field(default=20_000_000, ge=1, le=250_000_000)  # later text is left out
    max_seconds: PositiveFloat = 30  # of CPU time for one file, or for one page of OCR
    max_memory_mb: int = Field(default=2048, ge=64)  # for one file
