"use strict";
const box = document.getElementById("filter");
let groups;

// Full-width and half-width forms, capitals, katakana and hiragana all match each other.
const fold = (text) => text.normalize("NFKC").toLowerCase()
  .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));

function filter() {
  groups ??= Array.from(document.querySelectorAll("section"), (section) => [
    section,
    Array.from(section.querySelectorAll("li"), (entry) => [entry, fold(entry.textContent)]),
  ]);
  const words = fold(box.value).split(/\s+/).filter(Boolean);
  for (const [section, entries] of groups) {
    for (const [entry, text] of entries) {
      const hidden = !words.every((word) => text.includes(word));
      if (entry.hidden !== hidden) entry.hidden = hidden;
    }
    section.hidden = entries.every(([entry]) => entry.hidden);
  }
  document.getElementById("no-match").hidden =
    !words.length || groups.some(([section]) => !section.hidden);
}

// Text that an input method is still composing would empty the list at every key.
box.addEventListener("input", (event) => event.isComposing || filter());
box.addEventListener("compositionend", filter);
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== box && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    box.focus();
  }
});
if (box.value) filter();
