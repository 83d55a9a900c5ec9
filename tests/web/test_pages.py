import csv
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from stages import train
from tag_case.commands import explain
from tag_case.results.live_ranking import LiveRanking

PAGES = ["search", "search?q=kestrel+OR+needle", "search?q=needle", "people", "people?show=all", "coverage"]
PAGES += [
    "network",
    "guarantee",
    "chronology",
    "skipped",
    "matter",
    "person?who=eve@x.com",
    "person?who=pat@y.org",
]
PAGES += ["person?who=ann@x.com&around=2024-02-01&days=120", "person?who=cy@x.com", "person?who=boss@x.com"]
IN_A_MATTER = [
    "queue",
    "sample",
    "recall",
    "chronology",
    "people",
    "matter",
    "search",
    "person?who=ann@x.com",
]


def pages_of(site):
    yield from map(site.get, PAGES)
    for name in site.desk.run.matters.names():
        yield from (site.get(f"{page}{'&' if '?' in page else '?'}matter={name}") for page in IN_A_MATTER)


def names(page):
    return [link.text_content() for link in page.xpath("//td[@class='name']/a")]


def words(element):
    return " ".join(element.text_content().split())


def test_every_count_equals_the_list_that_it_opens(worked):
    worked.post("sample", matter="deal", size="5")
    counts = {}
    for page in pages_of(worked):
        for link in page.xpath("//a[contains(@class, 'count')] | //figure//a | //td[@class='strip']//a"):
            shown = next(link.iter("b", "title"), link).text_content()
            counts[link.get("href"), int(re.search(r"\d+", shown)[0])] = None
    assert len(counts) > 150
    for address, count in counts:
        opened = worked.get(address)
        assert int(opened.get_element_by_id("total").text) == count, address
        rows = opened.xpath("//section[@id='list']//li | //tr[@data-row]")
        assert len(rows) == min(count, 40), address


def test_mail_stays_text_on_every_page(worked, made):
    seen = ""
    for page in pages_of(worked):
        assert not page.xpath("//img | //iframe | //script[not(@src)] | //*[@onerror]")
        assert all(link.startswith(("/secret/", "#", "data:,")) for _, _, link, _ in page.iterlinks())
        seen += page.text_content()
    assert "\x1b" not in seen and "\u202e" not in seen
    shown = worked.get("search", q="needle").get_element_by_id("message").text_content()
    assert shown.count(made.SCRIPT) >= 4  # the subject, the text, the quoted text and a header


def test_a_message_shows_its_hits_parts_and_thread(site):
    message = site.get("search", q="kestrel filename:terms").get_element_by_id("message")
    assert [words(part) for part in message.xpath(".//pre[mark]")] == [
        "Keep the kestrel hedge off the books until the auditors have left",
        "The kestrel vehicle absorbs the losses",
    ]
    for expected in (
        "terms.txt",
        "ann/inbox/0.eml",
        "Message-ID: <deal@x.com>",
        "In this thread: 2 messages",
    ):
        assert expected in words(message)
    (quoted,) = site.get("search", q="quoted:auditors").xpath("//details[@open]/pre")
    assert "Agreed" not in words(quoted)


@pytest.mark.parametrize("query", ["Note", "Note -is:marked"])
def test_marking_through_a_search_skips_no_message_at_the_end_of_a_page(worked, query):
    page, seen = worked.get("search", matter="deal", q=query, at=38), []
    total = int(page.get_element_by_id("total").text)
    for _ in range(total - 38):
        form = dict(page.get_element_by_id("marks").fields)
        seen.append(form["message"])
        page = worked.post("mark", **form, grade="irrelevant")
    assert len(set(seen)) == total - 38 > 2


def test_a_dossier_names_the_go_between(site):
    told = words(site.get("person", who="cy@x.com"))
    assert "runs through Ann Archer, who shares 1 message with them and 3 messages with Bea Boss" in told
    assert (
        "They share no mail to at most 10 people with a known subject. Their tie runs through Ann Archer"
        in told
    )
    assert "circle" not in told


def test_a_dossier_shows_private_mail_and_what_changed(site):
    page = site.get("person", who="Archer, Ann", around="2024-02-01", days=120)
    assert "wrote 2 messages that left the organisation, and 1 to private addresses" in words(page)
    before, after = (words(half) for half in page.xpath("//section[@id='change']/div/div"))
    assert (
        "Wrote before 7:00 or from 19:002" in before
        and "annie@gmail.com (1)" in before.split("Only before:")[1]
    )
    assert "Wrote before 7:00 or from 19:000" in after and "Cy Quiet (1)" in after.split("New:")[1]


