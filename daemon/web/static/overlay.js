import { byId, make, onChange } from "./dom.js";
import { follow, options } from "./feed.js";
import { fit, fitAll, keepFitted, looks, slideElement } from "./slide.js";

const LEAVE_MS = 300;
const GRACE_MS = 15000; // a verse outlasts a restart of the daemon, but not its death

const screen = byId("screen");

const show = onChange((slide) => {
  const old = screen.querySelector(".slide:not(.leaving)");
  if (old) {
    old.classList.add("leaving");
    setTimeout(() => old.remove(), LEAVE_MS);
  }
  if (slide) {
    const element = slideElement(slide);
    element.classList.toggle("following", Boolean(old));
    fit(screen.appendChild(element));
  }
});

/** The old sheet stays until the new one has arrived, so that the verse is never seen bare. */
function wear(href) {
  const wanted = document.querySelector("link.theme:last-of-type");
  if (wanted?.getAttribute("href") === href) return;
  const sheet = make("link", { className: "theme", rel: "stylesheet", href });
  sheet.onload = sheet.onerror = ({ type }) => {
    while (sheet.previousElementSibling?.matches(".theme")) sheet.previousElementSibling.remove();
    if (type === "error") sheet.removeAttribute("href"); // so that the next state asks for it again
    screen.classList.add("dressed");
    fitAll();
  };
  document.head.append(sheet);
}

let abandon;
keepFitted();
document.documentElement.style.backgroundColor = options.get("backdrop") ?? "";
follow("screen", {
  state({ live, on_air, opacity, theme, themes }) {
    const pinned = options.get("theme")?.toLowerCase();
    wear(themes[Object.keys(themes).includes(pinned) ? pinned : theme]);
    screen.style.opacity = opacity;
    show(on_air ? looks(live) : null);
  },
  connected(connected) {
    clearTimeout(abandon);
    if (!connected) abandon = setTimeout(() => show(null), GRACE_MS);
  },
});
