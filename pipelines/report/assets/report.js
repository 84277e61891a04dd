// Draws the view that the address names, under the filters.

const MAX_SUBJECTS = 200;
const byId = (id) => document.getElementById(id);

function route() {
  const place = new URLSearchParams(location.hash.slice(1));
  const view = place.get("view");
  return { view: Object.hasOwn(VIEWS, view) ? view : "facts", node: nodes[Number(place.get("node") ?? NaN)] };
}

function filters() {
  const checked = byId("statuses").querySelectorAll(":checked");
  return {
    statuses: new Set(Array.from(checked, (box) => box.value)),
    confidence: byId("confidence").valueAsNumber,
    words: byId("words").value,
  };
}

// "12 facts", or "3 of 12 facts" when some are not in the list.
const share = (shown, total, noun) => (shown < total ? `${figure(shown)} of ` : "") + counted(total, noun);

function factsView(node) {
  const all = node ? node.facts : facts;
  const shown = filterFacts(all, filters());
  const cut = facts.length < data.totals.facts && `the best supported ${share(facts.length, data.totals.facts, "fact")}`;
  const notes = node && [
    node.id !== node.name && node.id,
    node.aliases.length && `also ${node.aliases.join(", ")}`,
    node.mentions != null && counted(node.mentions, "mention"),
    node.ambiguous && counted(node.ambiguous, "ambiguous mention"),
    data.listed && !node.listed && "not on the subject list",
  ];
  return {
    title: node ? node.name : "All facts",
    subtitle: [...(notes || []), cut && `this report holds ${cut}`].filter(Boolean).join(" · "),
    picture: node && picture(node, shown),
    lists: pagedList("facts", `${share(shown.length, all.length, "fact")}, best supported first`, shown, factItem),
  };
}

function changesView() {
  const added = filterFacts(facts.filter((fact) => fact.added), filters());
  const gone = filterFacts(retracted, filters());
  return {
    title: "What changed",
    subtitle: data.run === 1 ? "This is the first run, so every fact is new." : `since run ${data.run - 1}`,
    lists: [
      pagedList("retracted", `${share(gone.length, data.totals.retracted, "fact")} retracted`, gone, retractedItem),
      pagedList("added", `${share(added.length, data.totals.added, "fact")} added`, added, factItem),
    ],
  };
}

function funnelView() {
  const dropped = Object.entries(data.dropped).map(([what, why]) => barTable(`Dropped by this run: ${what}`, why));
  return { title: "Funnel", funnel: [barTable("All that is stored, stage by stage", data.funnel), ...dropped] };
}

const VIEWS = { facts: factsView, changes: changesView, funnel: funnelView };

function drawView() {
  const { view, node } = route();
  const parts = VIEWS[view](node);
  for (const id of ["title", "subtitle", "funnel", "picture", "lists"]) {
    byId(id).replaceChildren(...[parts[id] ?? ""].flat());
  }
  for (const name in VIEWS) byId(`${name}-tab`).ariaCurrent = name === view ? "page" : null;
  byId("filters").hidden = view === "funnel";
  byId("confidence-value").value = byId("confidence").valueAsNumber.toFixed(2);
}

function drawSubjects() {
  const { view, node: current } = route();
  const query = byId("search").value;
  const found = findNodes(query);
  const item = (name, count, href, isCurrent) => {
    const parts = [html("span", {}, name), html("span", { class: "quiet" }, figure(count))];
    return html("li", {}, html("a", { href, title: name, "aria-current": isCurrent ? "page" : null }, parts));
  };
  byId("subjects").replaceChildren(
    ...(query ? [] : [item("All facts", facts.length, "#", view === "facts" && !current)]),
    ...found.slice(0, MAX_SUBJECTS).map((node) => item(node.name, node.facts.length, address(node), node === current)),
  );
  const more = found.length > MAX_SUBJECTS ? `${figure(found.length - MAX_SUBJECTS)} more: search to find them.` : "";
  byId("subjects-note").textContent = found.length || !query ? more : "Nothing of that name.";
}

byId("run").textContent = [
  `run ${data.run}`,
  data.time,
  `model ${data.model}`,
  `${counted(data.funnel.pages ?? 0, "page")} → ${counted(data.totals.facts, "fact")}`,
].join(" · ");
byId("statuses").append(
  ...STATUSES.map((value) =>
    html("label", { class: value }, html("input", { type: "checkbox", value, checked: "" }), ` ${value}`),
  ),
);
byId("filters").oninput = drawView;
byId("filters").onsubmit = (event) => event.preventDefault();
byId("search").oninput = drawSubjects;
byId("search").onkeydown = (event) => {
  if (event.key === "Enter" && !event.isComposing) byId("subjects").querySelector("a")?.click();
};
window.onhashchange = () => {
  drawSubjects();
  drawView();
  scrollTo(0, 0);
};
window.onhashchange();
