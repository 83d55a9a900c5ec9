"""Fetch one source from its URL."""

from pathlib import Path

from tag_case.runtime.params import param
from tag_core.read.download.fetch import download
from tag_core.read.download.settings import Download


def main(name: str) -> None:
    wanted = param(Download, "downloads", name)
    folder = Path("data", "downloads", name)
    digest = download(wanted, folder)
    print(f"Downloaded {folder / wanted.file}: {(folder / wanted.file).stat().st_size:,} bytes")
    if wanted.sha256 is None:
        print(f"No checksum was given. To pin this file, set downloads.{name}.sha256 to {digest}")
