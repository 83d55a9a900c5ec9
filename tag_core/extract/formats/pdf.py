"""PDF: the text of its pages, its comments and form fields, and the files attached to it."""

import ctypes
from collections.abc import Iterator
from contextlib import suppress

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tag_core.extract.extraction import Extraction, Job, Member
from tag_core.extract.formats.scans import recognised
from tag_core.extract.schema import Problem

_STAMP = 80  # characters. A scanned page may still have this much text, such as a Bates number
_DOTS_PER_POINT = 300 / 72
_MOST_DOTS = 5000  # along one side of a page that is rendered for OCR


def pdf(job: Job, kind: str) -> Extraction:
    try:
        document = pdfium.PdfDocument(job.content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            return Extraction(problem=Problem.ENCRYPTED)
        raise
    with document:
        texts, scans, damaged, pages = [], 0, 0, len(document)
        for number in range(min(pages, job.settings.max_pages)):
            try:
                page = document[number]
                text = page.get_textpage().get_text_range().replace("\ufffe", "")  # its mark for a hyphen
            except pdfium.PdfiumError:
                damaged += 1
                continue
            if len(text.strip()) < _STAMP and _is_picture(page, bool(text.strip())):
                if job.settings.ocr:
                    scale = min(_DOTS_PER_POINT, _MOST_DOTS / max(page.get_size()))
                    text = recognised(page.render(scale, grayscale=True).to_pil(), job.settings) or text
                else:
                    scans += 1
            texts += [text, *_notes(page)]
            page.close()
        result = Extraction("\n".join(texts), list(_attached(document)))
    if pages > job.settings.max_pages:
        result.problem, result.detail = Problem.TOO_MANY_PAGES, f"it has {pages:,} pages"
    elif damaged:
        result.problem, result.detail = Problem.DAMAGED, f"{damaged:,} of {pages:,} pages"
    elif scans:
        result.problem = Problem.NEEDS_OCR if scans == pages else Problem.PARTLY_SCANNED
        result.detail = f"{scans:,} of {pages:,} pages"
    return result


def _attached(document: pdfium.PdfDocument) -> Iterator[Member]:
    for file in map(document.get_attachment, range(document.count_attachments())):
        with suppress(pdfium.PdfiumError):  # it only names a file that lies elsewhere
            yield Member(file.get_name(), bytes(file.get_data()))


def _is_picture(page: pdfium.PdfPage, has_text: bool) -> bool:
    """Whether something is drawn on a page with no text, or images cover a third of one with a little."""
    if not has_text:
        return raw.FPDFPage_CountObjects(page) > 0
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return 3 * covered > page.get_width() * page.get_height()


def _notes(page: pdfium.PdfPage) -> Iterator[str]:
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, number)
        for key in (b"Contents", b"V"):  # a comment, and what was typed into a field
            if (size := raw.FPDFAnnot_GetStringValue(note, key, None, 0)) > 2:
                buffer = (ctypes.c_ushort * (size // 2))()
                raw.FPDFAnnot_GetStringValue(note, key, buffer, size)
                yield bytes(buffer)[:-2].decode("utf-16-le", "replace")
        raw.FPDFPage_CloseAnnot(note)
