import shlex

import lxml.html
import pytest

from stages import marks, report
from tag_case.results.matters import matters_of, open_collection
from tag_case.runtime.workspace import Dataset
from tag_core.report.rendering import Commands
from tag_core.review.matters import Matter
from tag_core.review.review import start_matter
from tests.browser import chromium, watched_page


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, case):
    """The report, opened from disk at half a laptop's width."""
    address = case.report("index.html").as_uri()
    with watched_page(browser, address, viewport={"width": 683, "height": 600}) as page:
        page.goto(address)
        yield page


def parsed(case):
    return lxml.html.parse(case.report("index.html")).getroot()


def listed(page):
    return page.locator("#people-table tbody tr td:first-child").all_inner_texts()


def test_sort_and_filter(page):
    assert listed(page) == [str(lead) for lead in range(1, 17)]
    assert page.locator("#people-table >> text=Ann Archer").bounding_box()["height"] < 25  # on one line
    page.get_by_role("button", name="Messages").click()
    assert listed(page)[:2] == ["3", "1"]
    page.get_by_role("button", name="Messages").click()
    assert listed(page)[-2:] == ["1", "3"]
    for typed, leads in [
        ("Archer, An", ["1"]),
        ("rcher", []),
        ("review", []),
        ("boss", [""]),
        ("ARCH", ["1", "3"]),
    ]:
        page.fill("#filter", typed)
        assert listed(page) == leads
    page.select_option("#group", "flag")
    assert (listed(page), page.inner_text("#found")) == (["1"], "1")


def test_back_and_reload_keep_place_focus_order_and_filter(page):
    page.click("nav >> text=Brokers")
    page.fill("#filter", "staff")
    page.get_by_role("button", name="Lead").click()
    link = page.locator("#people-table a").nth(9)
    link.focus()
    top, order = page.evaluate("scrollY"), listed(page)
    page.keyboard.press("Enter")
    page.wait_for_selector(".dossier:visible")
    for come_back in (page.go_back, page.reload):
        come_back()
        page.wait_for_selector("#people-table a:focus")
        assert link.evaluate("link => link === document.activeElement")
        assert (page.evaluate("scrollY"), listed(page), page.input_value("#filter")) == (top, order, "staff")
    assert top > 0 and order[0] == "16"


def test_the_picture_leads_to_a_dossier_which_prints_alone_and_whole(page):
    page.hover('.disk [href="#lead-2"] circle')
    assert page.locator(".tie.near").count() == 2
    page.click('.disk [href="#lead-2"] circle')
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    printed = page.inner_text("body")
    for words in ("Lead 2: ", "never a finding", "synthetic", "kestrel-case", "SHA-256 ab", "Printed on 2"):
        assert words in printed
    assert "-2+3" in printed and "a/second/copy" in printed  # the quoted text, and each source path
    assert "Lead 1" not in printed and "What was read" not in printed


def test_markup_in_mail_stays_text(page, made):
    assert made.SCRIPT in page.inner_text("#people-table")
    page.click('#people-table [href="#lead-2"]')
    page.click("#lead-2 .quoted summary")
    shown = page.inner_text("#lead-2")
    assert shown.count(made.SCRIPT) == 6  # name, subject, attachment, source path, text and quoted text
    assert "\u202e" not in shown
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert page.evaluate("window.hacked") is None


def test_each_count_of_mail_with_a_subject_opens_its_messages(case):
    page = parsed(case)
    assert all(
        page.get_element_by_id(link[1:]) is not None for link in page.xpath("//@href[starts-with(., '#')]")
    )
    cells = [cell for cell in page.xpath("//table[@class='links']//td[@class='number']") if cell.text != "0"]
    assert len(cells) == 3
    for cell in cells:
        listing = page.get_element_by_id(cell.find("a").get("href")[1:])
        assert len(listing.xpath(".//li/a")) == int(cell.text_content())


