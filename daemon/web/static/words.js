import { make } from "./dom.js";

const SENTENCES_KEPT = 60;

/** Adds a transcript event to a box. The open sentence is rewritten until it is final. */
export function addWords(box, { text, final }) {
  box.querySelector(".open")?.remove();
  if (text) box.append(make("p", { className: final ? "" : "open", dir: "auto" }, text));
  while (box.children.length > SENTENCES_KEPT) box.firstChild.remove();
}
