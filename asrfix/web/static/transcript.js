// The transcript, drawn as text with its marks in place.
import { byId, clock, make } from "./dom.js";
import { isChanged, visible } from "./marks.js";

const CUES_IN_SECTION = 50;

function drawMark(mark, index) {
  const [before, text] = [mark.before, mark.text].map(visible);
  const state = mark.decided ? "decided" : isChanged(mark) ? "changed" : "doubted";
  const change = [before && make("del", "", before), text && make("ins", "", text)];
  const element = make("span", `mark ${state}`, state === "changed" || !text ? change : text);
  element.dataset.index = index;
  return element;
}

export class Transcript {
  constructor(review) {
    this.review = review;
    this.rows = review.cues.map((_, cue) => this.#drawRow(cue));
    for (let first = 0; first < this.rows.length; first += CUES_IN_SECTION) {
      byId("transcript").append(
        make("section", "", this.rows.slice(first, first + CUES_IN_SECTION)),
      );
    }
    // The language picks the characters' shapes, whatever the interface's is.
    byId("transcript").lang = review.cues.some((cue) => /\p{Script=Han}/u.test(cue.text))
      ? "zh"
      : "en";
  }

  #drawRow(cue) {
    const { times, speaker, line } = this.review.cues[cue];
    const isTurn = speaker && speaker !== this.review.cues[cue - 1]?.speaker;
    const when = make("span", "when", times ? clock(times[0]) : line);
    const row = make(
      "div",
      "cue",
      isTurn && make("div", "speaker", speaker),
      when,
      this.#drawText(cue),
    );
    row.dataset.cue = cue;
    return row;
  }

  #drawText(cue) {
    const pieces = this.review.pieces(cue);
    return make(
      "div",
      "text",
      pieces.map((piece, i) => (i % 2 ? drawMark(piece, (i - 1) / 2) : piece)),
    );
  }

  redraw(cues) {
    for (const cue of cues)
      this.rows[cue].querySelector("div.text").replaceWith(this.#drawText(cue));
  }

  /** The mark or the cue that an element belongs to. */
  placeOf(element) {
    const row = element.closest(".cue");
    const cue = Number(row?.dataset.cue);
    return row && (this.review.marks[cue][element.closest(".mark")?.dataset.index] ?? { cue });
  }

  /** Highlight a mark or a cue, and return its element. */
  highlight(place) {
    for (const old of this.highlighted ?? []) old.classList.remove("current");
    const row = this.rows[place.cue];
    const mark = row.querySelectorAll(".mark")[this.review.marks[place.cue].indexOf(place)];
    this.highlighted = mark ? [row, mark] : [row];
    for (const each of this.highlighted) each.classList.add("current");
    return mark ?? row;
  }

  /** Scroll only if need be, so that the eye can stay where it is. */
  reveal(element) {
    const top = byId("top").offsetHeight;
    const panel = document.querySelector("aside");
    const bottom = getComputedStyle(panel).position === "fixed" ? panel.offsetTop : innerHeight;
    const [box, margin] = [element.getBoundingClientRect(), (bottom - top) / 8];
    if (box.top >= top + margin && box.bottom <= bottom - margin) return;
    element.style.scrollMarginTop = `${top + (bottom - top) / 3}px`;
    element.scrollIntoView();
  }
}
