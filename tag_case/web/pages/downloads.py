"""Files for the browser to save. It is never allowed to show one, since an attachment could be a web page."""

from io import BytesIO
from itertools import chain

from flask import Blueprint, request, send_file
from werkzeug import Response

from tag_case.web.visit import visit
from tag_core.base.errors import TagError
from tag_core.base.sheets import sheet_lines
from tag_core.base.wording import one_line
from tag_core.extract.contents import file_contents
from tag_core.search.export import COLUMNS, message_row

_AT_A_TIME = 500  # messages in memory
_FOR_EXCEL = "\ufeff"  # without this mark, it takes the text for another encoding
pages = Blueprint("downloads", __name__)


@pages.get("/file")
def attachment() -> Response:
    index, wanted = visit.run.mail.index, request.args["sha256"]
    (message,) = index.fetch([index.find(request.args["message"])])
    names = [document.name for document in index.documents(message) if document.sha256 == wanted]
    for _, content in file_contents(visit.run.dataset.data(""), [wanted] if names else []):
        name = one_line(names[0].replace("\\", "/").rpartition("/")[2], 200) or "attachment"
        return send_file(BytesIO(content), "application/octet-stream", as_attachment=True, download_name=name)
    raise TagError("the content of this attachment is not in the case, or `dvc repro` is reading it again")


@pages.get("/messages.csv")
def matches() -> Response:
    """Every match of a search, with the columns of `tag search --csv`."""
    search = visit.search(request.args.get("q", ""))
    rows = search.matches().rows
    messages = (
        m for at in range(0, len(rows), _AT_A_TIME) for m in search.index.fetch(rows[at : at + _AT_A_TIME])
    )
    lines = chain([_FOR_EXCEL], sheet_lines(chain([COLUMNS], map(message_row, messages))))
    return Response(
        lines, mimetype="text/csv", headers={"Content-Disposition": "attachment; filename=messages.csv"}
    )