def test_labels_roles_assistants_and_missing_mail_are_marked(case):
    page = parsed(case)

    def told(person):
        (row,) = page.xpath(f"//table[@id='people-table']//tr[td[2][contains(., '{person}')]]")
        dossier = page.get_element_by_id(row.find(".//a").get("href")[1:])
        return " ".join(row[2].text_content().split()), dossier.text_content()

    standing, dossier = told("boss@x.com")
    assert "known subject guide" in standing and "own mail missing" in standing
    assert "wrote themselves is missing" in dossier and "also written by staff0@x.com" in dossier
    standing, dossier = told("staff0@x.com")
    assert "assistant" in standing and "an assistant who writes for boss@x.com" in dossier


def test_the_flagged_the_subjects_and_the_brokers_have_dossiers_and_everyone_is_listed(made, tmp_path):
    people = [f"p{number:02}" for number in range(30)]
    scores = dict.fromkeys(people[:5], 1.0) | {"p20": 0.9}  # the fixture makes a broker of 0.9
    messages = [made.message(person, ["hub"]) for person in people]
    page = parsed(made.make_case(tmp_path, messages, scores, ["p29"], settings={"leads": 2, "pictured": 1}))
    assert len(page.xpath("//table[@id='people-table']/tbody/tr")) == 31
    assert {*people[:5], "p20", "p29"} <= set(page.xpath("//article/h1/bdi/text()"))


def test_a_matter_is_in_the_report_without_its_privileged_mail(made, tmp_path):
    secret = made.message("ann", ["counsel"], "Advice", "kestrel confession " + made.prose(1))
    case = made.make_case(
        tmp_path, [made.message("ann", ["bob"], "Terms", "kestrel " + made.prose(2)), secret]
    )
    assert "confession" in case.report("exhibits.csv").read_text()
    with case:
        dataset = Dataset("case")
        review = start_matter(matters_of(dataset), open_collection(dataset), Matter("deal", query="kestrel"))
        review.mark([0, 1], "hot", note="The first mention")
        review.mark([1], privileged=True)
        marks.main("case")
        report.main("case")
    told = parsed(case).get_element_by_id("matter-1").text_content()
    assert "Terms" in told and "The first mention" in told and "2 relevant messages found" in told
    assert not [path for path in case.report("").iterdir() if b"confession" in path.read_bytes()]


def test_the_policy_stops_any_other_script(browser, case, tmp_path):
    text = case.report("index.html").read_text(encoding="utf-8")
    altered = tmp_path / "index.html"
    altered.write_text(text.replace("<body>", "<body><script>window.hacked=1</script>"), encoding="utf-8")
    page = browser.new_page()
    page.goto(altered.as_uri())
    assert page.locator("script").count() == 2
    assert page.evaluate("window.hacked") is None


@pytest.mark.parametrize(
    ("mail", "subjects", "words"),
    [
        ([("1", ["2"]), ("2", ["3"])], [], "<h1>Where to start reading"),
        ([("a", [])], [], "Lead 1: "),
        ([("a", ["b"])], ["a", "b"], "no lead is left"),
        ([(None, ["ann lee", "bo wu"]), (None, ["bo wu", "cy oh"])], ["cy oh"], "named in 2 reports"),
    ],
)
def test_bare_and_tiny_cases(made, tag, tmp_path, mail, subjects, words):
    messages = [made.message(sender, to, None, None, None) for sender, to in mail]
    case = made.make_case(tmp_path, messages, subjects=subjects)
    page = case.report("index.html").read_text(encoding="utf-8")
    assert words in page
    assert '"nan' not in page
    assert "Why they rank here" in tag("explain", mail[0][0] or "bo wu", inside=case)


def test_a_name_stays_one_argument_of_a_command():
    name = "-$(rm x)'; `y`"
    assert shlex.split(Commands()("label", name, "subject")) == ["tag", "label", "--", name, "subject"]
    assert shlex.split(Commands("d")("search", person=name))[2:] == ["--dataset", "d", f"--person={name}"]
