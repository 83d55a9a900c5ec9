"""Mail parsing beside the standard library's `email`, on one core, with a check of the recipients.

Run `python -m benchmarks.parse SOURCE [--every N]`. TAG's time also covers turning HTML into text, hashing
and building Arrow tables, which the other side does not do. Finding the senders' own words is timed apart.
"""

import argparse
import email
import email.policy
import email.utils
import time
from collections.abc import Callable, Iterable
from email.message import EmailMessage
from email.utils import getaddresses
from itertools import islice
from pathlib import Path

from tag_case.runtime.running import one_line_errors
from tag_core.parse.own_words.splitting import split_bodies
from tag_core.parse.settings import ParseSettings
from tag_core.read.copies import to_copies
from tag_core.read.formats.mime.mail import parse_mail
from tag_core.read.reader import Copy, RawMail
from tag_core.read.walk import walk

FIELDS = ("to", "cc", "bcc")


def standard_recipients(mail: RawMail) -> set[str]:
    message = email.message_from_bytes(mail.data, policy=email.policy.compat32)
    lists = [str(value) for name in FIELDS for value in message.get_all(name, [])]
    return {address.lower() for _, address in getaddresses(lists) if "@" in address[1:]}


def lost_recipients(mail: RawMail) -> set[str]:
    """Those whom `email` finds and TAG does not, apart from quotes and dots left around an address."""

    def bare(address: str) -> str:
        return "".join(letter for letter in address if letter not in "\"'\\[] \t\r\n").strip(".")

    message = parse_mail(mail)
    found = message.to + message.cc + message.bcc if isinstance(message, Copy) else ()
    return set(map(bare, standard_recipients(mail))) - set(map(bare, found))


def _modern(mails: list[RawMail]) -> None:
    for mail in mails:
        message = email.message_from_bytes(mail.data, EmailMessage, policy=email.policy.default)
        try:
            [message[name] for name in ("from", "date", "subject", *FIELDS)]
            if body := message.get_body(("plain", "html")):
                body.get_content()
        except Exception:  # it gives up on some real mail
            continue


def with_compat32(mails: Iterable[RawMail]) -> None:
    for mail in mails:
        message = email.message_from_bytes(mail.data, policy=email.policy.compat32)
        getaddresses([str(value) for name in ("from", *FIELDS) for value in message.get_all(name, [])])
        email.utils.parsedate_tz(str(message["date"]))
        [part.get_payload(decode=True) for part in message.walk() if part.get_content_maintype() == "text"]


def _seconds(work: Callable[[list[RawMail]], object], mails: list[RawMail]) -> float:
    work(mails[:20])
    start = time.process_time()
    work(mails)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take one mail in this many")
    arguments = parser.parse_args()
    every = (item for item in walk(arguments.source, ParseSettings()) if isinstance(item, RawMail))
    mails = list(islice(every, 0, None, arguments.every))
    ours = _seconds(lambda mails: to_copies(list(mails)), mails)
    print(f"{len(mails):,} mails; TAG: {len(mails) / ours:,.0f} a second")
    bodies = to_copies(list(mails)).copies.select(["subject", "text", "quoted"])
    splitting = _seconds(lambda mails: split_bodies(bodies[: len(mails)]), mails)
    print(f"Own words: {len(mails) / splitting:,.0f} a second")
    for name, work in (("email, policy.default", _modern), ("email, compat32", with_compat32)):
        theirs = _seconds(work, mails)
        print(f"{name}: {len(mails) / theirs:,.0f} a second; TAG is {theirs / ours:.1f} times as fast")
    lost = {mail.path: missing for mail in mails if (missing := lost_recipients(mail))}
    print(f"{len(lost):,} mails have a recipient that only `email` finds")
    for path, missing in islice(lost.items(), 20):
        print(f"  {path!a}: {sorted(missing)[:3]!a}")


if __name__ == "__main__":
    with one_line_errors():
        main()
