// The queue as cards. A card is taken by its reference, never its place, and two rules keep it from sliding
// away: while a hand is at the list nothing moves, and a card that is still sliding into its place cannot be
// pressed, since the press was aimed at what was there before.
import { byId, make } from "../dom.js";
import { percent } from "./controls.js";
import { send, toast } from "./send.js";

const STILL_MS = 2000; // the list stays put this long after the pointer last moved over it
const SLIDE_MS = 400;

export const STRATEGIES = {
  direct: "Reference",
  quotation: "Quotation",
  semantic: "Meaning",
  reading: "Reading",
};

const list = byId("cards");
const cards = new Map(); // by reference
let latest = { queue: [], threshold: 1 };
let drawn = false;
let pressed = false;
let misaimed = false; // the latest press began while the cards were sliding
let stillness = null;

function newCard({ ref, label }) {
  const part = (name, tag = "span") => make(tag, { className: name });
  const take = make(
    "button",
    { className: "take", ariaLabel: `Show ${label}` },
    make("span", { className: "title" }, part("rank", "kbd"), make("b", {}, label), part("confidence")),
    Object.assign(part("verse"), { dir: "auto" }),
  );
  const dismiss = make("button", { className: "dismiss quiet", ariaLabel: `Dismiss ${label}` }, "×");
  const summary = make("summary", {}, part("strategy"), part("snippet", "q"));
  const reason = make("details", {}, summary, part("why", "p"));
  const card = make("li", { className: "card" }, take, dismiss, reason);
  card.dataset.ref = ref;
  for (const [command, button] of Object.entries({ take, dismiss })) {
    button.addEventListener("click", ({ detail: byPointer }) => {
      if (!(byPointer && misaimed)) act(command, card);
    });
  }
  return card;
}

function fill(card, { text, strategy, confidence, snippet, why }) {
  const parts = {
    verse: text,
    strategy: STRATEGIES[strategy],
    confidence: percent(confidence),
    snippet,
    why,
  };
  for (const [name, words] of Object.entries(parts)) {
    const element = card.querySelector(`.${name}`);
    if (element.textContent !== words) element.textContent = words;
  }
  card.dataset.strategy = strategy;
  card.classList.toggle("sure", confidence >= latest.threshold);
}

const sliding = (card) => card.getAnimations().some((animation) => animation.id === "slide");

const refuse = () => toast("The suggestions moved just as you pressed, so nothing was done.");

async function act(command, card) {
  await send(command, card.dataset.ref);
  clearTimeout(stillness);
  stillness = null;
  draw();
}

function draw() {
  const wanted = latest.queue.map((suggestion) => {
    if (!cards.has(suggestion.ref)) cards.set(suggestion.ref, newCard(suggestion));
    fill(cards.get(suggestion.ref), suggestion);
    return cards.get(suggestion.ref);
  });
  if (pressed || stillness) list.append(...wanted.filter((card) => !card.isConnected));
  else arrange(wanted);
  [...list.children].forEach((card, place) => {
    card.classList.toggle("gone", !wanted.includes(card));
    card.querySelector(".rank").textContent = place + 1;
  });
}

function arrange(wanted) {
  const before = [...list.children];
  const tops = new Map(before.map((card) => [card, card.offsetTop]));
  for (const card of before.filter((card) => !wanted.includes(card))) {
    cards.delete(card.dataset.ref);
    card.remove();
  }
  wanted.forEach(
    (card, place) => list.children[place] === card || list.insertBefore(card, list.children[place] ?? null),
  );
  wanted.forEach((card, place) => {
    if (before[place] === card || !drawn) return;
    const known = tops.has(card);
    const translate = [known ? `0 ${tops.get(card) - card.offsetTop}px` : "-24px 0", "0 0"];
    card.animate(
      { translate, opacity: [known ? 1 : 0, 1], pointerEvents: ["none", "none"] },
      { id: "slide", duration: SLIDE_MS, easing: "ease-out" },
    );
  });
}

function keepStill() {
  clearTimeout(stillness);
  stillness = setTimeout(() => {
    stillness = null;
    draw();
  }, STILL_MS);
}

export function startCards() {
  list.addEventListener("pointermove", keepStill);
  list.addEventListener("pointerdown", ({ target }) => {
    pressed = true;
    misaimed = target === list && [...list.children].some(sliding); // a sliding card lets presses through
    if (misaimed) refuse();
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      if (pressed) keepStill();
      pressed = false;
    });
  }
}

export function showCards({ queue, threshold }) {
  latest = { queue, threshold };
  draw();
  drawn = true;
}

/** For the keyboard: the card that is seen at this place, counting from 1. */
export function actOnPlace(command, place) {
  const card = list.children[place - 1];
  if (card && sliding(card)) refuse();
  else if (card) act(command, card);
}