def test_people_are_found_by_the_start_of_a_name_in_any_order(site):
    assert names(site.get("people", q="Archer, An")) == ["Ann Archer"]
    assert names(site.get("people", q="rcher")) == []
    assert names(site.get("people", q="pat")) == ["pat@y.org"]  # who is out of scope
    assert names(site.get("people", sort="Person"))[1:3] == ["Ann Archer", "Bob Baker"]


def test_a_label_ranks_again_at_once(site):
    def score_of_bob():
        return float(site.get("people", q="bob").xpath("//tr[@data-row]/td")[-1].text)

    before = score_of_bob()
    form = {
        "who": "clerk3@x.com",
        "decision": "subject",
        "reason": "Paid",
        "then": "/secret/person?who=clerk3",
    }
    page = site.post("label", **form)
    assert "known subject" in words(page.find(".//h1")) and "Paid" in words(page)
    assert "clerk3@x.com" not in names(site.get("people")) and score_of_bob() > before
    site.post("label", who="pat@y.org", decision="subject")
    assert "pat@y.org" in names(site.get("people", show="subject"))


def test_coverage_shows_a_mailboxs_gap(site):
    (row,) = site.get("coverage").xpath("//div[@id='months']//tr[td[1]/bdi[starts-with(., 'ann')]]")
    assert [gap.text_content() for gap in row.find_class("gap")] == [
        f"No mail in 2024-0{n}" for n in (2, 3, 4)
    ]


@pytest.mark.parametrize(
    ("address", "fault"),
    [
        ("search?q=(kestrel", "bracket is never closed"),
        ("search?open=nothing", "No message matches"),
        ("queue?matter=../x", "There is no matter"),
        ("queue", "choose one"),
        ("person?who=nobody@x.com", "nobody's name"),
        ("person?who=ann@x.com&around=soon", "soon"),
        ("person?who=ann@x.com&around=9999-12-30", "not one certain day"),
    ],
)
def test_a_bad_address_is_told_in_a_sentence(site, address, fault):
    assert fault in words(site.get(address, 400).xpath("//*[@role='alert']")[0])


def test_a_refused_matter_keeps_what_was_typed(site):
    page = site.post("matter", 400, name="deal", about="A long description", query="(kestrel")
    assert page.forms[0].fields["about"] == "A long description"


def test_it_works_from_the_index_alone_and_follows_the_pipeline(open_case, made):
    site = open_case("indexed")
    assert all("provisional" in words(page) and not page.find_class("review") for page in pages_of(site))
    made.finish()
    site.desk.refresh()
    assert "provisional" not in words(page := site.get("people")) and page.find_class("review")

    site.post("matter", name="deal", query="kestrel")
    shutil.rmtree("data")  # as DVC does before it runs the stages again
    site.desk.refresh()
    assert all("provisional" not in words(page) for page in pages_of(site))
    form = dict(site.get("queue", matter="deal").get_element_by_id("marks").fields)
    assert "1 found in 1 read" in words(site.post("mark", **form, grade="hot"))

    made.write_mail(Path(), "bob", made.BOB, made.ANN, "Late news", "Osprey", 200)
    made.index_mail()
    site.desk.refresh()
    assert site.get("search", q="osprey").get_element_by_id("total").text == "1"
    assert "1 found in 1 read" in words(site.get("queue", matter="deal"))


def test_before_there_is_an_index_it_says_what_to_run(site):
    shutil.rmtree("data")
    assert "dvc repro index@case" in words(site.get("", 503))


def test_a_search_downloads_as_a_table(site):
    rows = list(
        csv.DictReader(site.client.get("/secret/messages.csv?q=Note").data.decode("utf-8-sig").splitlines())
    )
    assert {row["subject"] for row in rows} == {f"Note {number}" for number in range(50)}


def test_the_stored_ranking_and_the_live_one_agree(site, capsys, monkeypatch):
    run = site.desk.run
    live = run.ranking.now()
    train.main("case")
    monkeypatch.delattr("tag_case.results.live_ranking.assess_now")
    stored = LiveRanking(run.dataset, run.mail).now()
    assert (
        stored.ranked.to_pydict() == live.ranked.to_pydict()
        and stored.basis.guarantee == live.basis.guarantee
    )
    explain.run(SimpleNamespace(dataset="case", person=["cy", "quiet"], full=False))
    assert "None: their tie runs through Ann Archer." in capsys.readouterr().out
