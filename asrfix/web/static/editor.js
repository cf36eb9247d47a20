// What the user can do to a review. Each decision shows at once, and is stored in the background.
import { byId } from "./dom.js";
import { byPosition, decisionOf } from "./marks.js";
import { clearNotice, complain, tell } from "./notices.js";
import { drawPanel } from "./panel.js";
import { ask, Outbox } from "./server.js";
import { say } from "./strings.js";
import { Transcript } from "./transcript.js";
import { Typing } from "./typing.js";

const isOpen = (mark) => !mark.decided;

export class Editor {
  /** A mark, or just `{ cue }`. */
  current = { cue: 0 };
  typing = null;
  isCorrected = false;
  #isUntouched = true;
  #playing = null;

  constructor(path, review, player) {
    Object.assign(this, { path, review, player });
    this.transcript = new Transcript(review);
    this.outbox = new Outbox(path);
    player.onTime = (time) => this.#follow(time);
  }

  /** Show new marks or steps, and stay at the same place. */
  refresh(cues) {
    this.transcript.redraw(this.review.update(cues));
    const first = this.#isUntouched && this.review.neighbour({ cue: 0 }, 1, isOpen);
    // Someone who has scrolled on to read is not pulled back when the first marks arrive.
    if (first) this.#show(first, scrollY === 0);
    else this.#show(this.review.markAt(this.current) ?? { cue: this.current.cue }, false);
  }

  #show(place, scroll) {
    this.current = place;
    const marks = this.review.all();
    const decided = marks.filter((mark) => mark.decided).length;
    byId("count").textContent = marks.length ? say("count", decided, marks.length) : "";
    byId("decided").value = decided / (marks.length || 1);
    byId("undo").disabled = !this.review.steps.length;
    drawPanel(this);
    const element = this.transcript.highlight(place);
    if (!scroll || this.typing) return;
    element.tabIndex = -1;
    if (!document.querySelector("dialog[open]")) element.focus({ preventScroll: true });
    this.transcript.reveal(element);
  }

  select(place = this.current) {
    const isNewLine = place.cue !== this.current.cue;
    this.#isUntouched = false;
    this.#show(place, true);
    if (isNewLine && place.reason && this.player.name && byId("autoplay").checked) {
      this.player.play(this.review.cues[place.cue].times);
    }
  }

  moveByMark(step) {
    this.select(this.review.neighbour(this.current, step));
  }

  moveByLine(step) {
    const cue = Math.min(Math.max(this.current.cue + step, 0), this.review.cues.length - 1);
    this.select(this.review.marks[cue].find(isOpen) ?? { cue });
  }

  #moveOn(from) {
    this.select(this.review.neighbour(from, 1, isOpen) ?? { cue: from.cue });
  }

  reorder(byDoubt) {
    this.review.byDoubt = byDoubt;
    byId("order").value = byDoubt ? "doubt" : "position";
    this.select(this.review.neighbour({ cue: 0 }, 1, isOpen));
  }

  /** 0 is the original, and the alternatives count from 1. */
  choose(number, everywhere = false) {
    const mark = this.current;
    if (!mark.reason) return;
    if (number > mark.alternatives.length) return number === 1 && this.type();
    const textFor = (each) => {
      if (number < 2) return number ? each.alternatives[0].text : each.before;
      return each.before === mark.before ? mark.alternatives[number - 1].text : null;
    };
    const chosen = everywhere ? this.review.occurrences(mark) : [mark];
    const decisions = chosen
      .map((each) => ({ ...decisionOf(each), text: textFor(each), term: undefined }))
      .filter((made) => made.text !== null);
    this.#decide(decisions);
    if (decisions.length > 1) tell(say("applied", decisions.length));
    this.#moveOn(mark);
  }

  #decide(decisions) {
    const step = { id: crypto.randomUUID(), decisions };
    this.review.steps.push(step);
    this.outbox.add("PUT", `${this.path}/steps/${step.id}`, decisions);
    this.#isUntouched = false;
    clearNotice("action");
    this.refresh(decisions.map((made) => made.cue));
  }

  undo() {
    const step = this.review.steps.pop();
    if (!step) return;
    this.outbox.add("DELETE", `${this.path}/steps/${step.id}`);
    clearNotice("action");
    const terms = new Set(this.review.terms);
    const isStale = this.review.alikes.some((mark) => !terms.has(mark.term));
    this.review.alikes = this.review.alikes.filter((mark) => terms.has(mark.term));
    this.refresh(isStale ? undefined : step.decisions.map((made) => made.cue));
    const [first = this.current] = step.decisions;
    this.select(this.review.markAt(first) ?? { cue: first.cue });
  }

  type() {
    this.select();
    const place = this.current;
    const submit = (line, everywhere) => this.#retype(place, line, everywhere);
    const close = () => {
      this.typing = null;
      this.select();
    };
    this.typing = new Typing(
      this.transcript.rows[place.cue],
      this.review.pieces(place.cue),
      place,
      submit,
      close,
    );
    drawPanel(this);
  }

  async #retype(place, line, everywhere) {
    const decisions = await ask("POST", `${this.path}/retyping`, line);
    if (!decisions.length) return;
    const own =
      everywhere && place.reason && decisions.find((made) => byPosition(made, place) === 0);
    const others = own
      ? this.review.occurrences(place).filter((mark) => mark.cue !== place.cue)
      : [];
    const same = others.filter((mark) => mark.before === place.before);
    const known = this.review.terms;
    const learnt = [...new Set(decisions.map((made) => made.term))].filter(
      (term) => term && !known.includes(term),
    );
    this.review.alikes.push(...(await ask("POST", `${this.path}/sound-alikes`, learnt)));
    this.#decide([
      ...decisions,
      ...same.map((mark) => ({ ...decisionOf(mark), text: own.text, term: undefined })),
    ]);
    this.refresh();
    const proposed = this.review.all().filter((mark) => isOpen(mark) && learnt.includes(mark.term));
    if (proposed.length) tell(say("proposed", learnt.join("”, “"), proposed.length));
    // Someone who is reading line by line stays on their line.
    if (place.reason) this.#moveOn(place);
  }

  /** Take up the stored steps, which another tab may have added to. */
  async loadSteps() {
    await this.outbox.flush();
    const last = this.review.steps.at(-1);
    const steps = await ask("GET", `${this.path}/steps`);
    if (last !== this.review.steps.at(-1) || steps.at(-1)?.id === last?.id) return;
    this.review.steps = steps;
    this.refresh();
    if (!this.review.terms.length) return;
    ask("POST", `${this.path}/sound-alikes`, this.review.terms).then((alikes) => {
      this.review.alikes = alikes;
      this.refresh();
    }, complain);
  }

  play(playOn = false) {
    if (this.player.audio.paused)
      this.player.play(this.review.cues[this.current.cue].times, playOn);
    else this.player.audio.pause();
  }

  #follow(time) {
    const isNow = ({ times }) => time !== null && times && times[0] <= time && time < times[1];
    const cue = this.review.cues.findIndex(isNow);
    if (cue === this.#playing) return;
    this.transcript.rows[this.#playing]?.classList.remove("playing");
    this.transcript.rows[cue]?.classList.add("playing");
    this.#playing = cue;
    if (this.player.isPlayingOn && cue > this.current.cue && !this.typing) {
      this.#isUntouched = false;
      this.#show(this.review.marks[cue].find(isOpen) ?? { cue }, true);
    }
  }
}
