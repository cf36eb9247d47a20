// The box in which the user retypes one cue. It opens with the current mark selected.
import { make } from "./dom.js";
import { decisionOf, visible } from "./marks.js";
import { complain } from "./notices.js";

export class Typing {
  #phrases = [];

  /** `submit(line, everywhere)` may throw, which leaves the box open. */
  constructor(row, pieces, place, submit, onClose) {
    Object.assign(this, { place, submit, onClose });
    this.marks = pieces.filter((piece) => piece.reason).map(decisionOf);
    const texts = pieces.map((piece) => visible(piece.text ?? piece));
    this.shown = texts.join("");
    this.box = make("textarea", { className: "text", value: this.shown, spellcheck: false });
    this.box.addEventListener("keydown", (event) => this.#onKey(event));
    this.box.addEventListener("compositionend", (event) => this.#phrases.push(event.data));
    row.classList.add("typing");
    row.append(this.box);
    this.box.focus();
    const index = pieces.indexOf(place);
    const start = texts.slice(0, index < 0 ? undefined : index).join("").length;
    this.box.setSelectionRange(start, start + (texts[index]?.length ?? 0));
  }

  #onKey(event) {
    // These keys belong to the input method. Safari marks its last one only by this code.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Escape") this.close();
    if (event.key !== "Enter") return;
    event.preventDefault();
    this.apply(event.shiftKey);
  }

  /** Whether the box could be closed. */
  async apply(everywhere = false) {
    if (this.box.readOnly) return false;
    const line = {
      cue: this.place.cue,
      marks: this.marks,
      typed: this.box.value,
      phrases: this.#phrases,
    };
    this.box.readOnly = true;
    try {
      if (line.typed !== this.shown) await this.submit(line, everywhere);
      this.close();
      return true;
    } catch (error) {
      complain(error);
      this.box.readOnly = false;
      return false;
    }
  }

  close() {
    if (!this.box.isConnected) return;
    this.box.parentElement.classList.remove("typing");
    this.box.remove();
    this.onClose();
  }
}
