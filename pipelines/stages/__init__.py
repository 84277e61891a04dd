"""The stages of the graph: thin transforms over plain functions. `pipelines.transforms` has the public ones."""
