# Building and launching the Flex Template. docs/dataflow.md names the variables.
needed = $(or $($1),$(error set $1: see docs/dataflow.md))
TEMPLATE = gs://$(call needed,BUCKET)/soie/template.json
CONFIG ?= gs://$(BUCKET)/soie/nightly.toml
comma := ,
WORKERS = sdk_container_image=$(call needed,IMAGE):$(if $(ACCELERATOR),gpu$(comma)accelerator=$(ACCELERATOR),cpu)

.PHONY: image-cpu image-gpu dataflow-template dataflow-run

image-cpu image-gpu: image-%:
	docker build --platform=linux/amd64 --file=dataflow_templates/Dockerfile --target=$* --tag=$(call needed,IMAGE):$* .
	docker push $(IMAGE):$*

dataflow-template: image-cpu
	gcloud dataflow flex-template build $(TEMPLATE) --project=$(call needed,PROJECT) --image=$(IMAGE):cpu \
		--sdk-language=PYTHON --metadata-file=dataflow_templates/metadata.json

dataflow-run:
	gcloud dataflow flex-template run soie-$$(date -u +%Y%m%d-%H%M%S) --project=$(call needed,PROJECT) \
		--region=$(call needed,REGION) --template-file-gcs-location=$(TEMPLATE) \
		--temp-location=gs://$(BUCKET)/soie/temp $(DATAFLOW_FLAGS) '--parameters=config=$(CONFIG),$(WORKERS)'
