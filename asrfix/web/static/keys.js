// The keyboard and the mouse.
import { byId, make } from "./dom.js";
import { say } from "./strings.js";

const HELP = [
  [["←", "→", "K", "J"], "helpMarks"],
  [["↑", "↓"], "helpLines"],
  [["A", "Enter"], "helpAccept"],
  [["R", "0"], "helpReject"],
  [["1", "…", "9"], "helpPick"],
  [["Shift"], "helpAll"],
  [["E"], "helpType"],
  [["U", "Ctrl Z"], "undo"],
  [["Space"], "helpPlay"],
  [["P"], "helpAutoplay"],
  [["O"], "helpOrder"],
  [["S", "Ctrl S"], "save"],
  [["?"], "keys"],
];

/** Each action is told whether Shift is down. */
function actionsOf(editor) {
  const click = (id) => () => byId(id).click();
  const keys = {
    "arrowleft k": () => editor.moveByMark(-1),
    "arrowright j": () => editor.moveByMark(1),
    arrowup: () => editor.moveByLine(-1),
    arrowdown: () => editor.moveByLine(1),
    "a enter": (shift) => editor.choose(1, shift),
    r: (shift) => editor.choose(0, shift),
    e: () => editor.type(),
    "u ctrl+z": () => editor.undo(),
    space: (shift) => editor.play(shift),
    p: click("autoplay"),
    o: () => editor.reorder(!editor.review.byDoubt),
    "s ctrl+s": click("open-saving"),
    "?": click("open-help"),
  };
  for (let number = 0; number < 10; number++)
    keys[number] = (shift) => editor.choose(number, shift);
  return new Map(
    Object.entries(keys).flatMap(([names, act]) => names.split(" ").map((name) => [name, act])),
  );
}

function nameOf(event) {
  // Shift changes a digit's `key`, and an input method that is switched on may hide a letter's.
  const byPlace = /^(Digit|Space)/.test(event.code) || event.key === "Process";
  const key = byPlace ? event.code.replace(/^(Digit|Key)/, "") : event.key;
  return `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${key.toLowerCase()}`;
}

export function listen(editor) {
  const actions = actionsOf(editor);
  const settled = async () => !editor.typing || editor.typing.apply();
  addEventListener("keydown", (event) => {
    const name = nameOf(event);
    const isForControl =
      event.target.closest("a, audio, button, input, select") && /^(enter|space)$/.test(name);
    if (
      event.altKey ||
      isForControl ||
      event.target.closest("textarea, dialog") ||
      !actions.has(name)
    )
      return;
    event.preventDefault();
    if (editor.typing) editor.typing.box.focus();
    else actions.get(name)(event.shiftKey);
  });

  byId("transcript").addEventListener("click", async ({ target, detail: clicks }) => {
    const place = editor.transcript.placeOf(target);
    if (!place || target.matches("textarea") || !(await settled())) return;
    editor.select(editor.review.markAt(place) ?? { cue: place.cue });
    if (target.matches(".when")) editor.player.play(editor.review.cues[place.cue].times);
    else if (clicks === 2) editor.type();
  });
  // A clicked button must not keep the focus, or Enter and Space would press it again.
  for (const each of [document.querySelector("aside"), document.querySelector(".bar")]) {
    each.addEventListener(
      "mousedown",
      (event) => event.target.closest("button") && event.preventDefault(),
    );
  }
  const buttons = {
    previous: () => editor.moveByMark(-1),
    next: () => editor.moveByMark(1),
    undo: () => editor.undo(),
    "open-help": () => byId("help").showModal(),
  };
  for (const [id, act] of Object.entries(buttons)) {
    byId(id).addEventListener("click", async () => (await settled()) && act());
  }
  byId("play").addEventListener("click", (event) => editor.play(event.shiftKey));
  byId("order").addEventListener("change", ({ target }) =>
    editor.reorder(target.value === "doubt"),
  );
  byId("autoplay").addEventListener("change", () => editor.select());

  const drawKeys = (names) => names.map((name) => (name === "…" ? "… " : make("kbd", "", name)));
  const rows = HELP.map(([names, purpose]) =>
    make("tr", "", make("td", "", drawKeys(names)), make("td", "", say(purpose))),
  );
  document.querySelector("#help table").append(...rows);
}
