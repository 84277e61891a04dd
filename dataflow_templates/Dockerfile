# Build from the repository's root. The weights are package data, so both images hold them.
#   cpu  a Beam worker, the Flex Template's launcher, and the soie command
#   gpu  the same, with torch and its CUDA libraries
ARG BEAM_VERSION=2.79.0

FROM apache/beam_python3.11_sdk:${BEAM_VERSION} AS beam
FROM gcr.io/dataflow-templates-base/python311-template-launcher-base:latest AS launcher

FROM python:3.11-slim AS cpu
ARG BEAM_VERSION
ENV UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
COPY --from=beam /opt/apache/beam /opt/apache/beam
COPY --from=launcher /opt/google/dataflow/python_template_launcher /opt/google/dataflow/python_template_launcher
COPY pyproject.toml README.md LICENSE /opt/soie/source/
COPY crawl /opt/soie/source/crawl
COPY pipelines /opt/soie/source/pipelines
COPY soie /opt/soie/source/soie
COPY dataflow_templates/launcher.py dataflow_templates/metadata.json /opt/soie/template/
RUN python -m pip install --no-cache-dir uv
RUN uv pip install -p "$(command -v python)" "/opt/soie/source[aws,gcp]" "apache-beam==${BEAM_VERSION}"
ENV FLEX_TEMPLATE_PYTHON_PY_FILE=/opt/soie/template/launcher.py RUN_PYTHON_SDK_IN_DEFAULT_ENVIRONMENT=1
ENTRYPOINT ["/opt/apache/beam/boot"]

FROM cpu AS gpu
ARG BEAM_VERSION
RUN uv pip install -p "$(command -v python)" "/opt/soie/source[aws,gcp,torch]" "apache-beam==${BEAM_VERSION}"
# Dataflow mounts the driver here.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
