"use strict";
const box = document.getElementById("filter");

// Full-width and half-width forms, capitals, katakana and hiragana all match each other.
const fold = (text) => text.normalize("NFKC").toLowerCase()
  .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60))
  // Windows and other systems type these two differently.
  .replace(/\u301c/g, "~").replace(/\u2212/g, "-");

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox])");
  if (event.key === "/" && !isTyping && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    box.focus();
  }
});

