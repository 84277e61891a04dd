// Remove the facts that were retracted, and those that are about to be written again.
LOAD CSV WITH HEADERS FROM 'file:///soie-stale.csv' AS row
WITH collect(row.fact_id) AS stale
MATCH (:Soie)-[r]->(:Soie) WHERE r.fact_id IN stale
CALL (r) { DELETE r } IN TRANSACTIONS;

LOAD CSV WITH HEADERS FROM 'file:///soie-stale.csv' AS row
MATCH (c:Soie {key: 'claim:' + row.fact_id})
CALL (c) { DETACH DELETE c } IN TRANSACTIONS;
