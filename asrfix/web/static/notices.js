// Messages under the top bar. Each topic shows only its latest.
import { button, byId, make } from "./dom.js";
import { say } from "./strings.js";

export function clearNotice(topic) {
  byId(`notice-${topic}`)?.remove();
}

export function showNotice(topic, kind, text, ...controls) {
  const notice =
    byId(`notice-${topic}`) ?? byId("notices").appendChild(make("div", { id: `notice-${topic}` }));
  notice.className = `notice ${kind}`;
  if (notice.firstChild?.textContent !== text)
    notice.replaceChildren(make("span", "", text), ...controls);
}

/** For the outcome of one action. It goes with the next. */
export function tell(text, kind = "") {
  showNotice(
    "action",
    kind,
    text,
    button(() => clearNotice("action"), "", say("close")),
  );
}

export const complain = (error) => tell(error.message, "error");
