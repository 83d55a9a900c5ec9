"""Where a page's names, counts and messages lead. The report and the workspace each have their own kind."""

from tag_core.report.person import Person
from tag_core.search.documents import Document
from tag_core.search.messages import Message


class Links:
    """Each method gives an address, or None where there is nothing to open and so no link."""

    def person(self, who: Person) -> str | None:
        return None

    def address(self, address: str) -> str | None:
        return None

    def mail(self, query: str) -> str | None:
        return None

    def message(self, message: Message) -> str | None:
        return None

    def file(self, message: Message, document: Document) -> str | None:
        return None
