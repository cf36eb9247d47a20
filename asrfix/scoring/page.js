import { button, byId, clock, make } from "../web/static/dom.js";

const data = JSON.parse(byId("data").textContent);
const compared = data.versions.length > 1;
const PAGE = 100;

function fill(id, header, rows) {
  const row = (tag, cells) =>
    make("tr", "", ...cells.map((cell) => make(tag, "", cell === "" ? "∅" : cell)));
  if (header) byId(id).append(row("th", header));
  for (const cells of rows) byId(id).append(row("td", cells));
  byId(id).closest("section").hidden = !rows.length;
}

function drawCurve(svg, points) {
  svg.closest("section").hidden = !points.length;
  const add = (tag, attributes, text = "") => {
    const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return element;
  };
  const gains = points.map(([, werr]) => werr);
  const [low, high] = [Math.min(0, ...gains), Math.max(1, ...gains)];
  const widest = Math.max(0.1, ...points.map(([, , harm]) => harm));
  const x = (harm) => 50 + (330 * harm) / widest;
  const y = (werr) => 190 - (175 * (werr - low)) / (high - low);
  add("path", { d: "M50 10V190H390" });
  for (const share of [0, 0.5, 1]) {
    const werr = low + share * (high - low);
    add("text", { x: 44, y: y(werr) + 4, "text-anchor": "end" }, werr.toFixed(1));
    add(
      "text",
      { x: x(share * widest), y: 205, "text-anchor": "middle" },
      (share * widest).toFixed(2),
    );
  }
  add("text", { x: 215, y: 224, "text-anchor": "middle" }, "Harm, %");
  add("text", { transform: "translate(11 100) rotate(-90)", "text-anchor": "middle" }, "WERR, %");
  const path = points.map(([, werr, harm]) => `${x(harm)},${y(werr)}`).join(" ");
  add("polyline", { points: path });
  let labelled = [-99, -99];
  for (const [confidence, werr, harm] of points) {
    add("circle", { cx: x(harm), cy: y(werr), r: 3 });
    if (Math.hypot(x(harm) - labelled[0], y(werr) - labelled[1]) < 20) continue;
    labelled = [x(harm), y(werr)];
    add("text", { x: x(harm) + 5, y: Math.min(y(werr) + 13, 185) }, confidence || "all");
  }
}

const cellsOf = (column) =>
  Array.isArray(column) ? column : ["", ...data.versions].map(() => column);

function drawLine([name, , columns, start]) {
  const labels = make(
    "div",
    "column labels",
    ...["Reference", ...data.versions].map((v) => make("div", "", v)),
  );
  const text = make("div", "text", labels);
  for (const cells of columns.map(cellsOf)) {
    const state = (cell, i) =>
      cell !== cells[0] ? "wrong" : i === 2 && cell !== cells[1] ? "mended" : "";
    text.append(
      make("div", "column", ...cells.map((cell, i) => make("div", state(cell, i), cell))),
    );
  }
  const time = start !== null && make("time", "", clock(start), " · ");
  return make("div", "cue", make("div", "when", time, make("span", "id", name)), text);
}

// Each takes a line's error counts, before and after.
const filters = {
  All: () => true,
  ...(compared && { Fixed: ([a, b]) => b < a, Harmed: ([a, b]) => b > a }),
  [compared ? "Still wrong" : "Wrong"]: (errors) => errors.at(-1) > 0,
};
const squeezed = (text) => text.replaceAll(" ", "").toLowerCase();
let chosen = "All";
let matching = [];
let searchable = null;

function spellings([name, , columns]) {
  const rows = columns.map(cellsOf);
  return squeezed(
    [name, ...cellsOf("").map((_, i) => rows.map((cells) => cells[i]).join(""))].join("\n"),
  );
}

// Only a page of lines is ever built, so a long report stays quick.
function showMore() {
  const shown = byId("lines").childElementCount;
  byId("lines").append(...matching.slice(shown, shown + PAGE).map(drawLine));
  byId("shown").textContent = `${byId("lines").childElementCount} of ${matching.length} lines`;
  byId("more").hidden = shown + PAGE >= matching.length;
}

function refresh() {
  const query = squeezed(byId("search").value);
  if (query) searchable ??= data.lines.map(spellings);
  matching = data.lines.filter(
    (line, i) => filters[chosen](line[1]) && (!query || searchable[i].includes(query)),
  );
  for (const each of byId("controls").querySelectorAll("button")) {
    each.ariaPressed = each.name === chosen;
  }
  byId("lines").replaceChildren();
  showMore();
}

fill("summary", null, data.summary);
fill(
  "confusions",
  ["Meant", "Written", ...(compared ? data.versions : ["Count"])],
  data.confusions,
);
fill(
  "speakers",
  ["Speaker", "Lines", ...(compared ? data.versions : ["Error rate"])],
  data.speakers,
);
drawCurve(byId("curve"), data.curve);
for (const [name, passes] of Object.entries(filters)) {
  const count = data.lines.filter((line) => passes(line[1])).length;
  const choose = () => {
    chosen = name;
    refresh();
  };
  byId("search").before(button(choose, { name }, `${name} (${count})`));
}
byId("search").addEventListener("input", refresh);
byId("more").addEventListener("click", showMore);
refresh();
