import shutil
import stat
from pathlib import Path

import pytest
from dvc.repo import Repo

from stages import llm
from tag_case.runtime.approved_llm import approved_llm
from tag_core.base.errors import TagError
from tests.llm.mock import serving


def test_a_case_and_the_names_of_its_mail_files_are_closed_to_other_users(first_run):
    assert stat.S_IMODE(first_run.folder.stat().st_mode) == 0o700
    with Repo(str(first_run.folder)) as repo:
        database = Path(repo.site_cache_dir)
    assert database.is_relative_to(first_run.folder)
    assert any(b"inbox/599." in file.read_bytes() for file in database.rglob("cache.db*"))


def test_after_a_move_dvc_notes_no_mail_file_in_the_old_place(case_in, mail):
    case = case_in("old").start(mail)
    case.repro("scan")
    old, case.folder = case.folder, case.folder.rename(case.folder.with_name("new"))
    case.repro("scan")
    assert not any(b"inbox/599." in file.read_bytes() for file in old.rglob("cache.db*"))
    with Repo(str(case.folder)) as repo:
        assert Path(repo.site_cache_dir).is_relative_to(case.folder)


def test_the_language_model_gets_mail_and_a_key_only_with_approval(finished, monkeypatch, tmp_path):
    def refused():
        with pytest.raises(TagError, match="you have not approved") as fault:
            llm.main("case")
        return str(fault.value)

    monkeypatch.chdir(finished.folder)
    monkeypatch.setenv("CLOUD_SECRET", "hunter2")
    with serving() as mock:
        finished.init("--set=detector=llm", "--set=llm.model=m", "--set=llm.endpoint=http://127.0.0.1:9/v1")
        finished.edit("params.yaml", "http://127.0.0.1:9/v1", mock.url)
        assert f"tag init . --set llm.endpoint={mock.url}`" in refused()
        assert "gets no mail until" in finished.init()
        finished.edit("params.yaml", "TAG_LLM_KEY", "CLOUD_SECRET")
        finished.init(f"--set=llm.endpoint={mock.url}")
        assert "--set llm.key_variable=CLOUD_SECRET" in refused()
        assert not mock.seen

        finished.init("--set=llm.key_variable=CLOUD_SECRET")
        llm.main("case")
        assert mock.seen[0].headers["Authorization"] == "Bearer hunter2"
    monkeypatch.chdir(shutil.copytree(finished.folder, tmp_path / "copy", symlinks=True))
    with pytest.raises(TagError, match="you have not approved"):
        approved_llm()
