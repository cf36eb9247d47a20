// The dialog that saves the transcript as the page shows it.
import { byId, make } from "./dom.js";
import { decisionOf, isChanged } from "./marks.js";
import { request } from "./server.js";
import { say } from "./strings.js";

function download(name, blob) {
  make("a", { href: URL.createObjectURL(blob), download: name }).click();
  return say("downloaded", name);
}

function onClick(id, save) {
  const show = (textContent, className) =>
    Object.assign(byId("saving-result"), { textContent, className });
  byId(id).addEventListener("click", () =>
    save().then(
      (text) => show(text, ""),
      (error) => show(error.message, "error"),
    ),
  );
}

export function offerSaving(editor, name, replaceable) {
  const { review, path } = editor;
  const copyName = name.replace(/(\.[^.]*)?$/, ".corrected$1");
  const marks = (passes) => review.all().filter(passes).map(decisionOf);
  byId("download").textContent = say("download", copyName);
  Object.assign(byId("replace"), { textContent: say("replace", name), hidden: !replaceable });

  byId("open-saving").addEventListener("click", async () => {
    if (editor.typing && !(await editor.typing.apply())) return;
    const unchecked = marks((mark) => isChanged(mark) && !mark.decided).length;
    byId("saving-summary").textContent = [
      say("summary", marks(isChanged).length),
      unchecked ? say("unchecked", unchecked) : "",
      editor.isCorrected ? "" : say("unfinished"),
    ].join("");
    byId("terms").value = review.terms.join("\n");
    byId("learnt").hidden = !review.terms.length;
    byId("saving-result").textContent = "";
    byId("saving").showModal();
  });
  onClick("download", async () => {
    const response = await request("POST", `${path}/copy`, marks(isChanged));
    return download(copyName, await response.blob());
  });
  onClick("replace", async () => {
    await request("POST", `${path}/replacement`, {
      shown: marks(isChanged),
      decided: marks((mark) => mark.decided),
    });
    return say("replaced", name);
  });
  onClick("download-terms", async () =>
    download("terms.txt", new Blob([`${byId("terms").value.trim()}\n`])),
  );
}
