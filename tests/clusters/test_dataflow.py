"""What can be known of Dataflow without the service. Google's client library supplies the schemas."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.portability.api import beam_runner_api_pb2
from apache_beam.transforms.resources import AcceleratorHint
from google.cloud import dataflow_v1beta3 as api

from dataflow_templates.launcher import METADATA, run_arguments
from pipelines import runners
from pipelines.cli import main
from pipelines.store import find_snapshot
from tests.clusters.conftest import Crawl

ROOT = Path(__file__).parents[2]
GPU = "type:nvidia-l4;count:1;install-nvidia-driver"
IMAGE = "registry.example/soie"
NAMES = {parameter["name"] for parameter in json.loads(METADATA.read_text())["parameters"]}
SETTINGS = {"PROJECT": "project", "REGION": "region", "BUCKET": "soie", "IMAGE": IMAGE}


def test_the_metadata_fits_googles_schema():
    metadata = api.TemplateMetadata.from_json(METADATA.read_text(), ignore_unknown_fields=False)
    assert metadata.name and len(metadata.parameters) == len(NAMES)
    for parameter in metadata.parameters:
        assert re.fullmatch(r"[a-z_]+", parameter.name) and parameter.label and parameter.help_text
        assert parameter.is_optional


def test_cloud_schedulers_request_fits_googles_schema(tmp_path):
    (tmp_path / "gcloud").write_text('#!/bin/sh\nfor last; do :; done\nprintf %s "${last#--message-body=}"')
    (tmp_path / "gcloud").chmod(0o755)
    environment = SETTINGS | {"SERVICE_ACCOUNT": "soie@project.example", "PATH": f"{tmp_path}:{os.defpath}"}
    body = subprocess.check_output([ROOT / "examples/schedules/cloud-scheduler.sh"], env=environment)
    launch = api.LaunchFlexTemplateRequest.from_json(body, ignore_unknown_fields=False).launch_parameter
    assert set(launch.parameters) <= NAMES
    assert launch.environment.sdk_container_image == f"{IMAGE}:cpu"


@pytest.mark.parametrize(("accelerator", "tag"), [("", "cpu"), (GPU, "gpu")])
def test_make_launches_with_the_image_that_fits(accelerator, tag):
    variables = [f"{name}={value}" for name, value in (SETTINGS | {"ACCELERATOR": accelerator}).items()]
    printed = subprocess.check_output(["make", "-sn", "dataflow-run", *variables], cwd=ROOT, text=True)
    parameters = dict(pair.split("=", 1) for pair in shlex.split(printed)[-1].partition("=")[2].split(","))
    assert parameters.pop("sdk_container_image") == f"{IMAGE}:{tag}"
    assert parameters.get("accelerator", "") == accelerator
    assert set(parameters) <= NAMES


@pytest.mark.parametrize("night", [1, 2])
def test_the_graph_translates_and_only_the_model_asks_for_a_gpu(gs, project, warc, monkeypatch, night):
    FileSystems.set_options(PipelineOptions(["--no_auth"]))
    crawl = Crawl.at(f"gs://soie/dataflow{night}", project, warc)
    if night == 2:
        crawl.remote.run("--no_auth", input=crawl.night(1))
    before, results, execute = find_snapshot(crawl.remote.output), [], runners.execute
    monkeypatch.setattr(runners, "execute", lambda *arguments: results.append(execute(*arguments)))
    parameters = [f"--input={crawl.night(night)}", f"--output={crawl.remote.output}", f"--accelerator={GPU}"]
    parameters += [f"--subjects={project.folder / 'subjects.csv'}", f"--sdk_container_image={IMAGE}:gpu"]
    service = ["--runner=DataflowRunner", "--project=project", "--region=region", "--temp_location=gs://soie/temp"]
    assert main(run_arguments([*parameters, *service, "--dry_run=True", "--no_auth"])) == 0
    assert find_snapshot(crawl.remote.output) == before

    graph = results[0].job.proto_pipeline.components
    steps = [step for step in graph.transforms.values() if step.environment_id and not step.subtransforms]
    hints = {s.unique_name: graph.environments[s.environment_id].resource_hints.get(AcceleratorHint.urn) for s in steps}
    assert {name: hint for name, hint in hints.items() if hint} == {"Extract/Infer/BeamML_RunInference": GPU.encode()}
    assert any(name.startswith("Publish/") for name in hints)
    payloads = [beam_runner_api_pb2.DockerPayload.FromString(e.payload) for e in graph.environments.values()]
    assert {payload.container_image for payload in payloads} == {f"{IMAGE}:gpu"}
