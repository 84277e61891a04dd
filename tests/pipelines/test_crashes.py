"""Kills and races."""

import signal
import subprocess
import sys

from pipelines.store import exclusive, parquet

KILLED_IN_MID_WRITE = """
import os, signal, sys
from pipelines.cli import main
from pipelines.store import files
write = files.write
def half(path, content):
    write(path, content[: len(content) // 2] if "/facts/" in path else content)
    if "/facts/" in path:
        os.kill(os.getpid(), signal.SIGKILL)
files.write = half
main(sys.argv[1:])
"""


def two_nights(project):
    project.write("pages/a.txt", "Norvale is based in Tartu.")
    project.run()
    project.write("pages/a.txt", "Norvale is based in Riga.")


def leftovers(project):
    return sorted(path.name[:8] for area in ("snapshots", "staging") for path in (project.output / area).iterdir())


def test_a_kill_in_mid_write_leaves_the_last_snapshot_and_the_next_run_cleans_up(project):
    two_nights(project)
    before = project.graph()
    killed = subprocess.run([sys.executable, "-c", KILLED_IN_MID_WRITE, *project.arguments()], capture_output=True)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert project.graph() == before
    assert leftovers(project) == ["00000001", "00000002", "00000002"]
    project.run()
    assert project.column("facts", "object") == ["Riga"]
    assert leftovers(project) == ["00000001", "00000002"]


def race(project, monkeypatch, owner, name, *options):
    """Another process runs from start to finish just as this run reaches `owner.name`."""
    original = getattr(owner, name)

    def overtaken(*arguments):
        monkeypatch.setattr(owner, name, original)
        command = [sys.executable, "-c", "import sys, pipelines.cli; sys.exit(pipelines.cli.main())"]
        subprocess.run([*command, *project.arguments(*options, input="rival.txt")], check=True, capture_output=True)
        return original(*arguments)

    project.write("rival.txt", "Norvale makes drones.")
    monkeypatch.setattr(owner, name, overtaken)
    return project.status()


def test_of_two_runs_that_reach_the_commit_one_fails_clearly(project, monkeypatch, capsys):
    project.write("pages/a.txt", "Norvale is based in Tartu.")
    assert race(project, monkeypatch, exclusive, "create") == 3
    assert "another run published" in capsys.readouterr().err
    assert project.column("facts", "object") == ["drones"]
    assert leftovers(project) == ["00000001"]


def test_a_run_whose_files_the_winner_pruned_says_that_it_lost(project, monkeypatch, capsys):
    two_nights(project)
    assert race(project, monkeypatch, parquet, "opened", "--keep-snapshots", 1) == 3
    assert "another run published" in capsys.readouterr().err
    assert project.column("facts", "object") == ["Tartu", "drones"]
    assert leftovers(project) == ["00000002"]
