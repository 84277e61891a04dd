"""Inputs and output in a bucket: SeaweedFS for s3://, and an emulator for gs://."""

import subprocess
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

from pipelines import launch, runners
from pipelines.config import Config
from pipelines.graph import build_run
from pipelines.store import buckets, files
from pipelines.store.publishing import LostRace
from tests.clusters.conftest import NIGHTS, Crawl
from tests.clusters.servers import HOST

RACERS = 8


@pytest.fixture(params=["s3", "gs"])
def root(request):
    request.getfixturevalue(request.param)
    FileSystems.set_options(PipelineOptions(["--no_auth"]))
    return f"{request.param}://soie/{uuid.uuid4().hex[:8]}"


def test_two_nights_and_forgetting_equal_those_on_a_disk(root, project, warc):
    crawl = Crawl.at(root, project, warc)
    for night in (1, 2):
        crawl.remote.run("--no_auth", "--keep-snapshots=1", input=crawl.night(night))
        crawl.check(night)
    assert crawl.remote.forget("--host", "site4.example") == crawl.local.forget("--host", "site4.example") == 0
    assert crawl.remote.graph() == crawl.local.graph()
    assert len(files.names(f"{crawl.remote.output}/snapshots")) == 1
    assert not files.names(f"{crawl.remote.output}/staging")


def test_one_of_many_writers_creates_an_object(root):
    for turn in range(3):
        path = f"{root}/{turn}.json"
        with ThreadPoolExecutor(RACERS) as pool:
            won = list(pool.map(buckets.create, [path] * RACERS, [b"%d" % n for n in range(RACERS)]))
        assert won.count(True) == 1
        assert int(files.read(path)) == won.index(True)


def test_of_two_racing_runs_one_publishes(crawl, monkeypatch):
    """Each waits for the other just before its commit, so that the conditional write alone decides."""
    together, create = threading.Barrier(2, timeout=300), buckets.create
    jobs = [launch.plan(Config(output=crawl.remote.output, input=(crawl.night(night),)), True) for night in (1, 2)]
    monkeypatch.setattr(buckets, "create", lambda *arguments: (together.wait(), create(*arguments))[1])

    def run(job):
        return launch.publish(job.draft, runners.beam_options(None, {}, []), lambda pipeline: build_run(pipeline, job))

    with ThreadPoolExecutor(2) as pool:
        errors = [future.exception() for future in [pool.submit(run, job) for job in jobs]]
    winner = errors.index(None)
    assert isinstance(errors[1 - winner], LostRace)
    assert crawl.remote.column("documents", "url") == sorted(url for url, *_ in NIGHTS[winner])
    assert len(files.names(f"{crawl.remote.output}/snapshots")) == 1


def test_a_config_file_in_the_bucket_drives_a_run_that_show_can_read(crawl):
    files.write(f"{crawl.root}/subjects.txt", b"Brimlow Labs\n")
    config = b'subjects = "subjects.txt"\ninput = "night1/*.warc"\noutput = "graph"\nsummary = "last.json"'
    files.write(f"{crawl.root}/nightly.toml", config)
    subprocess.run(["soie", "run", "--config", f"{crawl.root}/nightly.toml"], check=True)
    assert b'"published"' in files.read(f"{crawl.root}/last.json")
    assert b"Brimlow Labs" in subprocess.check_output(["soie", "show", f"{crawl.root}/graph"])


def test_a_failed_copy_is_an_error(root):
    with pytest.raises(OSError):
        files.share(f"{root}/absent.parquet", f"{root}/copy.parquet")


def test_a_wrong_key_is_one_line(crawl, capsys):
    assert crawl.remote.status("--s3_access_key_id=wrong", "--s3_secret_access_key=wrong", input=crawl.night(1)) == 1
    assert capsys.readouterr().err.count("\n") == 1


def test_a_server_that_ignores_the_condition_is_refused(crawl, capsys, monkeypatch):
    class Careless(BaseHTTPRequestHandler):
        def do_PUT(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.end_headers()

    monkeypatch.setattr(files, "delete", lambda path: None)
    with ThreadingHTTPServer((HOST, 0), Careless) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        status = crawl.remote.status(f"--s3_endpoint_url=http://{HOST}:{server.server_port}", input=crawl.night(1))
        server.shutdown()
    assert status == 1
    assert "ignores conditional writes" in capsys.readouterr().err
