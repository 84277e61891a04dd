#!/bin/sh
# Launch the Flex Template every night. `make dataflow-template` has put it in the bucket.
set -eu
: "${PROJECT:?}" "${REGION:?}" "${BUCKET:?}" "${IMAGE:?}" "${SERVICE_ACCOUNT:?}"

body=$(cat <<JSON
{
  "launchParameter": {
    "jobName": "soie-nightly",
    "containerSpecGcsPath": "gs://$BUCKET/soie/template.json",
    "parameters": {"config": "gs://$BUCKET/soie/nightly.toml"},
    "environment": {
      "sdkContainerImage": "$IMAGE:cpu",
      "serviceAccountEmail": "$SERVICE_ACCOUNT",
      "tempLocation": "gs://$BUCKET/soie/temp"
    }
  }
}
JSON
)

gcloud scheduler jobs create http soie-nightly --project="$PROJECT" --location="$REGION" \
    --schedule="30 2 * * *" --time-zone=Etc/UTC --http-method=POST \
    --uri="https://dataflow.googleapis.com/v1b3/projects/$PROJECT/locations/$REGION/flexTemplates:launch" \
    --oauth-service-account-email="$SERVICE_ACCOUNT" --headers=Content-Type=application/json --message-body="$body"
