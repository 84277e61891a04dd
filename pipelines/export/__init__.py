"""An output's tables as JSONL, CSV or Parquet, and its facts as a graph for Neo4j or an RDF store."""
