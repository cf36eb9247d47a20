// The panel that says what is marked, and offers the choices.
import { button, byId, make } from "./dom.js";
import { visible } from "./marks.js";
import { say } from "./strings.js";

const percent = (share) => `${Math.min(Math.round(100 * share), 99)}%`;
const heading = (title, note) =>
  make("header", "", make("h2", "", title), make("span", "faint", note));
const action = (id, key, onclick, ...values) =>
  button(onclick, { id }, say(id, ...values), " ", make("kbd", "", key));
const row = (...buttons) => make("div", "row", buttons);

function drawChoices(mark, editor) {
  const choices = [{ text: mark.before }, ...mark.alternatives.slice(0, 9)].map((choice, number) =>
    button(
      (event) => editor.choose(number, event.shiftKey),
      { className: "choice", ariaPressed: String(choice.text === mark.text) },
      make("kbd", "", number),
      make("b", { lang: byId("transcript").lang }, visible(choice.text) || say("nothing")),
      make(
        "small",
        "faint",
        number ? choice.confidence >= 0 && percent(choice.confidence) : say("original"),
      ),
    ),
  );
  return make("div", "choices", choices);
}

function drawMark(mark, editor, lineActions) {
  const isEstimate = !["edit", "typed", "sounds_like"].includes(mark.reason);
  const note = mark.decided
    ? `✓ ${say("decided")}`
    : isEstimate && say("wrong", percent(mark.doubt));
  const [offers, count] = [mark.alternatives.length > 0, editor.review.occurrences(mark).length];
  const accept = offers && action("accept", "A", () => editor.choose(1));
  if (accept) accept.className = "primary";
  return [
    heading(say(mark.reason, mark.term), note),
    drawChoices(mark, editor),
    row(
      accept,
      action(offers ? "reject" : "keep", "R", () => editor.choose(0)),
      ...lineActions,
    ),
    count > 1 &&
      row(
        offers && action("acceptAll", "⇧A", () => editor.choose(1, true), count),
        action("rejectAll", "⇧R", () => editor.choose(0, true), count),
      ),
  ];
}

function drawLine(editor, lineActions) {
  const marks = editor.review.all();
  const line = say("line", editor.review.cues[editor.current.cue].line);
  const isDone = editor.isCorrected && marks.every((mark) => mark.decided);
  return [
    isDone ? heading(say(marks.length ? "allDecided" : "noMarks"), line) : heading(line),
    make("p", "faint", say("readOn")),
    row(...lineActions, isDone && action("save", "S", () => byId("open-saving").click())),
  ];
}

export function drawPanel(editor) {
  const { current, typing } = editor;
  const lineActions = [
    action("type", "E", () => editor.type()),
    editor.player.name && action("play", "␣", () => editor.play()),
  ];
  const parts = typing
    ? [
        heading(say("typing")),
        row(
          action("apply", "Enter", () => typing.apply()),
          action("cancel", "Esc", () => typing.close()),
        ),
      ]
    : current.reason
      ? drawMark(current, editor, lineActions)
      : drawLine(editor, lineActions);
  byId("panel").replaceChildren(...parts.filter(Boolean));
}
