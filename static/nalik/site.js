// What every page does: copy buttons, failed requests, and sending answers that still wait.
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

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  // The scoring page fetches in the background and retries by itself.
  if (detail.elt.closest("#scoring")) return;
  if (detail.successful) document.querySelector("#request-failed").hidden = true;
});
for (const name of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(name, ({ detail }) => {
    if (!detail.elt.closest("#scoring")) document.querySelector("#request-failed").hidden = false;
  });
}

window.addEventListener("load", flush);
