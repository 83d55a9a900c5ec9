"""Adding the sources that `tag init` is given to a case's settings."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import yaml

from tag_case.runtime.params import validated
from tag_case.runtime.workspace import DOWNLOADS, PARAMS, Dataset
from tag_case.setup.case_params import DATASET, stored_path
from tag_case.sources.queries import with_query
from tag_case.sources.survey import Survey
from tag_core.base.errors import TagError
from tag_core.base.store import read_json
from tag_core.parse.settings import Source
from tag_core.read.download.settings import Download
from tag_core.read.schema import RECORD_FILE
from tag_core.read.walk import source_hash


class CaseSources:
    def __init__(self, case: Path, settings: dict[str, Any]) -> None:
        self._case, self._settings = case, settings
        self._sources, self._downloads = settings["sources"], settings["downloads"]
        validated(dict[str, Source], self._sources, "sources")
        validated(dict[str, Download], self._downloads, "downloads")
        self._given: set[str] = set()
        self.whole_urls: dict[str, str] = {}
        self.notices: list[str] = []

    def add(self, places: list[str]) -> None:
        """New sources join the old ones. An absent one is replaced only if that loses no mail."""
        absent = {
            name: self._hash_when_read(name)
            for name, source in self._sources.items()
            if name not in self._downloads and not self._is_there(self._case / source["path"])
        }
        for name in [name for name, sha256 in absent.items() if not sha256]:
            fate = "it is replaced" if places else "give its place with --source"
            self.notices.append(f"The source {self._sources[name]['path']} is not on this machine: {fate}.")
            del absent[name]
            if places:
                del self._sources[name]
        for place in places:
            if re.match(r"[a-z][a-z0-9+.-]*://", place, re.IGNORECASE):
                self._add_url(place)
            else:
                self._add_path(place, absent)
        for name in absent:
            self.notices.append(
                f"The source {self._sources[name]['path']} is not on this machine, so the mail read earlier "
                f"is used. If it has moved, edit its path in {PARAMS}."
            )
        if not self._sources:
            raise TagError("a new case needs mail: give --source PATH_OR_URL")

    def withhold_queries(self) -> None:
        """Move the part of each URL after the ? out of the settings, which git will store."""
        for name, download in self._settings["downloads"].items():
            if isinstance(download, dict) and "?" in (url := str(download.get("url"))):
                self.whole_urls[name] = url
                download.update(url=url.partition("?")[0], private_query=True)
                if name not in self._given:
                    self.notices.append(
                        f"The end of the URL {download['url']}?... is now kept out of git. If it holds a "
                        "token, have that token withdrawn, since earlier commits may still hold it."
                    )

    def _is_there(self, path: Path) -> bool:
        return path.is_file() or (path.is_dir() and Survey.of(path).present)

    def _hash_when_read(self, name: str) -> str | None:
        with suppress(TagError):
            record = Dataset(self._sources[name]["dataset"]).source(name) / RECORD_FILE
            return read_json(self._case / record)["sha256"]
        return None

    def _add_path(self, place: str, absent: dict[str, str | None]) -> None:
        path = Path(place).expanduser().resolve()
        if not place or not path.exists():
            raise TagError(f"the source {place} does not exist")
        if self._case.is_relative_to(path):
            raise TagError(f"the case would lie inside its source {place}: put it elsewhere")
        if all((self._case / source["path"]).resolve() != path for source in self._sources.values()):
            sha256 = source_hash(path) if absent else None
            if moved := next((name for name in absent if absent[name] == sha256), None):
                self._sources[moved]["path"] = stored_path(self._case, path)
                del absent[moved]
            else:
                entry = {"dataset": DATASET, "path": stored_path(self._case, path)}
                self._sources[self._new_name(path.name)] = entry

    def _add_url(self, place: str) -> None:
        url, _, checksum = place.partition("#")
        if checksum and not checksum.startswith("sha256="):
            raise TagError("after the # of a URL, write its checksum as sha256=HASH")
        try:
            last_part = unquote(urlsplit(url).path).rpartition("/")[2]
        except ValueError as error:
            raise TagError(f"a source is not a valid URL ({error})") from None
        file, sha256 = re.sub(r"[^\w.-]", "_", last_part).strip(".") or "download", checksum[len("sha256=") :]
        name = next((name for name in self._downloads if self._is_same(name, url, sha256)), None)
        self._given.add(name := name or self._new_name(file))
        sha256 = sha256 or self._downloads.get(name, {}).get("sha256")
        self._downloads[name] = {"url": url, "sha256": sha256, "file": file}
        self._sources[name] = {"dataset": DATASET, "path": (DOWNLOADS / name / file).as_posix()}

    def _is_same(self, name: str, url: str, sha256: str) -> bool:
        """Another query is a renewed token if the checksum is the same, or if the old one fetched nothing."""
        old = self._downloads[name]
        if url in (old["url"], with_query(self._case, name, old["url"])):
            return True
        if name in self._given or old["url"].partition("?")[0] != url.partition("?")[0]:
            return False
        if sha256 and old.get("sha256"):
            return sha256.lower() == old["sha256"].lower()
        return not (self._case / DOWNLOADS / name / old["file"]).exists()

    def _new_name(self, file: str) -> str:
        """A name that is safe in a command, and that YAML reads as text."""
        stem = re.sub(r"[^a-z0-9]+", "-", file.lower().partition(".")[0]).strip("-")[:40]
        if not stem[:1].isalpha() or yaml.safe_load(stem) != stem:
            stem = f"source-{stem}".rstrip("-")
        numbered = (f"{stem}-{number}" for number in range(2, len(self._sources) + 3))
        return next(name for name in (stem, *numbered) if name not in self._sources)
