import { byId, make } from "../dom.js";
import { actOnPlace } from "./cards.js";
import { send } from "./send.js";

const KEY_NAMES = { ArrowLeft: "←", ArrowRight: "→", PageUp: "PgUp", PageDown: "PgDn" };
const SLIDER_KEYS = /^(Arrow|Page|Home|End)/;

function shortcuts() {
  const isOn = (selector) => document.querySelector(selector).ariaPressed === "true";
  const buttons = [...document.querySelectorAll("[data-key]")].map((button) => ({
    keys: [button.dataset.key],
    help: button.dataset.help ?? button.ariaLabel,
    act: () => button.click(),
  }));
  return [
    {
      keys: [..."123456789"],
      name: "1–9",
      help: "Show that suggestion",
      act: (key) => actOnPlace("take", key),
    },
    { keys: ["d"], help: "Dismiss the first suggestion", act: () => actOnPlace("dismiss", 1) },
    { keys: ["/"], help: "Search: Enter shows, Shift+Enter previews", act: () => byId("query").focus() },
    {
      keys: ["m"],
      help: "Auto or assist",
      act: () => send("mode", isOn("[data-value=auto]") ? "assist" : "auto"),
    },
    { keys: ["b"], help: "Hide, or go back on air", act: () => send("on_air", !isOn("[data-command=show]")) },
    ...buttons,
  ];
}

export function startKeys() {
  const all = shortcuts();
  for (const {
    keys: [key],
    name,
    help,
  } of all) {
    const cap = make("kbd", {}, name ?? KEY_NAMES[key] ?? key.toUpperCase());
    byId("key-list").append(make("div", {}, make("dt", {}, cap), make("dd", {}, help)));
  }
  byId("help").addEventListener("click", () => byId("keys").showModal());

  // A slider that kept the focus after a drag would take the arrow keys meant for the verses.
  addEventListener("pointerup", ({ target }) => target.type === "range" && target.blur());

  addEventListener("keydown", (event) => {
    const { target } = event;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const taken =
      target.matches("select, [type=search]") || (target.type === "range" && SLIDER_KEYS.test(key));
    // Many keyboards need AltGr for brackets, and Windows reports it as Ctrl and Alt.
    const chord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    const shortcut = all.find(({ keys }) => keys.includes(key));
    if (!shortcut || taken || chord || byId("desk").inert || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (!event.repeat) shortcut.act(key); // a key held down must not run through the chapter
  });
}
