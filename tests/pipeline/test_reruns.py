import json
import re
from collections import Counter

import pytest


def test_a_first_run_shows_its_results_early_and_ends_with_a_summary(first_run):
    output, steps = first_run.output, re.findall(r"Running stage '(\w+)", first_run.output)
    assert steps.index("report") < steps.index("evaluate")
    assert output.index("first look is ready") < output.index("Running stage 'embed")
    assert "not in the graph: p999@firm.example" in output and "1 skipped" in output
    assert "broken." in (first_run.folder / "reports/case/skipped.csv").read_text()
    assert {"p12@firm.example", "p13@firm.example"} <= {row["person"] for row in first_run.people[:16]}
    ending = output.partition("stages/run summary case")[2].partition("Use `dvc push`")[0]
    assert steps[-1] == "summary" and len(list(filter(None, ending.splitlines()))) <= 5  # one is DVC's
    assert "first run is ready. Messages: 600. People ranked: 150." in ending and "index.html" in ending
    assert "first run" in (first_run.folder / "reports/case/index.html").read_text()


def test_each_change_reruns_only_what_depends_on_it(finished):
    case = finished
    assert "Running stage" not in case.run("dvc", "repro")
    case.commit()
    assert "reports/" not in case.run("git", "ls-files") and "data/" not in case.run("git", "ls-files")

    case.init("--set", "calibrate.epsilon_fp=0.2")
    assert case.repro() == ["calibrate", "report", "evaluate"]
    changes = json.loads(case.run("dvc", "metrics", "diff", "--json"))["metrics/case.json"]
    assert changes["epsilon_fp"]["new"] == 0.2 and "pr_auc" not in changes
    assert "in_degree" in case.run("dvc", "plots", "show", "--json")

    with (case.folder / "labels.csv").open("a") as labels:
        labels.write("p12@firm.example,1\n")
    assert case.repro() == ["train", "calibrate", "report", "evaluate"]

    assert "nobody in the mail" in case.run(case.tag, "label", "typo@firm.example", "subject", ok=False)
    assert "conflicting" in case.run(case.tag, "label", "p1@firm.example", "cleared", ok=False)
    case.run(case.tag, "label", "P13@firm.example", "subject", "--reason", "read the dossier")
    assert case.repro() == ["train", "calibrate", "report"]
    roles = {row["person"]: row["role"] for row in case.people if row["role"]}
    assert Counter(roles.values()) == {"guide": 7, "calibration": 7}
    assert roles["p12@firm.example"] == roles["p13@firm.example"] == "guide"  # the ranking led to them

    case.add_mail()
    assert case.repro("embed")[:2] == ["read", "parse"]
    assert "Embedded 1 new texts and reused 600" in case.output

    with (case.folder / "params.yaml").open("a") as params:
        params.write("epsilom: 0.1\n")
    assert "tag: error: unknown parameter epsilom\n" in case.run("dvc", "repro", ok=False)


def test_brokers_need_no_model_and_no_training(finished):
    case = finished
    case.init("--set=detector=brokers", "--set=embed.model=/no/such/model")
    case.repro("report")
    assert "Trained" not in case.output
    assert all(row["score"] == row["broker_score"] for row in case.people)
    case.init("--set=detector=default")
    assert "cannot load the model /no/such/model" in case.run("dvc", "repro", "embed", ok=False)


@pytest.mark.parametrize(
    ("name", "content", "cause"), [("empty.mbox", "", "empty"), ("r.xml", "<reports><report>", "XML")]
)
def test_a_bad_source_is_one_line(case_in, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    case = case_in("case")
    case.init("--source", name)
    (error,) = [line for line in case.run("dvc", "repro", ok=False).splitlines() if "tag: error" in line]
    assert name in error and cause in error


def test_experiments_run_in_a_copy_and_in_the_queue(finished):
    case, before = finished, finished.contents("data/case/*", "metrics/*")
    case.commit()
    output = case.run("dvc", "exp", "run", "--temp", "-n", "copy", "-S", "evaluate.seeds=3", "evaluate")
    assert not re.search("Running stage '(read|embed|pretrain)", output)
    case.run("dvc", "exp", "run", "--queue", "-n", "queued", "-S", "embed.max_tokens=50", "embed")
    assert "Embedded 0 new texts and reused 600" in case.run("dvc", "exp", "run", "--run-all")
    refs = {ref.rpartition("/")[2]: ref for ref in case.run("git", "show-ref").split() if "/exps/" in ref}
    assert json.loads(case.run("git", "show", f"{refs['copy']}:metrics/case.json"))["seeds"] == 3
    assert case.run("git", "ls-tree", "--name-only", refs["queued"]) == case.run(
        "git", "ls-tree", "--name-only", "HEAD"
    )
    assert case.contents("data/case/*", "metrics/*") == before and len(case.contents("mail/*/*")) == 601
