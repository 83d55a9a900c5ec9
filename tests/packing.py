"""Archives and workbooks for tests to read."""

import io
import tarfile
import zipfile

from office_oxide import XlsxWriter


def tarred(files, layout=tarfile.PAX_FORMAT):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w", format=layout) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(data, str):  # the name of another member
                member.type, member.linkname, data = tarfile.LNKTYPE, data, b""
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def boxed(*mails):
    return b"".join(b"From 1789@xxx Mon Apr 02 09:00:00 +0000 2012\n" + data + b"\n" for data in mails)


def workbook(**sheets):
    writer = XlsxWriter()
    for name, rows in sheets.items():
        sheet = writer.add_sheet(name)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                writer.set_cell(sheet, row, column, cell)
    return writer.to_bytes()
