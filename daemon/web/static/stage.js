import { byId, onChange } from "./dom.js";
import { follow } from "./feed.js";
import { keepFitted, looks, place } from "./slide.js";

const showCurrent = onChange((slide) => place(byId("current"), slide));
const showUpcoming = onChange((slide) => place(byId("upcoming"), slide));

function tellTime() {
  byId("clock").textContent = new Date().toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
}

tellTime();
setInterval(tellTime, 1000);
keepFitted();
follow("screen", {
  state({ live, upcoming, on_air }) {
    byId("notice").textContent = on_air ? "" : "Off air";
    showCurrent(on_air ? looks(live) : null);
    showUpcoming(on_air && live ? looks(upcoming) : null);
  },
  connected(connected) {
    document.body.classList.toggle("lost", !connected);
    if (!connected) byId("notice").textContent = "Lost VerseCue. Reconnecting…";
  },
});
