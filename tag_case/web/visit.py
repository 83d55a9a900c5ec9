"""One request: the run and the matter that it is about, the addresses that it links to, and its page."""

from datetime import date
from functools import cached_property
from pathlib import Path
from typing import cast
from urllib.parse import quote, urlencode

from flask import g, redirect, request
from werkzeug import Response
from werkzeug.local import LocalProxy

from tag_case.web.desk import Desk
from tag_core.base.errors import TagError
from tag_core.report.context import shared_values
from tag_core.report.links import Links
from tag_core.report.person import Person
from tag_core.report.rendering import environment
from tag_core.review.matters import day_of
from tag_core.review.review import Review
from tag_core.search.documents import Document
from tag_core.search.messages import Message
from tag_core.search.query import term
from tag_core.search.search import Search

TEMPLATES = environment(Path(__file__).with_name("templates"))
_ENOUGH_MARKS, _LOW_YIELD = 30, 0.1


class Visit(Links):
    def __init__(self, desk: Desk) -> None:
        self.desk, self.run, self.root = desk, desk.run, request.script_root
        self.matter = request.values.get("matter", "")

    @cached_property
    def review(self) -> Review:
        if not self.matter:
            raise TagError("this page is about a matter: choose one, or start one")
        return self.run.review(self.matter)

    @property
    def matter_dates(self) -> str:
        """What keeps a query within the matter's dates. Undated mail might belong, so it stays."""
        since, until = self.review.matter.since, self.review.matter.until
        return f" (date:{since or ''}..{until or ''} OR date:none)" if since or until else ""

    @property
    def running_dry(self) -> bool:
        """Whether the latest marks found so little that it is time for a sample."""
        recent = self.review.progress().recent
        return len(recent) >= _ENOUGH_MARKS and sum(recent) <= _LOW_YIELD * len(recent)

    @cached_property
    def _marked(self) -> dict[str, set[str]]:
        return self.run.matters.marked(self.matter or None)

    def search(self, query: str) -> Search:
        return Search(self.run.mail.index, query, lambda: self._marked)

    def url(self, page: str, **values: object) -> str:
        """It stays within the matter, unless `matter` is given. Empty values are left out."""
        given = {name: value for name, value in ({"matter": self.matter} | values).items() if value}
        return f"{self.root}/{page}{'?' * bool(given)}{urlencode(given, safe=':@', quote_via=quote)}"

    def here(self, **changes: object) -> str:
        return self.url(request.path[1:], **request.args.to_dict() | changes)

    def person(self, who: Person) -> str:
        return self.address(who.person)

    def address(self, address: str) -> str:
        return self.url("person", who=address)

    def mail(self, query: str) -> str:
        return self.url("search", q=query)

    def message(self, message: Message) -> str:
        return self.url("search", q=term("thread", message.message), open=message.message)

    def file(self, message: Message, document: Document) -> str:
        return self.url("file", message=message.message, sha256=document.sha256)

    def page(self, template: str, **values: object) -> str:
        run, news = self.run, self.desk.news
        shared = shared_values(run.case, run.mail, self, run.command)
        shared |= {"visit": self, "asked": request.args, "path": request.path[1:], "root": self.root}
        shared |= {"matters": run.matters.names(), "news": [news.popleft() for _ in range(len(news))]}
        return TEMPLATES.get_template(template).render(shared | values)

    def done(self, words: str, then: str = "") -> Response:
        """After a change, go to `then` or else where the form says, and tell what was done."""
        self.desk.news.append(words)
        address = then or request.form.get("then", "")
        return redirect(address if address.startswith(f"{self.root}/") else self.url(""), 303)


visit = cast(Visit, LocalProxy(lambda: g.visit))


def whole_number(name: str, default: int = 0, most: int = 10**9) -> int:
    """From the request. One that is missing or no number gives the default."""
    return min(max(request.values.get(name, default, type=int), 0), most)


def day_asked(name: str) -> date | None:
    return day_of(name, request.values.get(name, ""))
