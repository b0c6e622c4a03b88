// It follows utils/templates/search_box.js, which gives `box` and `fold`.
let groups;

function searchedText(entry) {
  const address = entry.querySelector("h3 a")?.getAttribute("href") ?? "";
  const decoded = address.replace(/(%[0-9a-f]{2})+/gi, (escaped) => {
    try {
      return decodeURIComponent(escaped);
    } catch {
      return escaped;
    }
  });
  const parts = entry.querySelectorAll("h3 > :not(.new), p, ins, del");
  const texts = Array.from(parts, (part) => (part.closest(".change[hidden]") ? "" : part.textContent));
  return fold([entry.querySelector("h3").firstChild.textContent, address, decoded, ...texts].join(" "));
}

function filter() {
  groups ??= Array.from(document.querySelectorAll("section"), (section) => [
    section,
    Array.from(section.querySelectorAll("li"), (entry) => [entry, searchedText(entry)]),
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

// What has been read is a set of the changes' ids, so no clock has a say in it.
const storageKey = `crawlproj-read:${location.pathname.replace(/index\.html$/, "")}`;
const MOST_FORMER_IDS = 5000;
const changesIn = (part) => Array.from(part.querySelectorAll("[data-change]"));
const idOf = (change) => change.dataset.change;
const bar = document.getElementById("unread");
const changes = changesIn(document);
const changedEntries = new Set(changes.map((change) => change.closest("li")));
let read = load();

function load() {
  try {
    const ids = JSON.parse(localStorage.getItem(storageKey));
    return Array.isArray(ids) ? new Set(ids) : null;
  } catch {
    return null;
  }
}

function markRead(some) {
  // Another tab may have stored more, or may show a later version of the page.
  read = new Set([...(load() ?? []), ...(read ?? []), ...some.map(idOf)]);
  const shown = new Set(changes.map(idOf));
  const former = [...read].filter((id) => !shown.has(id)).slice(-MOST_FORMER_IDS);
  try {
    localStorage.setItem(storageKey, JSON.stringify([...former, ...shown].filter((id) => read.has(id))));
  } catch {
    // Storage is blocked or full, so the marks last until the page is left.
  }
}

function unfold(entry, unread) {
  const earlier = entry.querySelector(".earlier");
  for (const change of unread) {
    change.hidden = false;
    if (earlier?.contains(change)) earlier.before(change);
  }
  if (!earlier) return;
  const left = changesIn(earlier).length;
  earlier.hidden = !left;
  earlier.querySelector("summary span").textContent = left;
}

function showUnread() {
  let count = 0;
  for (const entry of changedEntries) {
    const unread = changesIn(entry).filter((change) => !read.has(idOf(change)));
    entry.classList.toggle("read", !unread.length);
    entry.querySelector(".new")?.remove();
    if (!unread.length) continue;
    const flag = Object.assign(document.createElement("span"), { className: "new" });
    flag.textContent = bar.dataset.label;
    entry.querySelector("h3").append(" ", flag);
    unfold(entry, unread);
    count += unread.length;
  }
  bar.hidden = !count;
  bar.querySelector("b span").textContent = count;
}

// For a new reader, the changes of the last days are unread.
if (!read) markRead(changes.filter((change) => "old" in change.dataset));
showUnread();
bar.querySelector("button").addEventListener("click", () => {
  markRead(changes);
  showUnread();
});
for (const type of ["click", "auxclick"]) {
  document.addEventListener(type, ({ target, button }) => {
    const entry = target.closest("h3 a")?.closest("li");
    if (!entry || button > 1) return;
    markRead(changesIn(entry));
    showUnread();
  });
}
addEventListener("storage", ({ key }) => {
  if (key !== storageKey) return;
  read = load() ?? read;
  showUnread();
});
if (box.value) filter();
