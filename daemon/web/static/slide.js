import { make } from "./dom.js";

const FIT_STEPS = 8;

/** What a slide looks like. Why it is there, or which page is being read, must not make it fade in again. */
export const looks = (slide) => slide && { label: slide.label, wordings: slide.wordings };

/** Themes style this markup, so its class names are public. */
export function slideElement({ label, wordings }) {
  const texts = wordings.map(({ text, language, rtl }) =>
    make("blockquote", { className: "text", lang: language, dir: rtl ? "rtl" : "auto" }, text),
  );
  const names = wordings.map(({ translation, instead_of }) =>
    instead_of ? `${translation} (not in ${instead_of})` : translation,
  );
  const copyrights = new Set(wordings.map(({ copyright }) => copyright).filter(Boolean));
  const slide = make(
    "figure",
    { className: "slide" },
    make("div", { className: "texts" }, ...texts),
    make(
      "figcaption",
      { className: "caption" },
      make("bdi", { className: "reference" }, label),
      " ",
      make("bdi", { className: "translation" }, names.join(" / ")),
      ...[...copyrights].map((line) => make("small", { className: "copyright" }, make("bdi", {}, line))),
    ),
  );
  slide.classList.toggle("two", wordings.length > 1);
  slide.classList.toggle("rtl", wordings[0].rtl);
  return slide;
}

/** Gives a slide the largest type, up to its own --size, at which all of it is inside its box. */
export function fit(slide) {
  const fitsAt = (scale) => {
    slide.style.setProperty("--fit", scale);
    return slide.scrollHeight <= slide.clientHeight && slide.scrollWidth <= slide.clientWidth;
  };
  if (fitsAt(1)) return;
  let [small, large] = [0.05, 1];
  for (let step = 0; step < FIT_STEPS; step++) {
    const middle = (small + large) / 2;
    if (fitsAt(middle)) small = middle;
    else large = middle;
  }
  fitsAt(small);
}

export const fitAll = () => document.querySelectorAll(".slide").forEach(fit);

export function keepFitted() {
  addEventListener("resize", fitAll);
  document.fonts.addEventListener("loadingdone", fitAll);
  // Fetched now, so that the first verse of the service does not arrive in another face.
  for (const family of ["Literata", "Inter"]) document.fonts.load(`1em ${family}`).catch(() => {});
}

/** Puts a slide, or nothing, in a box at once. */
export function place(box, slide) {
  box.replaceChildren(...(slide ? [slideElement(slide)] : []));
  if (slide) fit(box.firstChild);
}
