import gzip
import io
import shutil
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from office_oxide import PptxWriter
from PIL import Image, ImageDraw

from tag_core.base.store import read_table
from tag_core.extract.extractor import extract, extract_safely
from tag_core.extract.schema import Problem
from tag_core.extract.settings import ExtractSettings
from tag_core.parse.settings import ParseSettings
from tag_core.read.read_source import read_source
from tag_core.read.schema import FILES_FILE
from tests.packing import tarred, workbook, zipped

USUAL = ExtractSettings()
WORDS = "Move the ledger"


def pdf(*pages, trailer="", on_page=""):
    """PDFium finds the objects without a table of their places."""
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for n, drawn in enumerate(pages):
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]{font}{on_page}/Contents {4 + 2 * n} 0 R>>"
        ]
        objects += [f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream"]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def typed(words):
    return f"BT /F 12 Tf 9 9 Td ({words}) Tj ET"


def picture(kind):
    image = Image.new("L", (420, 70), "white")
    ImageDraw.Draw(image).text((9, 9), WORDS, font_size=40)
    image.save(saved := io.BytesIO(), kind, resolution=300)
    return saved.getvalue()


def docx(body, **more):
    relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    link = f'<Relationship Id="a" Type="{relation}" Target="word/document.xml"/>'
    declared = f'<Override PartName="/word/document.xml" ContentType="{main}"/>'
    words = f"<w:body><w:p><w:r><w:t>{body}</w:t></w:r></w:p></w:body>"
    parts = {
        "[Content_Types].xml": f"<Types>{declared}</Types>",
        "_rels/.rels": f"<Relationships>{link}</Relationships>",
        "word/document.xml": f'<w:document xmlns:w="{space}">{words}</w:document>',
    }
    return zipped(parts | more)


def slides():
    writer = PptxWriter()
    writer.add_slide_text(writer.add_slide(), WORDS)
    return writer.to_bytes()


def open_document(kind, body, **more):
    content = f'<c xmlns="urn:text">{body}</c>'
    return zipped({"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content} | more)


def mail_with(content):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "ann@x.com", "bo@x.com", "Plan"
    mail.set_content(WORDS)
    mail.add_attachment(content, "application", "pdf", filename="a.pdf")
    return mail.as_bytes()


SAMPLES = {
    "pdf": pdf(typed(WORDS)),
    "docx": docx(WORDS),
    "xlsx": workbook(Sheet=[[WORDS, 1]]),
    "pptx": slides(),
    "odt": open_document("text", "<p>Move<s/>the <span>led</span>ger</p>"),
    "ods": open_document("spreadsheet", f"<table-row><table-cell><p>{WORDS}</p></table-cell></table-row>"),
    "rtf": rb"{\rtf1\ansi Move the {\b ledger}}",
    "html": b"<html><script>x()</script><p>Move the&nbsp;<b>ledger</b>",
    "text": WORDS.encode("utf-16"),
    "mail": mail_with(b"%PDF"),
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_each_kind_gives_its_text(kind):
    found = extract(SAMPLES[kind], USUAL)
    assert (found.kind, found.problem) == (kind, None)
    assert WORDS in found.text and "x()" not in found.text


def test_deleted_and_hidden_words_are_kept():
    runs = "<w:del><w:r><w:delText>bribe</w:delText></w:r></w:del><w:r><w:rPr><w:vanish/></w:rPr><w:t>Cy"
    assert extract(docx(f"Fee</w:t></w:r>{runs}"), USUAL).text.split() == [
        "Fee",
        "[Deleted:",
        "bribe]",
        "[Hidden:",
        "Cy]",
    ]


def test_real_attachments(shared, tmp_path):
    read_source(shared / "attachments" / "mail.tar.xz", tmp_path, ParseSettings(), 1)
    names = dict(
        zip(*read_table(tmp_path / FILES_FILE, ["content", "name"]).to_pydict().values(), strict=True)
    )
    office = [file for file, name in names.items() if name.lower().endswith((".doc", ".xls", ".ppt", ".pdf"))]
    texts = [extract(file, USUAL).text for file in office]
    assert sum(map(bool, texts)) > 0.99 * len(office) > 500
    assert any("I am certain all of you" in text for text in texts)  # a speaker's note


def test_comments_and_form_fields_of_a_pdf_are_text():
    notes = "/Annots[<</Subtype/Text/Contents(Ask Bo)>><</Subtype/Widget/FT/Tx/V(Cy Ek)>>]"
    assert extract(pdf(typed("A"), on_page=notes), USUAL).text == "A\nAsk Bo\nCy Ek"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in/a.pdf", zipped({"in/a.pdf": b"inner"})),
        ("a.pdf", tarred({"a.pdf": b"inner"})),
        ("content", gzip.compress(b"inner")),
        ("a.pdf", mail_with(b"inner")),
        ("a.xlsx", docx(WORDS, **{"word/embeddings/a.xlsx": b"inner"})),
    ],
    ids=lambda value: value[:4],
)
def test_files_inside_are_handed_on(name, content):
    assert [(member.name, member.content) for member in extract(content, USUAL).members] == [(name, b"inner")]


def locked_zip():
    packed = bytearray(zipped({"a.txt": b"secret"}))
    packed[packed.index(b"PK\1\2") + 8] |= 1
    return bytes(packed)


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -1/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


@pytest.mark.parametrize(
    ("problem", "content", "limits"),
    [
        (Problem.ENCRYPTED, pdf(typed(WORDS), trailer=LOCK), {}),
        (Problem.ENCRYPTED, locked_zip(), {}),
        (Problem.ENCRYPTED, open_document("text", "", **{"META-INF/manifest.xml": "<encryption-data/>"}), {}),
        (Problem.ENCRYPTED, b"-----BEGIN PGP MESSAGE-----\n\nhQEMA", {}),
        (Problem.NEEDS_OCR, picture("PNG"), {}),
        (Problem.NEEDS_OCR, picture("PDF"), {}),
        (Problem.PARTLY_SCANNED, pdf(typed(WORDS), "0 0 9 9 re f"), {}),
        (Problem.DAMAGED, SAMPLES["docx"][:200], {}),
        (
            Problem.DAMAGED,
            zipped({"mimetype": "", "content.xml": '<!DOCTYPE c [<!ENTITY a "b">]><c>&a;</c>'}),
            {},
        ),
        (Problem.PARTLY_UNPACKED, tarred({"a": b"whole", "b": bytes(999)})[:1700], {}),
        (Problem.UNKNOWN, b"MZ" + bytes(range(256)), {}),
        (Problem.EMPTY, b"", {}),
        (Problem.TOO_MANY_PAGES, pdf(typed("1"), typed("2")), {"max_pages": 1}),
        (Problem.TOO_LONG, WORDS.encode(), {"max_characters": 4}),
        (Problem.UNPACKS_TOO_FAR, gzip.compress(bytes(2 << 20)), {"max_file_mb": 1}),
        (Problem.UNPACKS_TOO_FAR, docx("x" * (2 << 20)), {"max_unpacked_mb": 1}),
    ],
    ids=lambda value: str(value)[:9],
)
def test_missing_text_has_a_reason(problem, content, limits):
    assert extract(content, ExtractSettings(**limits)).problem == problem


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_ocr_reads_scans(kind):
    found = extract_safely(picture(kind), ExtractSettings(ocr=True))
    assert (found.text, found.problem) == (WORDS, None)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(SAMPLES)), st.integers(0, 999), st.binary(max_size=8))
def test_a_damaged_file_gives_text_or_a_reason(kind, place, junk):
    content = SAMPLES[kind]
    place = place * len(content) // 1000
    found = extract_safely(content[:place] + junk + content[place + 4 :], USUAL)
    assert found.text.encode() or found.members or found.problem
