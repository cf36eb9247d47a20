// Dropping and choosing files.
import { button, byId, make } from "./dom.js";
import { clearNotice, complain } from "./notices.js";
import { ask, pageOf } from "./server.js";
import { say } from "./strings.js";

const ROLES = ["transcript", "audio", "terms", "references"];
const MEDIA = /\.(mkv|flac|opus|m4a|wav|mp3|mp4)$/i;
const TERMS = /terms?\b|hotword|glossar|vocab|术语|術語|热词|熱詞|词表|詞表/i;
const TIMED = /\.(srt|vtt|ass|ssa|lrc|ctm|jsonl?)$/i;
const DOCUMENT = /\.(pdf|docx?|pptx?|md|html?)$/i;

/** Files that are dropped together, or outside the zones, are told apart by their names. */
function guessRoles(files, wantsTranscript) {
  const guess = ({ name, type }) => {
    if (/^(audio|video)\//.test(type) || MEDIA.test(name)) return "audio";
    return TERMS.test(name) && !TIMED.test(name) ? "terms" : "references";
  };
  const sorted = files.map((file) => ({ file, name: file.name, role: guess(file) }));
  const texts = sorted.filter(({ role, name }) => role === "references" && !DOCUMENT.test(name));
  const transcript = texts.find(({ name }) => TIMED.test(name)) ?? texts[0];
  if (wantsTranscript && transcript) transcript.role = "transcript";
  return sorted;
}

export class Files {
  /** The open review's path and name, and what the server holds for it. */
  path = null;
  name = null;
  #attached = [];
  /** Files that came before any transcript. */
  #early = [];

  /** `open(review)` shows a review, and `onChange()` says that it is being corrected again. */
  constructor(player, open, onChange) {
    Object.assign(this, { player, open, onChange });
    byId("open-files").addEventListener("click", () => byId("files").showModal());
    addEventListener("dragover", (event) => this.#onDrag(event));
    addEventListener("dragleave", (event) => event.relatedTarget || this.#hover(null));
    addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.#hover(null);
      this.#take([...event.dataTransfer.files], event.target.closest(".zone")?.dataset.role);
    });
    this.#draw();
  }

  #onDrag(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (this.path && !document.querySelector("dialog[open]")) byId("files").showModal();
    this.#hover(event.target.closest(".zone"));
  }

  #hover(target) {
    for (const zone of document.querySelectorAll(".zone"))
      zone.classList.toggle("over", zone === target);
  }

  async #take(files, zone) {
    const isNamed = zone && zone !== "transcript";
    const given = guessRoles(files, zone === "transcript" || !this.path);
    for (const each of given) if (isNamed && each.role !== "audio") each.role = zone;
    if (zone === "transcript" && given.length === 1 && given[0].role !== "audio")
      given[0].role = zone;
    clearNotice("action");
    byId("files").close();
    const [transcript, audio] = ROLES.map((role) => given.find((each) => each.role === role));
    this.#early.push(...given.filter(({ role }) => ROLES.indexOf(role) > 1));
    try {
      if (audio) this.player.load(audio.name, URL.createObjectURL(audio.file));
      if (transcript) await this.#openTranscript(transcript.file);
    } catch (error) {
      complain(error);
    }
    await this.update();
  }

  async #openTranscript(file) {
    const review = await ask("POST", "", file);
    if (!this.path) return this.open(review);
    for (const each of this.#early.splice(0))
      await ask("POST", `/${review}/files/${each.role}`, each.file);
    location.assign(pageOf(review));
  }

  /** Send what is waiting, and list what the review has. */
  async update() {
    if (this.path) {
      for (const { role, file } of this.#early.splice(0)) {
        await ask("POST", `${this.path}/files/${role}`, file).catch(complain);
      }
      this.#attached = await ask("GET", `${this.path}/files`);
      this.onChange();
    }
    this.#draw();
  }

  async #remove(file) {
    if (file.file) this.#early.splice(this.#early.indexOf(file), 1);
    else await ask("DELETE", `${this.path}/files/${file.role}/${encodeURIComponent(file.name)}`);
    await this.update();
  }

  #draw() {
    const own = [
      { role: "transcript", name: this.name },
      { role: "audio", name: this.player.name },
    ];
    const files = [...own, ...this.#attached, ...this.#early].filter((file) => file.name);
    const zones = ROLES.map((role) =>
      this.#drawZone(
        role,
        files.filter((file) => file.role === role),
      ),
    );
    document.querySelector(`#${this.path ? "files" : "start"} .zones`).replaceChildren(...zones);
  }

  #drawZone(role, files) {
    const input = make("input", { type: "file", hidden: true, multiple: role !== "audio" });
    input.addEventListener("change", () => this.#take([...input.files], role));
    const drawFile = (file) => {
      const remove = button(() => this.#remove(file), { ariaLabel: say("remove", file.name) }, "×");
      return make("div", "file", file.name, (file.removable || file.file) && remove);
    };
    const choose = button(
      () => input.click(),
      role === "transcript" && !this.path ? "primary" : "",
      say("choose"),
    );
    const hint = make("p", "faint", say(`${role}Hint`));
    const zone = make(
      "div",
      "zone",
      make("strong", "", say(role)),
      hint,
      files.map(drawFile),
      choose,
      input,
    );
    zone.dataset.role = role;
    return zone;
  }
}

export async function drawRecent() {
  const reviews = await ask("GET", "");
  const drawReview = ({ id, name, time }) => {
    const forget = () =>
      confirm(say("confirmForget", name)) && ask("DELETE", `/${id}`).then(drawRecent);
    const date = new Date(1000 * time).toLocaleString(document.documentElement.lang, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    return make(
      "li",
      "",
      make("a", { href: pageOf(id) }, name),
      make("span", "faint", date),
      button(forget, "", say("forget")),
    );
  };
  byId("recent").hidden = !reviews.length;
  document.querySelector("#recent ul").replaceChildren(...reviews.map(drawReview));
}
