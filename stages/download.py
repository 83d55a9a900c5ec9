"""Fetch one source from its URL. DVC leaves the earlier download in place, since a URL may have expired."""

from pathlib import Path

from tag_case.runtime.params import param
from tag_case.runtime.records import last_runs, recorded_params
from tag_case.runtime.workspace import DOWNLOADS
from tag_case.sources.queries import with_query
from tag_core.base.errors import TagError
from tag_core.base.store import remove, write_bytes
from tag_core.read.download.fetch import download, sha256_of
from tag_core.read.download.settings import Download


def main(name: str) -> None:
    wanted, folder = param(Download, "downloads", name), DOWNLOADS / name
    file = folder / wanted.file
    if not any(
        Path(source["path"]) == file for source in param(dict[str, dict[str, str]], "sources").values()
    ):
        file = folder / "README"
        write_bytes(file, b"No source in params.yaml uses this download.\n")
    elif not (file.exists() and wanted.sha256 and sha256_of(file) == wanted.sha256.lower()):
        try:
            _fetch(name, wanted, folder)
        except TagError as error:
            before = recorded_params(last_runs().get(f"download@{name}", {})).get(f"downloads.{name}", {})
            if wanted.sha256 or not file.exists() or before.get("url") != wanted.url:
                raise
            print(f"The earlier download is used, because of this: {error}")
    for other in set(folder.iterdir()) - {file}:
        remove(other)


def _fetch(name: str, wanted: Download, folder: Path) -> None:
    if not (url := with_query(Path(), name, wanted.url) if wanted.private_query else wanted.url):
        raise TagError(
            f"the rest of the URL {wanted.url}?... is not kept in git: give the whole URL with "
            "`tag init . --source URL`"
        )
    digest = download(wanted.model_copy(update={"url": url}), folder)
    print(f"Downloaded {folder / wanted.file}: {(folder / wanted.file).stat().st_size:,} bytes")
    if wanted.sha256 is None:
        print(f"No checksum was given. To pin this file, set downloads.{name}.sha256 to {digest}")
