// The panel that says what is marked, and offers the choices.
import { button, byId, clock, make } from "./dom.js";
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

function drawMark(mark, editor) {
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
      action("type", "E", () => editor.type()),
    ),
    count > 1 &&
      row(
        offers && action("acceptAll", "⇧A", () => editor.choose(1, true), count),
        action("rejectAll", "⇧R", () => editor.choose(0, true), count),
      ),
  ];
}

function drawLine(editor) {
  const marks = editor.review.all();
  const { times, line } = editor.review.cues[editor.current.cue];
  const place = times ? say("lineAt", clock(times[0])) : say("line", line);
  const isDone = editor.isCorrected && marks.every((mark) => mark.decided);
  return [
    heading(isDone ? say(marks.length ? "allDecided" : "noMarks") : place),
    make("p", "faint", say("readOn")),
    row(
      action("type", "E", () => editor.type()),
      isDone && action("save", "S", () => byId("open-saving").click()),
    ),
  ];
}

function drawTyping(typing) {
  return [
    heading(say("typing")),
    row(
      action("apply", "Enter", () => typing.apply()),
      action("cancel", "Esc", () => typing.close()),
    ),
  ];
}

export function drawPanel(editor) {
  const { current, typing } = editor;
  const draw = () => (current.reason ? drawMark(current, editor) : drawLine(editor));
  byId("panel").replaceChildren(...(typing ? drawTyping(typing) : draw()).filter(Boolean));
}
