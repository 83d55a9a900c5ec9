"""Files for the browser to save. It is never allowed to show one, since an attachment could be a web page."""

from io import BytesIO

from flask import Blueprint, request, send_file
from werkzeug import Response

from tag_case.web.visit import visit
from tag_core.base.errors import TagError
from tag_core.base.wording import one_line
from tag_core.extract.contents import file_contents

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
