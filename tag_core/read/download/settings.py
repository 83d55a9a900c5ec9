"""A source that is fetched from a URL."""

from urllib.parse import urlsplit

from pydantic import Field, field_validator

from tag_core.base.settings import Settings


class Download(Settings):
    url: str
    sha256: str | None = Field(default=None, pattern="^[0-9a-fA-F]{64}$")  # null accepts what comes
    file: str  # its name on disk
    private_query: bool = False  # the URL goes on after a ?, and that part is kept out of git

    @field_validator("url")
    @classmethod
    def _on_the_web(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("a URL starts with http:// or https:// and a host")
        if "@" in parts.netloc:
            raise ValueError("TAG sends no login in a URL: download the file yourself and give its path")
        return url

    @field_validator("file")
    @classmethod
    def _plain_name(cls, file: str) -> str:
        if file in ("", ".", "..") or any(mark in file for mark in "/\\\0"):
            raise ValueError("give a file name with no folder")
        return file
