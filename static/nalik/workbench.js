// The workbench from the keyboard: search, walk the list, choose.
import { isTyping } from "./keys.js";

const find = (selector) => document.querySelector(selector);

function focusResult(result) {
  const choice = result?.querySelector("[data-likely]") ?? [...(result?.querySelectorAll(".button, button") ?? [])].at(-1);
  choice?.focus({ preventScroll: true });
  if (choice) result.scrollIntoView({ block: "nearest" });
  return choice;
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isSearch = target.id === "id_q";
  if (find("dialog[open]") || (isTyping(target) && !isSearch)) return;
  const results = [...document.querySelectorAll(".result")];
  const place = results.indexOf(target.closest(".result"));
  if (key === "ArrowDown") {
    focusResult(results[place + 1]);
  } else if (key === "ArrowUp" && place >= 0) {
    if (!focusResult(results[place - 1])) find("#id_q").focus();
  } else if (["ArrowLeft", "ArrowRight"].includes(key) && target.dataset.pick) {
    results[place].querySelector(`[data-pick="${key === "ArrowLeft" ? "first" : "second"}"]`)?.focus();
  } else if (!isSearch && (key === "/" || event.code === "Slash")) {
    find("#id_q").select();
    find("#id_q").focus();
  } else {
    return;
  }
  event.preventDefault();
});

// After each step, the focus goes to where the next one is taken.
function focusNextStep() {
  const hasChosen = find("#tray .text");
  if (find("#save")) find("#save").focus({ preventScroll: true });
  else if (!hasChosen || !focusResult(find(".result"))) find("#id_q").focus();
}

document.addEventListener("htmx:afterSettle", ({ detail }) => {
  if (detail.target.id === "workbench") focusNextStep();
});
// A phone would cover the list with its keyboard.
if (matchMedia("(hover: hover)").matches) focusNextStep();
