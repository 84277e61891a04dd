// The report's data, as data.py writes it. Facts come best first, and every list here keeps that order.

const data = JSON.parse(document.getElementById("data").textContent);
const STATUSES = ["asserted", "negated", "possible", "reported"];

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// A node is a listed subject or a phrase. A phrase is named as its best fact words it.
const nodes = Array.from({ length: data.nodes }, (_, number) => ({ number, aliases: [], facts: [] }));
for (const [number, id, name, aliases, mentions, ambiguous] of data.subjects) {
  Object.assign(nodes[number], { id, name, aliases: aliases ?? [], mentions, ambiguous, listed: true });
}

const facts = data.facts.map(
  ([subject, predicate, object, status, from, to, unresolved, confidence, sources, count, added, statements]) => ({
    subject, predicate, object, status, unresolved, confidence, sources, count, added, statements,
    from: nodes[from],
    to: nodes[to],
  }),
);
for (const fact of facts) {
  if (fact.from) {
    fact.from.name ??= fact.subject;
    fact.from.isSubject = true;
    fact.from.facts.push(fact);
  }
  if (fact.to && fact.to !== fact.from) {
    fact.to.name ??= fact.object;
    fact.to.facts.push(fact);
  }
}

const retracted = data.retracted.map(([subject, predicate, object, status, confidence]) => ({
  subject, predicate, object, status, confidence: confidence ?? 1,
}));

const isMain = (node) => Boolean(data.listed ? node.listed : node.isSubject);
const ranked = nodes.slice().sort((a, b) => isMain(b) - isMain(a) || b.facts.length - a.facts.length);

// Without a query, the subjects; with one, any node whose name, alias or id holds it, exact matches first.
function findNodes(query) {
  const wanted = fold(query.trim());
  if (!wanted) return ranked.filter(isMain);
  const names = (node) => (node.folded ??= [node.name, node.id ?? "", ...node.aliases].map(fold));
  const found = ranked.filter((node) => names(node).some((name) => name.includes(wanted)));
  return found.sort((a, b) => b.folded.includes(wanted) - a.folded.includes(wanted));
}

function filterFacts(list, { statuses, confidence, words }) {
  const wanted = fold(words).split(/\s+/).filter(Boolean);
  const text = (fact) => (fact.folded ??= fold(`${fact.subject} ${fact.predicate} ${fact.object}`));
  return list.filter(
    (fact) =>
      statuses.has(fact.status) && fact.confidence >= confidence && wanted.every((word) => text(fact).includes(word)),
  );
}
