// The pairs that the browser holds: those behind, the current one, and those fetched ahead.
import { waiting } from "./outbox.js";

const FETCH_BELOW = 6;
const RETRY_MS = 3000;
const REMEMBERED = 200;

export class Deck {
  behind = [];
  ahead = [];
  current = null;
  isFetching = false;
  // Whether the server has said that it has no more.
  isComplete = false;
  #retry;

  constructor(root, { onArrival, onChange }) {
    this.url = root.dataset.cardsUrl;
    this.incoming = root.querySelector("#incoming");
    this.onArrival = onArrival;
    this.onChange = onChange;
  }

  #arrivals() {
    const cards = [...this.incoming.children];
    this.incoming.replaceChildren();
    const known = [...this.behind, this.current, ...this.ahead];
    return cards.map((card) => {
      // A card that we hold may carry an answer that the server has not seen yet.
      const held = known.find((each) => each?.dataset.id === card.dataset.id);
      if (!held) this.onArrival(card);
      return held ?? card;
    });
  }

  takeArrivals() {
    const cards = this.#arrivals();
    this.isComplete = cards.length === 0;
    const isNew = (card) => card !== this.current && !this.ahead.includes(card);
    const fresh = cards.filter((card) => card.dataset.state !== "scored" && isNew(card));
    this.ahead.push(...fresh);
    this.current ??= this.ahead.shift() ?? null;
    if (!this.current) this.isComplete = true;
  }

  async #fetch(values) {
    let isLoaded = false;
    const note = (event) => (isLoaded = event.detail.successful);
    this.incoming.addEventListener("htmx:afterRequest", note, { once: true });
    this.isFetching = true;
    const options = { source: this.incoming, target: this.incoming, values };
    await htmx.ajax("GET", this.url, options).catch(() => {});
    this.isFetching = false;
    return isLoaded;
  }

  async refill() {
    if (this.isFetching || this.ahead.length >= FETCH_BELOW) return;
    clearTimeout(this.#retry);
    const held = [this.current, ...this.ahead].filter(Boolean).map((card) => card.dataset.id);
    held.push(...waiting().map((entry) => entry.id));
    if (await this.#fetch({ held: held.join(",") })) this.takeArrivals();
    else this.isComplete = false;
    if (!this.current || !this.isComplete) this.#retry = setTimeout(() => this.refill(), RETRY_MS);
    this.onChange();
  }

  async jumpTo(number) {
    while (this.isFetching) await new Promise((resolve) => setTimeout(resolve, 20));
    const [card] = (await this.#fetch({ number })) ? this.#arrivals() : [];
    if (card) this.open(card);
    this.onChange();
  }

  open(card) {
    const others = (cards) => cards.filter((each) => each && each !== card);
    this.ahead = others([this.current, ...this.ahead]);
    this.behind = others(this.behind);
    this.current = card;
  }

  back() {
    if (this.behind.length) this.open(this.behind.at(-1));
  }

  forward() {
    if (this.current) {
      this.behind = [...this.behind.filter((card) => card !== this.current), this.current];
      this.behind = this.behind.slice(-REMEMBERED);
    }
    this.current = this.ahead.shift() ?? null;
  }

  // After an answer: on to the first unscored pair, or else to a skipped one.
  moveOn() {
    const rank = (card) => ["scored", "unscored", "skipped"].indexOf(card.dataset.state);
    this.ahead.sort((a, b) => rank(a) - rank(b));
    do this.forward();
    while (this.current?.dataset.state === "scored");
    this.refill();
  }
}
