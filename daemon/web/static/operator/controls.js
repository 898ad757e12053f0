import { byId, make, onChange } from "../dom.js";
import { send } from "./send.js";

const SLIDER_REST_MS = 400; // a slider in hand is not moved by the echoes of where it just was

export const percent = (fraction) => `${Math.round(fraction * 100)}%`;
const button = (command, value) =>
  document.querySelector(`button[data-command="${command}"]${value ? `[data-value="${value}"]` : ""}`);

/** A switch asks for the opposite of what it shows, so that two operators pressing at once do not cancel out. */
function valueOf({ dataset, ariaPressed }) {
  if ("switch" in dataset) return ariaPressed !== "true";
  return Number(dataset.value) || dataset.value;
}

function slider(input) {
  let truth, resting, sending;
  const paint = () => {
    input.style.setProperty("--filled", percent(input.value));
    input.parentElement.querySelector("output").value = percent(input.value);
  };
  const follow = (value) => {
    truth = value;
    if (resting) return;
    input.value = value;
    paint();
  };
  input.addEventListener("input", async () => {
    paint();
    clearTimeout(resting);
    resting = true;
    if (sending) return;
    for (let sent; sent !== input.value;) {
      sending = true;
      await send(input.dataset.command, Number((sent = input.value)));
    }
    sending = false;
    resting = setTimeout(() => {
      resting = false;
      follow(truth);
    }, SLIDER_REST_MS);
  });
  return follow;
}

function chooser(select) {
  select.addEventListener("change", () => {
    send(select.dataset.command, select.value);
    select.blur(); // or the next shortcut key would choose again
  });
  const list = onChange((names) =>
    select.replaceChildren(...names.map((name) => make("option", { value: name }, name))),
  );
  const choose = onChange((_, chosen) => (select.value = chosen));
  return (names, chosen) => {
    list(names);
    choose(names, chosen);
  };
}

/** Wires every control that the page declares, and gives the function that makes them show a state. */
export function startControls() {
  for (const element of document.querySelectorAll("button[data-command]")) {
    element.addEventListener("click", () => send(element.dataset.command, valueOf(element)));
  }
  for (const element of document.querySelectorAll("[data-closes]")) {
    element.addEventListener("click", () => element.closest("dialog").close());
  }
  byId("new-service").addEventListener("click", () => byId("confirm-reset").showModal());
  const [threshold, opacity] = [slider(byId("threshold")), slider(byId("opacity"))];
  const [translation, theme] = [chooser(byId("translation")), chooser(byId("theme"))];

  return (state) => {
    threshold(state.threshold);
    opacity(state.opacity);
    translation(state.translations, state.translation);
    theme(Object.keys(state.themes), state.theme);
    button("hold").ariaPressed = state.hold;
    button("listen").ariaPressed = state.listening;
    button("show").ariaPressed = state.on_air;
    button("hide").ariaPressed = !state.on_air;
    for (const mode of ["auto", "assist"]) button("mode", mode).ariaPressed = state.mode === mode;
    for (const name of ["send_to_live", "add_to_queue"]) button(name).disabled = !state.preview;
    for (const name of ["next", "prev", "clear_playlist"]) button(name).disabled = !state.playlist.length;
  };
}
