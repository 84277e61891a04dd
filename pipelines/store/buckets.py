"""Conditional writes to object stores, which Beam's file systems lack. Each goes through Beam's own client."""

import secrets
from http import HTTPStatus

from pipelines.store import files
from soie.records import SoieError

CONFLICT_TRIES = 5


def create(path: str, content: bytes) -> bool:
    """False if the object is there already. So it is, too, when a write succeeded and only its answer was lost."""
    scheme, _, bucket, name = path.split("/", 3)
    with files.remote_errors(path):
        return CREATORS[scheme](bucket, name, content)


def check(root: str) -> None:
    """Some S3-compatible servers ignore the condition. Two racing runs would then both believe that they won."""
    if root.partition("/")[0] not in CREATORS:
        raise SoieError(f"cannot publish to {root}: the output must be a folder on a disk, on s3:// or on gs://")
    files.file_systems(root)
    probe = f"{root}/staging/probe-{secrets.token_hex(4)}"
    create(probe, b"1")
    overwritten = create(probe, b"2")
    files.delete(probe)
    if overwritten:
        raise SoieError(f"cannot publish to {root}: its server ignores conditional writes, so runs could lose data")


def _create_on_s3(bucket: str, name: str, content: bytes, tries: int = CONFLICT_TRIES) -> bool:
    """S3 answers 409 while another write to the name is under way. That one may yet fail."""
    from apache_beam.io.aws.s3io import S3IO

    client = S3IO(options=files.options()).client.client
    try:
        client.put_object(Bucket=bucket, Key=name, Body=content, IfNoneMatch="*")
    except client.exceptions.ClientError as error:
        status = error.response["ResponseMetadata"]["HTTPStatusCode"]
        if status == HTTPStatus.CONFLICT and tries > 1:
            return _create_on_s3(bucket, name, content, tries - 1)
        if status == HTTPStatus.PRECONDITION_FAILED:
            return False
        raise
    return True


def _create_on_gcs(bucket: str, name: str, content: bytes) -> bool:
    """Generation 0 matches only where there is no live object."""
    from apache_beam.io.gcp.gcsio import GcsIO
    from google.api_core.exceptions import PreconditionFailed

    blob = GcsIO(pipeline_options=files.options()).client.bucket(bucket).blob(name)
    try:
        blob.upload_from_string(content, "application/json", if_generation_match=0)
    except PreconditionFailed:
        return False
    return True


CREATORS = {"s3:": _create_on_s3, "gs:": _create_on_gcs}
