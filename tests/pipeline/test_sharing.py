import json

import pyarrow.parquet as pq


def test_a_colleague_embeds_nothing_and_the_remote_gets_no_text(case_in, mail, tmp_path, tiny_bert):
    model, remote = tiny_bert(tmp_path / "tiny"), tmp_path / "remote"
    ours = case_in("ours").start(mail)
    ours.run("dvc", "remote", "add", "-d", "team", remote)
    ours.repro()
    ours.commit()
    ours.run("dvc", "push", "--run-cache")
    ours.init("--set", f"embed.model={model}")
    assert ours.repro() == ["encoder", "embed", "pretrain", "train", "calibrate", "report", "evaluate"]
    changes = json.loads(ours.run("dvc", "metrics", "diff", "--json"))
    assert changes["metrics/case.json"]["encoder"] == {"old": "hashed", "new": "tiny"}
    assert "embed_seconds" in changes["metrics/case.encoder.json"]
    ours.run("dvc", "push", "--run-cache")

    stored = [file for file in remote.rglob("*") if file.is_file()]
    tables = [pq.read_table(file) for file in stored if "runs" not in file.parts]
    assert (
        sorted(table.column_names for table in tables) == [["key", "vector", "cut"]] * 2 + [["seconds"]] * 2
    )
    assert not [file for file in stored for word in (b"zanzibar", b"@firm") if word in file.read_bytes()]

    theirs = case_in("theirs")
    ours.run("git", "clone", "-q", ours.folder, theirs.folder)
    theirs.init()
    assert "embed" not in theirs.repro("--pull", "embed")
    theirs.init("--set", f"embed.model={model}")
    assert "embed" not in theirs.repro("--pull", "embed")
    assert len({(case.folder / "data/case/embeddings.parquet").read_bytes() for case in (ours, theirs)}) == 1

    (mail / "inbox/new.").write_text("From: p2@firm.example\nTo: p1@firm.example\n\nOne more.\n")
    theirs.repro("embed")
    assert "Embedded 1 new texts and reused 600" in theirs.output

    tiny_bert(model, seed=1)  # new weights under the old name
    theirs.repro("embed")
    assert "Embedded 601 new texts" in theirs.output
    assert (model / "model.safetensors").is_file()


def test_text_is_pushed_only_after_opting_in(case_in, mail, tmp_path):
    case = case_in("case").start(mail, "--set=share_text=true")
    case.run("dvc", "remote", "add", "-d", "team", tmp_path / "remote")
    case.repro("parse")
    case.run("dvc", "push", "parse")
    tables = [
        file
        for file in (tmp_path / "remote").rglob("*")
        if file.is_file() and file.read_bytes()[:4] == b"PAR1"
    ]
    assert any("text" in pq.read_schema(file).names for file in tables)
