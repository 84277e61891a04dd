"""The Dockerfile's own COPY and RUN lines, in a new environment. No container is built."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from pipelines.store import open_snapshot

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "dataflow_templates/Dockerfile").read_text()


def build(stage, prefix, environment):
    lines = DOCKERFILE.partition(f" AS {stage}\n")[2].partition("\nFROM")[0].replace("/opt/soie", str(prefix))
    # Installing is the one step that leaves loopback.
    online = {name: value for name, value in environment.items() if name != "PYTHONPATH"}
    for instruction, rest in re.findall(r"^(COPY|RUN) (?!--from)(.*)", lines, re.MULTILINE):
        if instruction == "RUN":
            subprocess.run(["sh", "-ec", rest], env=online, cwd=prefix, check=True)
            continue
        *sources, target = rest.split()
        Path(target).mkdir(parents=True, exist_ok=True)
        for source in sources:
            if (ROOT / source).is_dir():
                shutil.copytree(ROOT / source, target, dirs_exist_ok=True)
            else:
                shutil.copy(ROOT / source, target)


def test_both_images_install_and_find_facts(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    beam = re.search(r"BEAM_VERSION=(\S+)", DOCKERFILE)[1]
    environment = os.environ | {"PATH": f"{tmp_path}/env/bin:{os.defpath}", "BEAM_VERSION": beam}
    launcher = re.search(r"PY_FILE=(\S+)", DOCKERFILE)[1].replace("/opt/soie", str(tmp_path))

    def python(*arguments):
        return subprocess.check_output(["python", *map(str, arguments)], env=environment, cwd=tmp_path, text=True)

    build("cpu", tmp_path, environment)
    python(launcher, f"--input={ROOT}/examples/pages", f"--output={tmp_path}/output")
    assert open_snapshot(tmp_path / "output").rows("facts") > 3
    assert f"Version: {beam}" in python("-m", "pip", "show", "apache-beam")

    build("gpu", tmp_path, environment)
    load = "from soie import checkpoint as c, torch_runtime as t; t.load_network(c.locate('detie'), c.verify('detie'))"
    assert python("-c", f"{load}; print(t.torch.version.cuda)").strip() != "None"
