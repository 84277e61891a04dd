// Remove the facts of an earlier load.
MATCH (:Soie)-[r]->(:Soie) WHERE r.fact_id IS NOT NULL
CALL (r) { DELETE r } IN TRANSACTIONS;

MATCH (c:Soie:Claim)
CALL (c) { DETACH DELETE c } IN TRANSACTIONS;
