import { byId, make, onChange } from "../dom.js";
import { address, follow } from "../feed.js";
import { keepFitted, looks, place } from "../slide.js";
import { addWords } from "../words.js";
import { STRATEGIES, showCards, startCards } from "./cards.js";
import { startControls } from "./controls.js";
import { startKeys } from "./keys.js";
import { startSearch } from "./search.js";
import { send } from "./send.js";

const FLOOR_DB = -60;

const showLive = onChange((slide) => place(byId("live-slide"), slide));
const showPreview = onChange((slide) => place(byId("preview-slide"), slide));

const showPlaylist = onChange((labels, at) => {
  const item = (label, index) =>
    make("li", {}, make("button", { ariaCurrent: index === at, onclick: () => send("goto", label) }, label));
  byId("passages").replaceChildren(...labels.map(item));
});

const showHealths = onChange((healths) => {
  const item = ({ name, state, cause, cure }) =>
    make(
      "li",
      { className: `part ${state}`, title: state },
      make("b", {}, name),
      state !== "ready" && make("span", { className: "state" }, state),
      cause && make("p", {}, cause),
      cure && make("p", { className: "cure" }, cure),
    );
  const faults = healths.filter(({ faulty }) => faulty);
  const urgency = ({ faulty, cause }) => 2 * faulty + Boolean(cause);
  byId("healths").replaceChildren(...[...healths].sort((a, b) => urgency(b) - urgency(a)).map(item));
  const starting = healths.some(({ state }) => state === "starting");
  const [className, textContent] = faults.length
    ? ["warning", faults.length === 1 ? "1 problem" : `${faults.length} problems`]
    : starting
      ? ["starting", "Starting"]
      : ["ready", "All well"];
  Object.assign(byId("health-summary"), { className, textContent });
});

function showTally({ live, on_air }) {
  byId("live").dataset.tally = !on_air ? "off" : live ? "live" : "empty";
  byId("tally").textContent = on_air ? "Live" : "Off air";
  const by = live && (STRATEGIES[live.by] ?? "Operator");
  const page = live?.pages > 1 && `page ${live.page} of ${live.pages}`;
  Object.assign(byId("live-note"), {
    textContent: [by, page].filter(Boolean).join(" · "),
    title: live?.why ?? "",
  });
}

function whySpeechWaits({ listening, hold, restraints, mode }) {
  if (!listening) return "Not listening";
  if (hold) return "Hold is on: speech only suggests";
  if (restraints.length) return `Only suggesting: ${restraints.join("; ")}`;
  return mode === "assist" ? "Assist: speech only suggests" : "";
}

async function explainLoss() {
  byId("lost-cure").textContent = "Reconnecting… What you see here may be out of date. Is it still running?";
  const reply = await fetch(address("/api/v1/health")).then(
    (response) => response.json(),
    () => ({}),
  );
  if (reply.error) byId("lost-cure").textContent = reply.error;
}

const showControls = startControls();
startCards();
startSearch();
startKeys();
keepFitted();
for (const link of document.querySelectorAll("nav a")) link.href = address(link.pathname);

follow("operator", {
  state(state) {
    showTally(state);
    showLive(looks(state.live));
    showPreview(looks(state.preview));
    showCards(state);
    showControls(state);
    showPlaylist(state.playlist, state.playlist_at);
    showHealths(state.healths);
    byId("queue-note").textContent = byId("queue-note").title = whySpeechWaits(state);
    byId("listen-label").textContent = state.listening ? "Listening" : "Paused";
  },
  words: (words) => addWords(byId("words"), words),
  level: onChange((decibels) => {
    const shown = Math.min(0, Math.max(FLOOR_DB, decibels));
    byId("level").ariaValueNow = shown;
    byId("level").style.setProperty("--level", 1 - shown / FLOOR_DB);
  }),
  connected(connected) {
    byId("lost").hidden = connected;
    byId("desk").inert = !connected;
    if (connected) return;
    document.querySelector("dialog[open]")?.close();
    explainLoss();
  },
});
