"""Each kind of input, through the graph."""

import gzip
import io
import os
import signal

import pytest
from apache_beam.io.filesystem import FileMetadata, FileSystem

from crawl.article import Article
from crawl.records import Page, Reason
from pipelines import parsing
from pipelines.stages import reading
from pipelines.stages.matching import match


def says(town):
    return f"<p>Norvale is based in {town}.</p>"


class Memory(FileSystem):
    """An object store, as Beam sees one."""

    objects = {}  # noqa: RUF012

    @classmethod
    def scheme(cls):
        return "memory"

    def has_dirs(self):
        return False

    def _list(self, prefix):
        return [FileMetadata(path, len(body)) for path, body in self.objects.items() if path.startswith(prefix)]

    def exists(self, path):
        return path in self.objects

    def metadata(self, path):
        return FileMetadata(path, len(self.objects[path]))

    def open(self, path, mime_type=None, compression_type=None):
        return io.BytesIO(self.objects[path])


Memory.__abstractmethods__ = frozenset()


def test_an_archive_on_another_file_system_is_shared_among_workers(project, warc, monkeypatch):
    records = [(f"https://example.org/{n}", 1, 200, f"Norvale employs {n + 100} people.") for n in range(30)]
    members = [gzip.compress(warc([record])) for record in records]
    monkeypatch.setattr(Memory, "objects", {"memory://bucket/crawl/a.warc.gz": b"".join(members)})
    monkeypatch.setattr(reading, "TASK_BYTES", 1000)
    project.run("--direct_num_workers", 2, input="memory://bucket/crawl")
    offsets = {record[0]: len(b"".join(members[:n])) for n, record in enumerate(records)}
    assert project.by_url("archive_offset") == offsets
    assert set(project.column("documents", "archive_path")) == set(Memory.objects)
    assert len(project.rows("evidence")) == 30


def test_a_sitemap_a_search_and_a_page_in_one_run(project, site):
    server = site({"/a": says("Tartu"), "/b": says("Riga"), "/c": says("Oslo")})
    listing = (
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>{server.url}/a</loc></url></urlset>'
    )
    server.routes["/sitemap.xml"] = listing
    server.routes["/search"] = lambda asked: {"results": [{"url": f"{server.url}/b"}][: asked.query["pageno"] == "1"]}
    with_password = server.url.replace("//", "//me:hunter2@")
    options = "--allow-host", "127.0.0.1", "--search", server.url, "--input", f"{with_password}/c"
    project.run(*options, input=f"{server.url}/sitemap.xml")
    assert project.column("facts", "object") == ["Oslo", "Riga", "Tartu"]
    assert server.paths.count("/b") == 1
    assert "hunter2" not in repr([project.rows("documents"), project.rows("evidence"), project.snapshot.commit])


def test_a_hosts_delay_holds_across_workers_and_redirects(project, site):
    servers = [site({"/a": says("Tartu"), "/b": says("Riga")}, host=f"127.0.0.{n}") for n in (1, 2, 3, 4)]
    for server in servers[1:]:
        server.routes["/b"] = (302, "", {"Location": f"{servers[0].url}/b"})
    for name in "ab":
        project.write(f"pages/{name}.txt", "".join(f"{server.url}/{name}\n" for server in servers))
    hosts = [f"127.0.0.{n}" for n in (1, 2, 3, 4)]
    config = project.write("soie.toml", f"fetch_shards = 3\nallow_host = {hosts}\n[beam]\ndirect_num_workers = 3")
    project.run("--config", config, "--delay", 0.1)
    assert project.column("documents", "state") == ["ok"] * 8
    assert min(gap for server in servers for gap in server.gaps) > 0.09


def test_a_loopback_address_is_not_asked_unless_allowed(project, site, capsys):
    server = site({"/a": says("Tartu")})
    assert project.status(input=f"{server.url}/a") == 1
    assert "--allow-host" in capsys.readouterr().err
    assert server.requests == []


def test_a_folder_gives_each_file_once_and_none_of_the_runs_own(project):
    for name in ("in [1]/a.txt", "in [1]/deep/b.txt", "in [1]/.git/c", "in [1]/.DS_Store", "in [1]/out/commits/1.json"):
        project.write(name, "text")
    folder = project.folder / "in [1]"
    (folder / "deep/loop").symlink_to(folder)
    assert list(match(str(folder), [f"{folder}/out/commits"])) == [(f"{folder}/a.txt", 4), (f"{folder}/deep/b.txt", 4)]
    assert [path for path, _ in match(f"{project.folder}/*/a.t?t")] == [f"{folder}/a.txt"]


class Deadly(bytes):
    """A body that kills the process that unpickles it, as a crash in a parser's C code would."""

    def __reduce__(self):
        return signal.raise_signal, (signal.SIGKILL,)


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_page_that_kills_a_parsing_process_fails_alone(monkeypatch):
    monkeypatch.setattr(parsing, "INLINE_CHUNKS", 0)
    monkeypatch.setattr(parsing, "CHUNK_PAGES", 2)
    bodies = [b"First page.", Deadly(), b"Third page.", b"Fourth page."]
    parser = parsing.Parser(2)
    results = [pair for n, body in enumerate(bodies) for pair in parser.add(Page(str(n), "", body, "text/plain", None))]
    results += parser.drain()
    parser.close()
    texts = {page.url: result.text if isinstance(result, Article) else result for page, result in results}
    assert texts == {"0": "First page.", "1": Reason.PARSE_ERROR, "2": "Third page.", "3": "Fourth page."}
