import { byId } from "../dom.js";
import { address } from "../feed.js";

const PATIENCE_MS = 5000;
const TOAST_MS = 5000;

let line = Promise.resolve();
let toastEnd;

export function toast(text) {
  Object.assign(byId("toast"), { textContent: text, hidden: false });
  clearTimeout(toastEnd);
  toastEnd = setTimeout(() => (byId("toast").hidden = true), TOAST_MS);
}

/** Commands go in the order they were pressed, and one that has waited too long does not go at all. */
export function send(command, value) {
  const request = {
    method: "POST",
    body: JSON.stringify({ command, value }),
    signal: AbortSignal.timeout(PATIENCE_MS),
  };
  line = line
    .then(() => fetch(address("/api/v1/command"), request))
    .then((response) => response.json())
    .then((reply) => reply.success || toast(reply.error))
    .catch(() => toast("VerseCue did not answer. Look at the screen before you press again."));
  return line;
}
