LOAD CSV FROM 'file:///soie-facts.csv' AS line WITH line WHERE line[0] = '$group'
WITH [cell IN line | replace(replace(replace(cell, '␛_', ''), '␛b', '\\'), '␛e', '␛')] AS row
WITH row[1] AS start, row[2] AS stop, {
  property: row[3], fact_id: row[4], kind: row[5], predicate: row[6], status: row[7],
  object_date: row[8], object_number: toFloat(row[9]), object_unit: row[10],
  confidence: toFloat(row[11]), evidence_count: toInteger(row[12]), source_count: toInteger(row[13]),
  urls: split(row[14], '\n'), sentences: split(row[15], '\n')
} AS fact
CALL (start, stop, fact) {
  MATCH (s:Soie {key: start}), (o:Soie {key: stop})
  CREATE $pattern SET f += fact
} IN TRANSACTIONS;
