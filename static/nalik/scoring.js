// The scoring page. A key always answers the pair on the screen, and never waits for the server.
import { Deck } from "./deck.js";
import "./keys.js";
import { events, send, waiting } from "./outbox.js";

const root = document.querySelector("#scoring");
const find = (selector) => root.querySelector(selector);
const tally = (state) => find(`[data-tally="${state}"]`);
const ROUTES = { scored: "score", skipped: "skip", unscored: "erase" };
const LONGEST_LOOK_SECONDS = 300;
const commentDialog = document.querySelector("#comment-dialog");
const commentField = document.querySelector("#comment");

// Answers are stamped in the server's time, so that two devices' clocks need not agree.
const clockOffset = Number(root.dataset.now) - Date.now();
let lastStamp = 0;
let shownAt = performance.now();
let secondsSpent = Number(find("#minutes").dataset.seconds);
let hasAnswered = false;
const undoable = [];

const deck = new Deck(root, {
  onChange: render,
  onArrival(card) {
    const entry = waiting().find((each) => each.slot === card.dataset.id);
    if (entry) mark(card, entry.state, entry.body.value ?? "");
    const noted = waiting().find((each) => each.slot === `${card.dataset.id}:note`)?.body;
    if (noted) Object.assign(card.dataset, { comment: noted.comment, flagged: noted.is_flagged ? "yes" : "" });
  },
});

function mark(card, state, value) {
  tally(card.dataset.state).textContent--;
  tally(state).textContent++;
  Object.assign(card.dataset, { state, value });
}

function stamp() {
  lastStamp = Math.max(lastStamp + 1, Date.now() + clockOffset);
  return new Date(lastStamp).toISOString();
}

const address = (id, route) => root.dataset.answerUrl.replace("0/score", `${id}/${route}`);

function note(card, changes) {
  const { id, comment, flagged } = Object.assign(card.dataset, changes);
  hasAnswered = true;
  const body = { comment, is_flagged: Boolean(flagged), noted_at: stamp() };
  send({ slot: `${id}:note`, id, body, url: address(id, "note") });
}

function answer(card, state, value = "") {
  const { id } = card.dataset;
  const seconds = Math.min((performance.now() - shownAt) / 1000, LONGEST_LOOK_SECONDS);
  secondsSpent += seconds;
  const body = {
    answered_at: stamp(),
    seconds,
    ...(state === "scored" && { value: Number(value) }),
  };
  shownAt = performance.now();
  hasAnswered = true;
  mark(card, state, value);
  send({ slot: id, id, state, body, url: address(id, ROUTES[state]) });
}

function answerCurrent(state, value) {
  const card = deck.current;
  undoable.push([card, card.dataset.state, card.dataset.value]);
  answer(card, state, value);
}

const commands = {
  back: () => deck.back(),
  forward() {
    if (deck.current.dataset.state === "scored") return deck.forward(), deck.refill();
    answerCurrent("skipped");
    deck.moveOn();
  },
  erase: () => answerCurrent("unscored"),
  undo() {
    const [card, state, value] = undoable.pop();
    deck.open(card);
    answer(card, state, value);
  },
  flag: () => note(deck.current, { flagged: deck.current.dataset.flagged ? "" : "yes" }),
  comment() {
    const card = deck.current;
    commentField.value = card.dataset.comment;
    commentDialog.firstElementChild.onsubmit = ({ submitter }) => {
      if (submitter.value) note(card, { comment: commentField.value });
    };
    commentDialog.showModal();
  },
  list() {
    const isOpen = !(find("#list").hidden = !find("#list").hidden);
    find('[data-command="list"]').setAttribute("aria-expanded", isOpen);
    refreshList();
  },
};

function render() {
  const card = deck.current;
  if (find("#current").firstElementChild !== card) {
    find("#current").replaceChildren(...(card ? [card] : []));
    shownAt = performance.now();
  }
  const state = card?.dataset.state;
  const count = (name) => Number(tally(name).textContent);
  const left = count("unscored") + count("skipped");
  const isFinished = !card && (left <= 0 || (deck.isComplete && !waiting().length));
  find("#finished").hidden = !isFinished;
  find("#loading").hidden = Boolean(card) || isFinished;
  find("#was-skipped").hidden = state !== "skipped";
  find('[data-label="skip"]').hidden = state === "scored";
  find('[data-label="next"]').hidden = state !== "scored";
  Object.assign(find(".tally progress"), { max: count("scored") + left || 1, value: count("scored") });
  for (const button of root.querySelectorAll("[data-score]")) {
    button.disabled = !card;
    button.setAttribute("aria-pressed", button.dataset.score === card?.dataset.value);
  }
  find("#minutes").textContent = Math.floor(secondsSpent / 60);
  find("#own-comment").textContent = card?.dataset.comment ?? "";
  find("#own-comment").hidden = !card?.dataset.comment;
  find('[data-command="flag"]').setAttribute("aria-pressed", Boolean(card?.dataset.flagged));
  const possible = {
    back: deck.behind.length,
    forward: card,
    comment: card,
    flag: card,
    erase: card && state !== "unscored",
    undo: undoable.length,
  };
  for (const [name, isPossible] of Object.entries(possible)) find(`[data-command="${name}"]`).disabled = !isPossible;
  const isWaiting = waiting().length > 0;
  find('[data-when="waiting"]').hidden = !isWaiting;
  find('[data-when="saved"]').hidden = isWaiting || !hasAnswered;
  for (const entry of root.querySelectorAll("[data-number]")) {
    if (entry.id === `entry-${card?.dataset.id}`) entry.setAttribute("aria-current", "true");
    else entry.removeAttribute("aria-current");
  }
}

function refreshList() {
  if (find("#list").hidden) return;
  const entries = find("#entries");
  const shown = entries.firstElementChild?.dataset.address ?? entries.dataset.url;
  htmx.ajax("GET", shown, { source: entries, target: entries }).catch(() => {});
}

root.addEventListener("click", ({ target, detail: clicks }) => {
  const { score, command, number } = target.closest("button")?.dataset ?? {};
  // The second half of a double click would score a pair that nobody has read.
  if (score !== undefined && clicks < 2) {
    answerCurrent("scored", score);
    deck.moveOn();
  }
  commands[command]?.();
  if (number) deck.jumpTo(number);
  render();
});

find("#jump").addEventListener("submit", (event) => {
  event.preventDefault();
  deck.jumpTo(find("#jump-number").value);
  // Or the next digit would be typed into the field, not given as a score.
  document.activeElement.blur();
  event.target.reset();
});

find("#entries").addEventListener("htmx:afterSettle", render);
events.addEventListener("change", render);
events.addEventListener("saved", ({ detail: { entry, reply } }) => {
  if (entry.state && (reply.state !== entry.state || reply.value !== (entry.body.value ?? null))) {
    find("#superseded").hidden = false;
    const card = [...deck.behind, deck.current, ...deck.ahead].find((each) => each?.dataset.id === entry.id);
    if (card) mark(card, reply.state, reply.value ?? "");
  }
  if (!deck.current) deck.refill();
  if (!waiting().length) refreshList();
});
// Time in another tab is not time spent on the pair.
document.addEventListener("visibilitychange", () => (shownAt = performance.now()));

deck.takeArrivals();
render();
window.addEventListener("load", () => deck.refill());
