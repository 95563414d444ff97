"use strict";

// A number is a pair [numerator, denominator] of BigInts, the denominator positive, so marking never rounds.

function decimal(text) {
  const [, sign, whole, places = "", exponent = "0"] = /^([-+]?)(\d*)(?:\.(\d*))?(?:e([-+]?\d{1,3}))?$/i.exec(text) ?? [];
  if (!whole && !places) return null;
  const top = BigInt(whole + places) * (sign === "-" ? -1n : 1n);
  const shift = BigInt(Number(exponent) - places.length);
  return shift < 0n ? [top, 10n ** -shift] : [top * 10n ** shift, 1n];
}

// Returns the number that was typed, or a sentence that says why it is none.
function typedNumber(typed) {
  let text = typed.replace(/[¼-¾⅐-⅞]/g, " $&").normalize("NFKC").replace(/[−–]/g, "-").replace(/⁄/g, "/").trim();
  text = text.replace(/^([-+])\s+/, "$1");
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text)) return "That comma could mark decimals or thousands. Use a point, or nothing.";
  const grouped = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text);
  text = text.replaceAll(",", grouped ? "" : ".");
  const mixed = /^([-+]?)(\d+)\s+(\d+)\s*\/\s*(\d+)$/.exec(text);
  if (mixed) text = `${mixed[1]}${BigInt(mixed[2]) * BigInt(mixed[4]) + BigInt(mixed[3])}/${mixed[4]}`;
  const terms = text.split("/").map((term) => decimal(term.trim()));
  if (terms.length > 2 || terms.includes(null)) return "Type a number, such as 1.25 or 5/4.";
  const [[a, b], [c, d] = [1n, 1n]] = terms;
  if (c === 0n) return "That divides by zero.";
  return c < 0n ? [-a * d, -b * c] : [a * d, b * c];
}

function within(value, element) {
  const atMost = ([a, b], [c, d]) => a * d <= c * b;
  return atMost(decimal(element.dataset.low), value) && atMost(value, decimal(element.dataset.high));
}

// Each marker shows the feedback that applies, and returns whether the answer is right, or why it cannot be marked.

function markNumber(form) {
  const box = form.elements.number;
  const value = typedNumber(box.value);
  if (typeof value === "string") return value;
  for (const note of form.querySelectorAll(".feedback")) note.hidden = !within(value, note);
  return within(value, box);
}

function markChoices(form) {
  const inputs = [...form.querySelectorAll("input")];
  if (!inputs.some((input) => input.checked)) return "Choose an answer first.";
  for (const note of form.querySelectorAll("li:has(:checked) .feedback")) note.hidden = false;
  return inputs.every((input) => input.checked === ("correct" in input.dataset));
}

const marked = [...document.forms].filter((form) => !form.classList.contains("written"));

function showScore() {
  const total = (forms) => forms.reduce((sum, form) => sum + Math.round(100 * form.dataset.points), 0) / 100;
  const right = marked.filter((form) => form.dataset.mark === "right");
  const rest = marked.length < document.forms.length ? ", not counting written answers" : "";
  document.getElementById("score").textContent = `Score: ${total(right)} of ${total(marked)}${rest}`;
}

function clear(form) {
  delete form.dataset.mark;
  form.querySelector("output").textContent = "";
  for (const note of form.querySelectorAll(".feedback")) note.hidden = true;
  showScore();
}

for (const form of marked) {
  form.addEventListener("input", () => clear(form));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    clear(form);
    const result = form.classList.contains("number") ? markNumber(form) : markChoices(form);
    if (typeof result === "boolean") form.dataset.mark = result ? "right" : "wrong";
    form.querySelector("output").textContent = { right: "Correct.", wrong: "Not correct." }[form.dataset.mark] ?? result;
    showScore();
  });
}
showScore();
