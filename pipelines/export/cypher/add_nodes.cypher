// LOAD CSV can take a backslash for an escape, and a spreadsheet a leading = for a formula, so the files
// write \ as ␛b and ␛ as ␛e, and put ␛_ before a formula. The replace calls undo that.
LOAD CSV FROM 'file:///soie-nodes.csv' AS line WITH line SKIP 1
WITH [cell IN line | replace(replace(replace(cell, '␛_', ''), '␛b', '\\'), '␛e', '␛')] AS row
CALL (row) {
  MERGE (n:Soie {key: row[0]})
  SET n.name = row[1], n.id = row[2]
  FOREACH (_ IN CASE WHEN row[2] IS NULL THEN [1] ELSE [] END | SET n:Phrase)
  FOREACH (_ IN CASE WHEN row[2] IS NULL THEN [] ELSE [1] END | SET n:Subject)
} IN TRANSACTIONS;
