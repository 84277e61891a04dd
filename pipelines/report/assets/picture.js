// A subject in the middle, with its best supported neighbours on both sides. Edges that point at it go on the left.

const NEIGHBOURS = 14;
const WIDTH = 1040;
const ROW = 34;
const BOX = { width: 200, height: 26 };
const CENTRE_WIDTH = 170;
const LABEL_WIDTH = 170;

function picture(centre, list) {
  const edges = new Map();
  for (const fact of list) {
    if (edges.size === NEIGHBOURS) break;
    const other = fact.from === centre ? fact.to : fact.from;
    if (other && other !== centre && !fact.unresolved && !edges.has(other)) edges.set(other, fact);
  }
  if (!edges.size) return "";
  const incomingFirst = [...edges].sort(([, a], [, b]) => (b.to === centre) - (a.to === centre));
  const half = Math.floor((edges.size + (incomingFirst[0][1].to === centre)) / 2);
  const sides = [incomingFirst.slice(0, half), incomingFirst.slice(half)];
  const height = Math.ceil(edges.size / 2) * ROW + 30;
  const drawn = sides.flatMap((side, isRight) =>
    side.flatMap(([other, fact], row) => {
      const y = height / 2 + (row - (side.length - 1) / 2) * ROW;
      const x = (distance) => WIDTH / 2 + (isRight ? distance : -distance);
      return [edge(fact, fact.to === centre, x, y, height / 2), box(other, x(WIDTH / 2 - 16 - BOX.width / 2), y)];
    }),
  );
  const middle = box(centre, WIDTH / 2, height / 2, CENTRE_WIDTH, "centre");
  const label = `The neighbourhood of ${centre.name}`;
  return svg("svg", { class: "card", viewBox: `0 0 ${WIDTH} ${height}`, "aria-label": label }, drawn, middle);
}

function edge(fact, incoming, x, y, middle) {
  const [near, far] = [CENTRE_WIDTH / 2, WIDTH / 2 - 16 - BOX.width];
  const bend = far - LABEL_WIDTH;
  const between = x((near + bend) / 2);
  const path = `M${x(near)},${middle} C${between},${middle} ${between},${y} ${x(bend)},${y} H${x(far)}`;
  const [tip, tail] = incoming ? [bend - 4, bend + 4] : [far, far - 8];
  const words = fact.status === "asserted" ? fact.predicate : `[${fact.status}] ${fact.predicate}`;
  return svg(
    "g",
    { class: `edge ${fact.status}` },
    svg("title", {}, `${fact.subject} → ${words} → ${fact.object}`),
    svg("path", { d: path }),
    svg("polygon", { points: `${x(tip)},${y} ${x(tail)},${y - 4} ${x(tail)},${y + 4}` }),
    svg("text", { x: x(bend + LABEL_WIDTH / 2), y: y - 10, "text-anchor": "middle" }, fitted(words, LABEL_WIDTH, 12)),
  );
}

function box(node, x, y, width = BOX.width, style = node.listed ? "listed" : "") {
  return svg(
    "a",
    { href: address(node), class: style },
    svg("title", {}, node.name),
    svg("rect", { x: x - width / 2, y: y - BOX.height / 2, width, height: BOX.height, rx: BOX.height / 2 }),
    svg("text", { x, y, "text-anchor": "middle" }, fitted(node.name, width - 16, style === "centre" ? 14 : 13)),
  );
}

const ruler = document.createElement("canvas").getContext("2d");

function fitted(text, width, size) {
  ruler.font = `${size}px system-ui, sans-serif`;
  let length = 60;
  while (ruler.measureText(shortened(text, length)).width > width) length -= 1;
  return shortened(text, length);
}
