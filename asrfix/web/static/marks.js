// A review's state. Each cue's marks are built from three layers: what the corrector found, the
// sound-alikes of typed terms, and the user's decisions. Offsets count code points.

/** Readers put U+200B in the place of markup. */
export const visible = (text) => text.replaceAll("\u200b", "").replace(/\r\n?/g, "\n");
export const byPosition = (a, b) => a.cue - b.cue || a.start - b.start || a.end - b.end;
export const isChanged = (mark) => mark.text !== mark.before;

const overlap = (a, b) => byPosition(a, b) === 0 || (a.start < b.end && b.start < a.end);
const byDoubt = (a, b) => b.doubt - a.doubt || byPosition(a, b);
const isSameQuestion = (a, b) =>
  a.term
    ? a.term === b.term
    : a.before === b.before && a.alternatives[0]?.text === b.alternatives[0]?.text;

export function decisionOf({ cue, start, end, before, text, term }) {
  return { cue, start, end, before, text, term };
}

function groupByCue(items) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(item.cue)) groups.set(item.cue, []);
    groups.get(item.cue).push(item);
  }
  return groups;
}

/** Make one mark of `found` and all that it overlaps, whose edits stay in force. */
function merged(characters, found, under) {
  const start = Math.min(found.start, ...under.map((mark) => mark.start));
  const end = Math.max(found.end, ...under.map((mark) => mark.end));
  const slice = (from, to) => characters.slice(from, to).join("");
  const before = slice(start, end);
  const widened = ({ start: from, end: to, alternatives }) =>
    alternatives.map((each) => ({
      ...each,
      text: slice(start, from) + each.text + slice(to, end),
    }));

  const kept = under.map((mark, i) => slice(under[i - 1]?.end ?? start, mark.start) + mark.text);
  const text =
    found.reason === "edit"
      ? widened(found)[0].text
      : kept.join("") + slice(under.at(-1)?.end ?? start, end);
  const offered = [...widened(found), ...under.flatMap(widened), { text }];
  const alternatives = offered.filter(
    (each, i) =>
      each.text !== before && offered.findIndex((other) => other.text === each.text) === i,
  );
  const { cue, reason, term, error_probability: doubt } = found;
  return { cue, start, end, before, text, reason, term, doubt, alternatives };
}

function layOut(text, found, alikes, decisions) {
  const characters = [...text];
  let marks = [];
  const under = (span) => marks.filter((mark) => overlap(mark, span));
  const place = (mark) => {
    marks = [...marks.filter((other) => !overlap(other, mark)), mark].sort(byPosition);
  };
  for (const each of found) place(merged(characters, each, under(each)));
  for (const each of alikes) {
    const mark = merged(characters, each, under(each));
    const clashes = decisions.some((made) => overlap(made, mark) && byPosition(made, mark) !== 0);
    const isSpelt = visible(mark.text).includes(each.alternatives[0].text);
    if (!clashes && !isSpelt && !under(each).some((other) => other.term)) place(mark);
  }
  for (const made of decisions) {
    if (characters.slice(made.start, made.end).join("") !== made.before) continue;
    const same = marks.find((mark) => byPosition(mark, made) === 0);
    const mark = { reason: "typed", doubt: 0, alternatives: [], ...same, ...made, decided: true };
    if (isChanged(mark) && !mark.alternatives.some((each) => each.text === mark.text)) {
      mark.alternatives = [...mark.alternatives, { text: mark.text }];
    }
    place(mark);
  }
  return marks;
}

export class Review {
  /** What the server found, and the sound-alikes of `terms`. */
  found = [];
  alikes = [];
  /** Each is `{ id, decisions }`. Later ones overrule earlier ones. */
  steps = [];
  byDoubt = false;
  #all = null;

  constructor(cues) {
    this.cues = cues;
    this.marks = cues.map(() => []);
  }

  get terms() {
    const typed = this.steps.flatMap((step) => step.decisions.map((made) => made.term));
    return [...new Set(typed.filter(Boolean))];
  }

  /** Rebuild the marks of some cues or of all, and return the cues whose marks changed. */
  update(cues = this.cues.keys()) {
    const decisions = this.steps.flatMap((step) => step.decisions);
    const layers = [this.found, this.alikes, decisions].map(groupByCue);
    this.#all = null;
    return [...cues].filter((cue) => {
      const old = this.marks[cue];
      const its = layers.map((layer) => layer.get(cue) ?? []);
      this.marks[cue] = its.some((each) => each.length) ? layOut(this.cues[cue].text, ...its) : [];
      return JSON.stringify(old) !== JSON.stringify(this.marks[cue]);
    });
  }

  /** The cue's marks, with the strings between them. */
  pieces(cue) {
    const [characters, marks] = [[...this.cues[cue].text], this.marks[cue]];
    const upTo = (end, i) => visible(characters.slice(marks[i - 1]?.end ?? 0, end).join(""));
    return [
      ...marks.flatMap((mark, i) => [upTo(mark.start, i), mark]),
      upTo(undefined, marks.length),
    ];
  }

  all() {
    this.#all ??= this.marks.flat();
    return this.#all;
  }

  /** The mark that now stands where `place` was. */
  markAt(place) {
    return this.marks[place.cue].find((mark) => overlap(mark, place));
  }

  /** The next mark that passes, going round the end. `from` is a mark, or just `{ cue }`. */
  neighbour(from, step, passes = () => true) {
    const order = this.byDoubt ? byDoubt : byPosition;
    const origin = { start: -1, end: -1, doubt: Infinity, ...from };
    const marks = this.all()
      .filter(passes)
      .sort((a, b) => step * order(a, b));
    return marks.find((mark) => step * order(mark, origin) > 0) ?? marks[0];
  }

  /** The mark itself, and the undecided ones that ask the same question. */
  occurrences(mark) {
    return [
      mark,
      ...this.all().filter(
        (other) => !other.decided && byPosition(other, mark) && isSameQuestion(mark, other),
      ),
    ];
  }
}
