"use strict";
const box = document.getElementById("filter");
// Opening more lists of pages than this would bury the findings.
const FEW = 20;
let index, openBefore;

// Full-width and half-width forms, capitals, katakana and hiragana all match each other.
const fold = (text) => text.normalize("NFKC").toLowerCase()
  .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));

// Every finding with no parts, with the text that it and its headings give, and what holds it.
function buildIndex() {
  const leaves = [], holders = [];
  function visit(element, above, chain) {
    if (element.matches("li")) {
      const parts = element.querySelector(":scope > .parts");
      const own = Array.from(element.children, (child) => child === parts ? "" : child.textContent);
      above += ` ${fold(own.join(" "))}`;
      if (!parts) return leaves.push({ element, text: above, chain });
    } else if (element.matches("section, .kind")) {
      above += ` ${fold(element.querySelector("h2, h3").firstChild.data)}`;
    } else if (!element.matches("ul, .rest, .parts")) {
      return;
    }
    holders.push(element);
    const below = [...chain, element];
    for (const child of element.children) visit(child, above, below);
  }
  for (const section of document.querySelectorAll("section:not(#depth)")) visit(section, "", []);
  return { leaves, holders, folds: Array.from(document.querySelectorAll("details")) };
}

function set(element, property, value) {
  if (element[property] !== value) element[property] = value;
}

// A pasted URL is encoded and has a host, unlike the site's own URLs here.
function wordsOf(query) {
  try { query = decodeURIComponent(query); } catch { /* a lone % is just text */ }
  return fold(query).replace(/https?:\/\/[^/\s]+(?=\/\S)/g, "").split(/\s+/).filter(Boolean);
}

function filter() {
  const { leaves, holders, folds } = index ??= buildIndex();
  const words = wordsOf(box.value), needed = new Set(), found = [];
  for (const { element, text, chain } of leaves) {
    const matches = words.every((word) => text.includes(word));
    set(element, "hidden", !matches);
    if (!matches) continue;
    found.push(element);
    for (const holder of chain) needed.add(holder);
  }
  for (const holder of holders) set(holder, "hidden", !needed.has(holder));
  for (const element of found.length <= FEW ? found : []) {
    const pages = element.querySelector("details"), text = fold(pages?.textContent ?? "");
    if (words.some((word) => text.includes(word))) needed.add(pages);
  }
  if (words.length) openBefore ??= new Set(folds.filter((each) => each.open));
  const open = words.length ? needed : openBefore;
  if (open) for (const each of folds) set(each, "open", open.has(each));
  if (!words.length) openBefore = undefined;
  document.body.classList.toggle("filtered", words.length > 0);
  document.getElementById("matches").textContent = !words.length ? "" :
    `${found.length.toLocaleString("en")} ${found.length === 1 ? "match" : "matches"}`;
  const top = document.querySelector("header").offsetHeight;
  if (words.length && scrollY > top) scrollTo(0, top);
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
// The filter may be hiding the section that a link in the headline leads to.
document.querySelector("header").addEventListener("click", (event) => {
  const hash = event.target.closest("a")?.hash;
  if (hash && !document.querySelector(hash).offsetParent) {
    box.value = "";
    filter();
  }
});
if (box.value) filter();
