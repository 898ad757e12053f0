import { byId } from "./dom.js";
import { follow, options } from "./feed.js";
import { addWords } from "./words.js";

const LINGER_MS = 12000; // then the last words go, rather than hang over the next song

const lines = byId("lines");
let expiry;

document.documentElement.style.backgroundColor = options.get("backdrop") ?? "";
follow("words", {
  words(words) {
    addWords(lines, words);
    clearTimeout(expiry);
    expiry = setTimeout(() => lines.replaceChildren(), LINGER_MS);
  },
  connected(connected) {
    byId("notice").textContent = connected ? "" : "Captions are reconnecting…";
  },
});
