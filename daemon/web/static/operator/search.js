import { byId, make } from "../dom.js";
import { address } from "../feed.js";
import { send } from "./send.js";

const TYPING_MS = 120;
const PATIENCE_MS = 10000;
const RESULTS = 8;

const [query, results] = [byId("query"), byId("results")];
let typing;
let asked = null; // the latest search: its words, and the promise of its results being drawn

function choose(command, ref) {
  send(command, ref);
  close();
}

function close() {
  query.value = "";
  query.blur();
  search();
}

function row({ ref, label, text }) {
  const show = make(
    "button",
    { className: "take", ariaLabel: `Show ${label}`, onclick: () => choose("goto", ref) },
    make("b", {}, label),
    make("span", { className: "verse", dir: "auto" }, text),
  );
  const preview = make(
    "button",
    { className: "peek", ariaLabel: `Preview ${label}`, onclick: () => choose("preview", ref) },
    "Preview",
  );
  return make("li", { className: "result" }, show, preview);
}

/** A typed range comes back verse by verse. Its first row stands for the whole, so the screen says "of 28-30". */
function withRange(hits, words) {
  const [, from, to] = words.match(/^[^,;]*\d[:. ](\d+) ?[-–] ?(\d+(?::\d+)?)$/) ?? [];
  const [first, ...rest] = hits;
  if (rest[0]?.match !== "reference" || !first.label.endsWith(`:${from}`)) return hits;
  const range = `${first.label}-${to}`;
  return [{ ...first, ref: range, label: range }, ...rest];
}

async function rowsFor(words) {
  const note = (text) => [make("li", { className: "note" }, text)];
  try {
    const url = address("/api/v1/search", { q: words, top: RESULTS });
    const found = await (await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) })).json();
    if (found.error) return note(found.error);
    return found.length ? withRange(found, words).map(row) : note("Nothing found.");
  } catch {
    return note("VerseCue did not answer.");
  }
}

function search() {
  clearTimeout(typing);
  const words = query.value.trim();
  if (!words) {
    asked = null;
    results.hidden = true;
  } else if (words !== asked?.words) {
    const drawn = rowsFor(words).then((rows) => {
      if (asked?.drawn !== drawn) return; // a slow answer to earlier words
      results.replaceChildren(...rows);
      results.hidden = false;
      const first = results.querySelector(".result");
      if (first) highlight(first);
      else asked = null; // so that Enter asks again after a failure
    });
    asked = { words, drawn };
  }
}

function highlight(result) {
  if (!result) return;
  results.querySelector(".chosen")?.classList.remove("chosen");
  result.classList.add("chosen");
  result.scrollIntoView({ block: "nearest" });
}

/** Enter acts on the results of the words as they now stand, never on those of a few letters ago. */
async function enter(preview) {
  search();
  const mine = asked;
  await mine?.drawn;
  if (mine && mine === asked) results.querySelector(preview ? ".chosen .peek" : ".chosen .take")?.click();
}

export function startSearch() {
  query.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_MS);
  });
  query.addEventListener("keydown", (event) => {
    const chosen = results.querySelector(".chosen");
    const actions = {
      Enter: () => enter(event.shiftKey),
      Escape: close,
      ArrowDown: () => highlight(chosen?.nextElementSibling),
      ArrowUp: () => highlight(chosen?.previousElementSibling),
    };
    if (!actions[event.key] || event.isComposing) return;
    event.preventDefault();
    actions[event.key]();
  });
}
