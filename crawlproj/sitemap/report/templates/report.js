// It follows utils/templates/search_box.js, which gives `box` and `fold`.
const byId = (id) => document.getElementById(id);
const picker = byId("page"), data = JSON.parse(byId("data").textContent);
// A filter's links are drawn this many at a time.
const BATCH = 200;
const say = (phrase, value) => data.phrases[phrase].replace("{}", () => value);
const number = (count) => count.toLocaleString("en");
let index, openBefore, openBeforePrint;

function decoded(text) {
  try { return decodeURIComponent(text); } catch { return text; } // a lone % is just text
}

const pages = data.pages.map(([url, name, file], id) => ({ id, url, name, file }));
const placeOf = ([page, line, column, href, text]) =>
  ({ page: pages[page], line, column, href: data.texts[href], text: data.texts[text] });
const wordsIn = (place) => place.words ??=
  fold(`${place.page.name} ${place.page.file} ${place.href} ${place.text}`);

// Every finding with no parts, with the text that it and its headings give, and what holds it.
function buildIndex() {
  const leaves = [], holders = [];
  function visit(element, above, chain) {
    if (element.matches("li")) {
      const own = element.querySelectorAll(":scope > p");
      above += ` ${fold(Array.from(own, (child) => child.textContent).join(" "))}`;
      if (element.dataset.row) {
        const [target, ownPage, places] = data.rows[element.dataset.row];
        return leaves.push({
          element, chain, target, text: above, ownPage: pages[ownPage], places: places.map(placeOf),
          isQuiet: chain[0].matches(".quiet"), list: element.querySelector(".pages"),
        });
      }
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
  return { leaves, holders, folds: Array.from(document.querySelectorAll(".fold")) };
}

// The pages with exactly this URL, path or file. A live walk knows no files, so there
// index.html stands for its folder.
function pagesNamed(typed) {
  const same = (text) => decoded(text).normalize("NFC");
  const named = pages.filter((page) => [page.url, page.name, page.file].includes(typed));
  if (named.length) return named;
  const base = new URL(data.base);
  const isPath = typed.startsWith("/") || /^https?:/i.test(typed);
  let url;
  try { url = new URL(isPath ? typed : `./${typed}`, base); } catch { return []; }
  url.hash = "";
  const address = same(url.href), folder = address.replace(/\/index\.\w+$/, "/");
  const tests = [
    (page) => same(page.url) === address,
    (page) => page.file && same(base.href + page.file) === address,
    (page) => !page.file && same(page.url) === folder,
    (page) => same(page.url) === `${address}/`,
  ];
  return tests.map((test) => pages.filter(test)).find((found) => found.length) ?? [];
}

// A pasted URL is encoded and has a host, unlike the site's own URLs here.
const wordsOf = (query) =>
  fold(decoded(query)).replace(/https?:\/\/[^/\s]+(?=\/\S)/g, "").split(/\s+/).filter(Boolean);

// The findings in view, each with those of its links that are.
function view() {
  const { leaves } = index ??= buildIndex();
  const words = wordsOf(box.value), typed = picker.value.trim();
  const named = typed ? pagesNamed(typed) : [], urls = new Set(named.map(({ url }) => url));
  const withoutFile = pages.filter(({ url, file }) => !file && urls.has(url));
  const picked = typed && new Set([...named, ...withoutFile]), found = new Map();
  for (const leaf of leaves) {
    if (picked && leaf.isQuiet) continue;
    const left = words.filter((word) => !leaf.text.includes(word));
    const isWhole = !picked || picked.has(leaf.ownPage);
    const places = leaf.places.filter((place) => (isWhole || picked.has(place.page))
      && left.every((word) => wordsIn(place).includes(word)));
    if (places.length || (isWhole && !left.length)) found.set(leaf, places);
  }
  return found;
}

function pagesWithProblems() {
  const problems = (index ??= buildIndex()).leaves.filter((leaf) => !leaf.isQuiet);
  const found = problems.flatMap((leaf) => [leaf.ownPage, ...leaf.places.map(({ page }) => page)]);
  return new Set(found.filter(Boolean));
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// The same markup as the template's `place` macro.
function drawPlace({ page, line, column, href, text }) {
  const link = /^https?:/i.test(page.url) ? make("a", { href: page.url }, page.name) : page.name;
  const at = line ? [page.file, line, column].filter(Boolean).join(":") : "";
  const parts = [
    link, at && make("span", {}, at), href && make("code", {}, href), text && make("q", {}, text),
    make("button", { className: "pick", value: page.id }, say("Only this page")),
  ];
  return make("p", {}, ...parts.filter(Boolean).flatMap((part) => [part, " "]));
}

// Puts places where `button` stands, and leaves it there for those that remain.
function drawMore(button, most) {
  const drawn = document.createDocumentFragment();
  for (const place of button.places.splice(0, most)) drawn.append(drawPlace(place));
  button.before(drawn);
  button.textContent = say("{} more", number(button.places.length));
  if (!button.places.length) button.remove();
}

// A button from the template stands for the places that the file holds only as data.
function expand(button, most) {
  button.places ??= data.rows[button.closest("li").dataset.row][2].slice(button.value).map(placeOf);
  drawMore(button, most);
}

function showPlaces(leaf, places, most) {
  leaf.narrowed?.remove();
  leaf.list.hidden = places.length < leaf.places.length;
  if (!leaf.list.hidden) return;
  const button = make("button", { className: "more", places: [...places] });
  leaf.list.after(leaf.narrowed = make("div", { className: "pages" }, button));
  drawMore(button, most);
}

function set(element, property, value) {
  if (element[property] !== value) element[property] = value;
}

function show() {
  const found = view(), { leaves, holders, folds } = index, needed = new Set();
  const page = picker.value.trim(), query = box.value.trim(), isFiltered = Boolean(page || query);
  for (const leaf of leaves) {
    set(leaf.element, "hidden", !found.has(leaf));
    if (!found.has(leaf)) continue;
    if (leaf.list) showPlaces(leaf, found.get(leaf), page ? BATCH : 3);
    for (const holder of leaf.chain) needed.add(holder);
  }
  for (const holder of holders) set(holder, "hidden", !needed.has(holder));
  if (isFiltered) openBefore ??= new Set(folds.filter((each) => each.open));
  const open = isFiltered ? needed : openBefore;
  if (open) for (const each of folds) set(each, "open", open.has(each));
  if (!isFiltered) openBefore = undefined;
  document.body.classList.toggle("filtered", isFiltered);
  const matches = say(found.size === 1 ? "{} match" : "{} matches", number(found.size));
  byId("matches").textContent = isFiltered ? matches : "";
  const filters = [page && say("Page: {}", page), query && say("Filter: {}", query), matches];
  byId("view").textContent = isFiltered ? filters.filter(Boolean).join(" · ") : say("No filter");
  const top = document.querySelector("header").offsetHeight;
  if (isFiltered && scrollY > top) scrollTo(0, top);
}

function change() {
  const fields = Object.entries({ page: picker.value.trim(), q: box.value.trim() });
  const fragment = new URLSearchParams(fields.filter(([, value]) => value)).toString();
  show();
  history.replaceState(null, "", location.href.split("#")[0] + (fragment && `#${fragment}`));
}

function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  picker.value = fields.get("page") ?? "";
  box.value = fields.get("q") ?? "";
  if (index || picker.value || box.value) show();
}

// A spreadsheet would run a cell that begins like a formula, in full-width characters too.
function cell(value) {
  const text = String(value ?? ""), isFormula = /^\s*[=+\-@]|^[\t\r\n]/.test(text.normalize("NFKC"));
  return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function exportCsv() {
  const rows = [data.columns];
  for (const [{ element, chain, target, ownPage, isQuiet }, places] of view()) {
    const [section, kind] = chain, group = chain.find((each) => each.matches("li"));
    const level = isQuiet ? "note" : kind.querySelector("summary .urgent") ? "urgent" : "problem";
    const note = [element, group].map((each) => each?.querySelector(":scope > .note")).find(Boolean);
    const titles = [section, kind].map((each) => each.querySelector("h2, h3").firstChild.data.trim());
    for (const { page, line, column, href, text } of places.length ? places : [{ page: ownPage }]) {
      const place = [page?.url, page?.file, line, column, href, text];
      rows.push([say(level), ...titles, target, note?.textContent, ...place]);
    }
  }
  const lines = rows.map((row) => `${row.map(cell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv;charset=utf-8" }));
  make("a", { href, download: `${new URL(data.base).hostname}-report.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function unfoldForPrint() {
  for (const button of document.querySelectorAll(".more")) {
    if (!button.closest("[hidden]")) expand(button, Infinity);
  }
  const folds = Array.from(document.querySelectorAll("details"));
  openBeforePrint ??= new Map(folds.map((each) => [each, each.open]));
  for (const each of folds) each.open = true;
}

function foldAfterPrint() {
  for (const [each, wasOpen] of openBeforePrint ?? []) each.open = wasOpen;
  openBeforePrint = undefined;
}

for (const field of [box, picker]) {
  // Text that an input method is still composing would empty the list at every key.
  field.addEventListener("input", (event) => event.isComposing || change());
  field.addEventListener("compositionend", change);
}
picker.addEventListener("focus", () => {
  for (const { name, file } of pagesWithProblems()) {
    byId("pages").append(make("option", { value: name }, file));
  }
}, { once: true });
byId("csv").addEventListener("click", exportCsv);
document.querySelector("main").addEventListener("click", ({ target }) => {
  if (target.matches(".more")) expand(target, BATCH);
  if (!target.matches(".pick")) return;
  picker.value = pages[target.value].name;
  box.value = "";
  change();
});
// Following a link to a section would take the view out of the address.
document.querySelector("header").addEventListener("click", (event) => {
  const hash = event.target.closest("a")?.hash;
  if (!hash || !document.body.matches(".filtered")) return;
  event.preventDefault();
  const section = document.querySelector(hash);
  if (!section.offsetParent) {
    box.value = picker.value = "";
    change();
  }
  section.scrollIntoView();
});
addEventListener("hashchange", readAddress);
addEventListener("beforeprint", unfoldForPrint);
addEventListener("afterprint", foldAfterPrint);
matchMedia("print").addEventListener("change", ({ matches }) =>
  matches ? unfoldForPrint() : foldAfterPrint());
readAddress();
