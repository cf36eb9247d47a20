// Opens the review that the address names, or else asks for files.
import { button, byId, make } from "./dom.js";
import { Editor } from "./editor.js";
import { drawRecent, Files } from "./files.js";
import { listen } from "./keys.js";
import { Review } from "./marks.js";
import { clearNotice, complain, showNotice } from "./notices.js";
import { Player } from "./player.js";
import { offerSaving } from "./saving.js";
import { ask, pageOf, urlOf } from "./server.js";
import { say, switchLanguage, translatePage } from "./strings.js";

const POLL_MS = 300;
const player = new Player();
const files = new Files(player, open, watch);
let editor;
let version;
let timer;

function showProgress({ stage, lines, error }) {
  const total = editor.review.cues.length;
  if (stage === "done") return clearNotice("progress");
  if (stage === "failed") {
    const retry = () => ask("POST", `${editor.path}/correction`).then(watch);
    return showNotice("progress", "error", say("failed", error), button(retry, "", say("retry")));
  }
  showNotice(
    "progress",
    "",
    say(stage, lines, total),
    make("progress", lines ? { value: lines / total } : {}),
  );
}

/** Follow the correction until it ends, and show its marks as they come. */
async function watch() {
  let isOver = false;
  try {
    const progress = await ask("GET", `${editor.path}/progress`);
    const hasNews =
      progress.version !== version || editor.isCorrected !== (progress.stage === "done");
    if (progress.version !== version)
      editor.review.found = await ask("GET", `${editor.path}/marks`);
    version = progress.version;
    editor.isCorrected = progress.stage === "done";
    showProgress(progress);
    if (hasNews) editor.refresh();
    isOver = ["done", "failed"].includes(progress.stage);
  } catch (error) {
    showNotice("progress", "error", error.message);
  }
  clearTimeout(timer);
  if (!isOver) timer = setTimeout(watch, POLL_MS);
}

async function open(review) {
  const path = `/${review}`;
  const { name, cues, audio, replaceable } = await ask("GET", path);
  history.replaceState(null, "", pageOf(review));
  document.title = `${name} · asrfix`;
  byId("name").textContent = name;
  if (audio && !player.name) player.load(audio, urlOf(`${path}/audio`));
  Object.assign(files, { path, name });
  editor = new Editor(path, new Review(cues), player);
  await editor.loadSteps();
  await watch();
  byId("start").hidden = true;
  for (const each of document.querySelectorAll(".opened")) each.hidden = false;
  document.body.classList.add("has-review");
  editor.refresh();
  listen(editor);
  offerSaving(editor, name, replaceable);
  addEventListener("focus", () => editor.loadSteps().catch(() => {}));
}

async function start() {
  const review = new URLSearchParams(location.search).get("review");
  if (review) await open(review).then(() => files.update(), complain);
  if (editor) return;
  byId("start").hidden = false;
  await drawRecent();
}

translatePage();
history.scrollRestoration = "manual";
byId("home").href = pageOf();
byId("language").addEventListener("click", switchLanguage);
addEventListener("unhandledrejection", (event) => complain(event.reason));
new ResizeObserver(() => {
  document.body.style.setProperty("--top-height", `${byId("top").offsetHeight}px`);
}).observe(byId("top"));
start();
