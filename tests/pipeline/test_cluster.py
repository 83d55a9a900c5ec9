"""A real Dask scheduler and two workers, as processes on loopback."""

import json
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import psutil
import pyarrow as pa
import pytest
import yaml
from distributed import Client

from tag_core.base import cluster as engine
from tag_core.base.errors import TagError
from tag_core.base.store import read_table, write_table
from tag_core.base.workers import map_shards
from tag_core.embed import corpus
from tag_core.embed.settings import EmbedSettings
from tag_core.parse.settings import ParseSettings
from tag_core.read import read_source
from tests.imports import ROOT

MANUAL = ROOT / "docs/tasks/cluster.md"
OUTPUTS = [
    "data/case/sources/*/*",
    *(f"data/case/{name}.parquet" for name in ("messages", "documents", "embeddings")),
]


@pytest.fixture
def dask(tmp_path_factory):
    """They run in an empty folder, since they must need none of a case's files."""
    folder, processes = tmp_path_factory.mktemp("dask"), []

    def start(role, *arguments):
        """With the options that the manual gives, on loopback."""
        (line,) = re.findall(
            rf"^dask {role} .*?(--host.*?)(?: --nworkers \d+)?$", MANUAL.read_text(), re.MULTILINE
        )
        options = re.sub(r"10\.0\.0\.\d", "127.0.0.1", line).split()
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *options, *arguments]
        command += ["--scheduler-file=scheduler.json"]
        processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
        return processes[-1]

    try:
        scheduler = start("scheduler", "--port=0")
        workers = [start("worker", "--no-nanny", f"--name=w{n}") for n in range(2)]
        with Client(scheduler_file=folder / "scheduler.json", set_as_default=False, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = json.loads((folder / "scheduler.json").read_text())["address"]
            yield SimpleNamespace(address=address, client=client, scheduler=scheduler, workers=workers)
    finally:
        for process in processes:
            process.kill()
            process.wait()


class LosingAWorker:
    """At the sixth shard a worker freezes, and it is killed once it holds a shard or a result."""

    def __init__(self, cluster, dask):
        self.slots, self._cluster, self._dask = cluster.slots, cluster, dask
        self.started, self.lost = 0, ()

    def start(self, function, shard):
        self.started += 1
        if self.started == 6:
            self._dask.workers[0].send_signal(signal.SIGSTOP)
            threading.Thread(target=self._kill, daemon=True).start()
        return self._cluster.start(function, shard)

    def _kill(self):
        while not self.lost:
            time.sleep(0.2)
            held = self._dask.client.processing(["w0"]), self._dask.client.has_what(["w0"])
            self.lost = [task for by_worker in held for tasks in by_worker.values() for task in tasks]
        self._dask.workers[0].kill()


@pytest.mark.parametrize("step", ["read", "embed"])
def test_a_worker_dies_midway_and_the_output_is_that_of_a_local_run(dask, mail, tmp_path, monkeypatch, step):
    monkeypatch.setattr(read_source, "_SHARD_BYTES", 5000)
    monkeypatch.setattr(corpus, "SHARD_TEXTS", 20)
    write_table(texts := tmp_path / "texts", pa.table({"text": [f"deal{n} term{n % 7}" for n in range(800)]}))

    def output(folder, workers):
        if step == "read":
            read_source.read_source(mail, folder, ParseSettings(), workers)
        else:
            corpus.embed_corpus(
                texts, folder / "copies.parquet", EmbedSettings(model="hashed"), folder, workers
            )
        return (folder / "copies.parquet").read_bytes()

    with engine.connect(dask.address, 30) as cluster:
        unlucky = LosingAWorker(cluster, dask)
        assert output(tmp_path / "spread", unlucky) == output(tmp_path / "local", 1)
    assert unlucky.lost and unlucky.started > 20 and len(dask.client.nthreads()) == 1


def test_the_manuals_commands_listen_only_where_told_and_a_hung_worker_is_dropped(dask, monkeypatch):
    for process in (dask.scheduler, *dask.workers):
        sockets = psutil.Process(process.pid).net_connections()
        assert {found.laddr.ip for found in sockets if found.status == "LISTEN"} == {"127.0.0.1"}
    monkeypatch.setattr(engine, "SILENCE_SECONDS", 4)
    dask.workers[0].send_signal(signal.SIGSTOP)
    with engine.connect(dask.address, 30) as cluster:
        assert list(map_shards(abs, range(-20, 0), cluster)) == list(range(20, 0, -1))
    assert len(dask.client.nthreads()) == 1 and dask.workers[0].poll() is None


def test_where_the_work_ran_is_in_no_cache_key(dask, case_in, mail):
    (mail / "inbox/attached.").write_text(
        "From: p2@firm.example\nTo: p1@firm.example\nContent-Type: multipart/mixed; boundary=b\n\n"
        "--b\n\nSee file\n--b\nContent-Disposition: attachment; filename=a.txt\n\nA side letter\n--b--\n"
    )
    local, spread = case_in("local").start(mail), case_in("spread").start(mail)
    local.repro("embed")
    spread.environment["TAG_SCHEDULER"] = dask.address
    spread.repro("embed")
    assert spread.output.count(f"unencrypted, to the Dask scheduler {dask.address} (worker threads: 2)") == 4
    assert sum(dask.client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 2
    assert spread.contents(*OUTPUTS) == local.contents(*OUTPUTS) and len(local.contents(*OUTPUTS)) == 7
    assert read_table(spread.folder / "data/case/documents.parquet")["text"].to_pylist() == ["A side letter"]
    locks = [yaml.safe_load((case.folder / "dvc.lock").read_text())["stages"] for case in (local, spread)]
    for lock in locks:
        lock["embed@case"]["outs"] = [
            out for out in lock["embed@case"]["outs"] if "seconds" not in out["path"]
        ]
        del lock["scan@my-mail"]["outs"][1:]  # links that hold the case's own place
    assert locks[0] == locks[1]
    local.init("--set", f"scheduler={dask.address}")
    assert local.repro("embed") == []
    (mail / "inbox/new.").write_text("From: p2@firm.example\nTo: p1@firm.example\n\nOne more.\n")
    local.repro("read")
    assert "to the Dask scheduler" in local.output


def test_a_cloned_case_sends_no_mail_until_its_user_agrees(case_in, mail):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"tcp://127.0.0.1:{listener.getsockname()[1]}"
        theirs, ours = case_in("theirs").start(mail, f"--set=scheduler={address}"), case_in("ours")
        theirs.run("git", "clone", "-q", theirs.folder, ours.folder)
        assert "gets no mail until" in ours.init()
        assert "you have not approved" in ours.run("dvc", "repro", "read", ok=False)
        ours.environment["TAG_SCHEDULER"] = "local"
        assert ours.repro("read") == ["read"]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_each_fault_of_a_cluster_is_named(dask, monkeypatch):
    def fails(cause):
        with pytest.raises(TagError, match=cause):
            list(map_shards(int, ["x"], cluster))

    with engine.connect(dask.address, 6) as cluster:
        fails("failed with ValueError")
        monkeypatch.setattr(engine, "BUILD", "other code")
        fails("and the case other code: install the same")
        for worker in dask.workers:
            worker.kill()
        fails("has had no workers for 6 s")
        dask.client.close()
        dask.scheduler.kill()
        fails("was lost")
    with pytest.raises(TagError, match="cannot reach the scheduler"), engine.connect(dask.address, 1):
        pass
