from pathlib import Path

import pytest

from tag_case.results.deciding import decision_history
from tag_core.base.errors import TagError


def drawn(case, *options):
    return [int(row["name"][-3:]) for row in case.table("draw", *options)]


def test_tag_people_shows_at_once_what_the_stages_will_store(case):
    case.repro()
    case.tag("label", "pat n050", "subject")
    at_once = case.table("people")
    stored = case.repro()["verdict"].to_pylist()
    assert [row["verdict"] for row in sorted(at_once, key=lambda row: row["person"])] == stored
    assert stored[50] == "subject" and "flag" in stored
    assert case.table("people") == at_once
    assert case.table("people", "--limit", "3") == at_once[:3]
    assert "known subject" in case.tag("people") and "first 20 of 200" in case.output


def test_before_the_evidence_is_ready_only_the_labelled_have_a_verdict(case):
    case.dataset.data("embeddings.parquet").unlink()
    assert {row["verdict"] for row in case.table("people")} == {"", "subject"}
    assert "provisional" in case.notes


def test_evidence_made_with_other_settings_is_not_ready(case):
    made = "{outs: [{path: data/case/llm.parquet, md5: a, size: %d}], deps: [], params: {params.yaml: %s}}"
    size = case.dataset.data("llm.parquet").stat().st_size
    for seed in (0, 1):
        Path("dvc.lock").write_text("stages: {llm: %s}" % (made % (size, {"train.seed": seed})))
        assert ("provisional" in case.tag("people")) == bool(seed)


def test_anyone_in_the_mail_can_be_labelled(case):
    assert "outside the scope" in case.tag("label", "Olga Out", "subject", "--reason", "A letter")
    (decision,) = decision_history(case.dataset, ["olga@out.example"])
    assert (decision.subject, decision.reason) == (True, "A letter") and decision.by


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nobody@firm.example", "subject"], "nobody in the mail"),
        (["pat", "subject"], "fits several people"),
        (["p001@firm.example", "cleared"], "conflicting.*labels.csv line 3"),
        (["p001@firm.example", "withdrawn"], "delete that row"),
        (["p050@firm.example", "withdrawn"], "no decision"),
    ],
)
def test_a_refused_decision_records_nothing(case, arguments, cause):
    with pytest.raises(TagError, match=cause):
        case.tag("label", *arguments)
    assert Path("decisions.csv").read_text().count("\n") == 1 and not Path("roles.csv").exists()


def test_the_false_alarm_bound_comes_only_once_the_whole_draw_is_decided(case):
    assert "59 people" in case.tag("draw", "--plan") and not Path("roles.csv").exists()
    found, *others = drawn(case)
    assert len(others) == 58 and not {found, *others} & set(range(12))
    for number in others:
        case.type(number, 0)
    assert "One more person" in case.label(found, "subject")
    assert not case.having(role="calibration", label="cleared") and "not subjects" not in case.notes
    (last,) = drawn(case)
    assert "complete" in case.label(last, "cleared")
    assert case.having(role="calibration", label="cleared") == {*others, last}
    assert "at most 5% of the people who are not subjects are flagged" in case.notes
    assert found not in case.having(role="guide")

    case.mail(range(400))
    assert min(drawn(case)) >= 200
    assert not case.having(role="calibration", label="cleared")


def test_there_is_no_second_draw(case):
    first, roles = drawn(case), Path("roles.csv").read_text()
    case.set(seed=5)
    assert drawn(case) == first
    with pytest.raises(TagError, match="drawn already"):
        drawn(case, "--size", "100")
    Path("roles.csv").write_text(roles.replace(f"p{first[0]:03}@", "gone@"))
    assert drawn(case) == first
    Path("roles.csv").write_text("".join(line for line in roles.splitlines(True) if "drawn" not in line))
    with pytest.raises(TagError, match="an earlier draw"):
        drawn(case)


@pytest.mark.parametrize(("size", "cause"), [("58", "too small"), ("189", "only 188 have no label")])
def test_a_draw_that_cannot_give_the_bound_is_refused(case, size, cause):
    with pytest.raises(TagError, match=cause):
        drawn(case, "--size", size)
    assert not Path("roles.csv").exists()
