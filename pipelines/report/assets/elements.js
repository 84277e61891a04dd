// Pieces of the page. Text from the crawl only ever becomes a text node or an attribute's value.

const PAGE_SIZE = 50;
const PARTS = ["subject", "predicate", "object"];

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) if (value != null) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const figure = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
const address = (node) => `#node=${node.number}`;
const badge = (text, status = "") => html("span", { class: `badge ${status}` }, text);

function claim(fact) {
  const end = (text, node) => html("b", {}, node ? html("a", { href: address(node) }, text) : text || "(unsaid)");
  return html(
    "p",
    {},
    fact.status !== "asserted" && badge(fact.status, fact.status),
    fact.unresolved && badge("unresolved"),
    fact.added && data.run > 1 && badge("new", "asserted"),
    end(fact.subject, fact.from),
    html("i", {}, ` → ${fact.predicate} → `),
    end(fact.object, fact.to),
  );
}

function quotation([sentence, page, byCoreference, marks]) {
  const characters = Array.from(data.sentences[sentence]); // Spans count code points, and strings do not.
  const piece = (start, end) => characters.slice(start, end).join("");
  const pieces = [];
  let done = 0;
  for (const [start, end, part] of marks) {
    pieces.push(piece(done, start), html("mark", { class: PARTS[part] }, piece(Math.max(start, done), end)));
    done = Math.max(end, done);
  }
  const source = html("cite", { class: "quiet" }, pageLink(...data.pages[page]), byCoreference && " · by coreference");
  return html("blockquote", { dir: "auto" }, pieces, piece(done), " ", source);
}

function pageLink(url, title) {
  const [, host] = url.match(/^https?:\/\/(?:www\.)?([^/?#]+)/i) ?? [];
  if (!host && !url.startsWith("file:///")) return url;
  const name = [title && shortened(title, 60), host ?? url.split("/").pop()].filter(Boolean).join(" · ");
  return html("a", { href: url, title: url, target: "_blank", rel: "noopener noreferrer" }, name);
}

function shortened(text, length) {
  const characters = Array.from(text);
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}

function factItem(fact) {
  const [first, ...others] = fact.statements.map(quotation);
  const support = [counted(fact.sources, "source"), counted(fact.count, "statement"), fact.confidence.toFixed(2)];
  const rest = fact.count - 1;
  const more = others.length < rest ? `${others.length} more of ${figure(fact.count)}` : `${rest} more`;
  return html(
    "li",
    { class: "fact" },
    html("div", { class: "claim" }, claim(fact), html("span", { class: "quiet" }, support.join(" · "))),
    first,
    others.length && html("details", {}, html("summary", {}, more), others),
  );
}

const retractedItem = (fact) =>
  html("li", { class: "fact claim" }, fact.object === null ? "A fact removed by soie forget" : claim(fact));

// Only one page of a list is in the document at first, which keeps a list of any length quick.
function pagedList(id, heading, items, render) {
  const list = html("ol", { class: "card" });
  const button = html("button", { class: "card" }, "Show more");
  button.onclick = () => {
    list.append(...items.slice(list.childElementCount, list.childElementCount + PAGE_SIZE).map(render));
    button.hidden = list.childElementCount === items.length;
  };
  button.onclick();
  return html("section", { id }, html("h3", {}, heading), items.length && list, button);
}

function barTable(heading, counts) {
  const most = Math.max(1, ...Object.values(counts));
  const row = ([name, count]) =>
    html(
      "tr",
      {},
      html("td", {}, name.replaceAll("_", " ")),
      html("td", {}, figure(count)),
      html("td", {}, html("div", { class: "bar", style: `width: ${(100 * count) / most}%` })),
    );
  return html("section", {}, html("h3", {}, heading), html("table", { class: "card" }, Object.entries(counts).map(row)));
}
