// What every page does: copy buttons, dialogs, failed requests, and sending answers that still wait.
import { flush } from "./outbox.js";

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = document.querySelector(button.dataset.copy);
  field.select();
  // The clipboard API exists only on https and localhost.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.textContent = button.dataset.copied;
});

document.addEventListener("htmx:afterSwap", () => (document.querySelector("#request-failed").hidden = true));
// The scoring page fetches in the background, and retries by itself.
for (const name of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(name, ({ detail }) => {
    if (!detail.elt.closest("#scoring")) document.querySelector("#request-failed").hidden = false;
  });
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.querySelector(opener.dataset.opens).showModal();
  // A click on the backdrop, or on a toast, puts it away.
  if (target.matches("dialog.sheet")) target.close();
  target.closest(".toasts .notice")?.remove();
});

const tab = document.querySelector(".top nav [aria-current]");
tab?.parentElement.scrollTo(tab.offsetLeft - innerWidth / 3, 0);

window.addEventListener("load", flush);
