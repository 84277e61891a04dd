"""The Flex Template's parameters and the examples, as far as they need no server. tests/clusters has the rest."""

import json
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
import yaml
from apache_beam.options.pipeline_options import PipelineOptions

from dataflow_templates.launcher import METADATA, run_arguments
from pipelines import launch
from pipelines.cli import main
from pipelines.config import Config

EXAMPLES = Path(__file__).parents[2] / "examples"
PARAMETERS = {parameter["name"]: parameter for parameter in json.loads(METADATA.read_text())["parameters"]}
GIVEN = {
    "output": ("gs://b/graph", "gs://b/graph"),
    "input": ("gs://b/*.warc.gz  https://a.example/?q=1,2", ("gs://b/*.warc.gz", "https://a.example/?q=1,2")),
    "subjects": ("gs://b/my subjects.csv", "gs://b/my subjects.csv"),
    "search": ("wikipedia", "wikipedia"),
    "model": ("use", "use"),
    "min_confidence": ("0", 0),
    "allow_host": ("wiki.corp news.corp", ("wiki.corp", "news.corp")),
    "delay": ("2.5", 2.5),
    "keep_snapshots": ("7", 7),
    "accelerator": ("type:nvidia-l4;count:1", "type:nvidia-l4;count:1"),
}


@pytest.fixture
def launched(monkeypatch):
    """The config and Beam's options with which the launcher would start a run."""

    def arguments(*argv):
        calls = []
        monkeypatch.setattr(launch, "run", lambda *call: calls.append(call))
        assert main(run_arguments(argv)) == 0
        return calls[0][0], PipelineOptions(calls[0][1]).get_all_options()

    return arguments


def test_every_parameter_reaches_its_option(launched):
    assert {*GIVEN, "config"} == set(PARAMETERS)
    flags = [f"--{name}={text}" for name, (text, _) in GIVEN.items()]
    config, beam = launched(*flags, "--runner=DataflowRunner", "--region=r", "--template_location=gs://b/job")
    crawl = {"delay": config.crawl.delay, "allow_host": tuple(config.crawl.allow_hosts)}
    for name, (text, value) in GIVEN.items():
        assert (crawl[name] if name in crawl else getattr(config, name)) == value
        assert all(re.fullmatch(pattern, text) for pattern in PARAMETERS[name].get("regexes", ()))
    assert (config.runner, beam["region"], beam["template_location"]) == ("DataflowRunner", "r", "gs://b/job")
    assert beam["no_wait_until_finish"]


def test_an_empty_parameter_leaves_the_config_files_key(launched, project):
    path = project.write("nightly.toml", 'output = "gs://b/graph"\nmodel = "use"\nkeep_snapshots = 9')
    config, _ = launched(*(f"--{name}=" for name in GIVEN), f"--config={path}", "--keep_snapshots=2")
    assert config == Config(output="gs://b/graph", model="use", keep_snapshots=2)


def test_each_scheduler_runs_the_one_config_file(project):
    schedules = EXAMPLES / "schedules"
    job = yaml.safe_load((schedules / "cronjob.yaml").read_text())["spec"]["jobTemplate"]["spec"]
    commands = [
        shlex.split((schedules / "crontab").read_text().splitlines()[-1])[5:-1],
        shlex.split(re.search("ExecStart=(.*)", (schedules / "soie.service").read_text())[1]),
        job["template"]["spec"]["containers"][0]["command"],
    ]
    assert {tuple(command[1:]) for command in commands} == {("run", "--config", "/srv/soie/nightly.toml")}

    arguments = ["run", "--config", str(shutil.copy(schedules / "nightly.toml", project.folder))]
    summary = project.folder / "last-run.json"
    assert (main(arguments), json.loads(summary.read_text())["status"]) == (1, "failed")
    project.write("urls.txt", "Norvale makes drones.")
    assert (main(arguments), json.loads(summary.read_text())["status"]) == (0, "published")


def test_the_job_of_ones_own_writes_facts(tmp_path):
    job = runpy.run_path(str(EXAMPLES / "own_job.py"))["main"]
    job(str(EXAMPLES / "pages"), str(EXAMPLES / "subjects.csv"), str(tmp_path / "facts"))
    facts = [json.loads(line) for path in tmp_path.glob("facts*.jsonl") for line in path.read_text().splitlines()]
    assert len(facts) > 3
    assert all(len(fact) == 3 for fact in facts)
