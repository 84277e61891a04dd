"""What is refused before any work, and the config file."""

import shutil

import pytest

from pipelines.cli import main
from pipelines.config import load_config
from soie import SoieError, checkpoint


def refusal(project, capsys, *options, status=1, **named):
    project.write("pages/a.txt", "Norvale makes drones.")
    try:
        assert project.status(*options, **named) == status
    except SystemExit as exit:
        assert exit.code == status
    assert not project.output.exists()
    [line] = capsys.readouterr().err.splitlines()
    return line


@pytest.mark.parametrize(
    ("options", "named", "status", "message"),
    [
        ([], {"input": "missing"}, 1, "missing does not exist"),
        ([], {"input": "pages/*.html"}, 1, "*.html does not exist"),
        ([], {"input": "nosuch://bucket/a"}, 1, "no file system is installed for nosuch://"),
        ([], {"input": None}, 1, "give --input or --search"),
        ([], {"subjects": "missing.csv"}, 1, "cannot read the subjects file"),
        (["--min-confidnce", "0.5"], {}, 2, "--min-confidnce"),
        (["--direct_num_worker=2"], {}, 2, "--direct_num_worker"),
        (["--min-confidence", "high"], {}, 2, "invalid float value"),
        (["--min-confidence", "1.5"], {}, 1, "min_confidence"),
        (["--keep-snapshots", "0"], {}, 1, "keep_snapshots"),
        (["--delay", "-1"], {}, 1, "delay"),
        (["--model", "nosuch"], {}, 1, "no model at 'nosuch'"),
        (["--model", "use"], {"subjects": None}, 1, "give --subjects"),
        (["--search", "wikipedia"], {"subjects": None}, 1, "--search needs --subjects"),
        (["--runner", "FlinkRunner"], {}, 1, "remote runner cannot write to the local path"),
        (["--runner", "Flunk"], {}, 2, "cannot use the runner Flunk"),
        (["--direct_running_mode", "multi_processing"], {}, 2, "listens on every interface"),
        (["--config", "missing.toml"], {}, 1, "cannot read the config file"),
    ],
)
def test_a_mistake_is_named_in_one_line(project, capsys, options, named, status, message):
    assert message in refusal(project, capsys, *options, status=status, **named)


def test_weights_cut_in_half(project, capsys):
    folder = shutil.copytree(checkpoint.locate("detie"), project.folder / "model")
    weights = folder / checkpoint.INT8_WEIGHTS
    weights.write_bytes(weights.read_bytes()[: weights.stat().st_size // 2])
    assert f"{weights} is damaged" in refusal(project, capsys, "--model", folder)


def test_an_output_that_is_a_file(project, capsys):
    assert "is a file, not a folder" in refusal(project.beside("subjects.csv/output"), capsys)


def test_a_password_in_a_bad_url_is_not_printed(project, capsys):
    assert "hunter2" not in refusal(project, capsys, input="http://me:hunter2@bad host/")


def test_an_unknown_command_lists_the_known_ones(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["rnu"])
    assert "forget" in capsys.readouterr().err


def test_the_config_file_is_read_from_its_own_folder_and_options_win(project):
    text = """\ufeffoutput = "out"\r\ninput = ["pages", "https://example.org/"]\r\nallow-host = "a.example"
        delay = 3\r\ntimeout = 5\r\n[beam]\r\ndirect_num_workers = 2"""
    config = load_config(str(project.write("soie.toml", text)), {"delay": 0.0, "model": None})
    assert (config.output, config.input) == (
        str(project.folder / "out"),
        (str(project.folder / "pages"), "https://example.org/"),
    )
    assert (config.crawl.delay, config.crawl.timeout, config.crawl.allow_hosts) == (0, 5, ("a.example",))
    assert (config.model, config.beam) == (None, {"direct_num_workers": 2})


@pytest.mark.parametrize(
    ("text", "message"),
    [("subject = 'a'", "did you mean subjects"), ("delay = 'slow'", "bad value for delay"), ("delay", "not TOML")],
)
def test_a_bad_config_file(project, text, message):
    with pytest.raises(SoieError, match=message):
        load_config(str(project.write("soie.toml", text)), {"output": "out"})
