// Runs before each page's own scripts. It watches timers and text, and serialises the result.
(() => {
  window.open = () => null;
  window.alert = window.print = window.close = () => {};
  window.confirm = () => false;
  window.prompt = () => null;
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) {
    delete window[name];
  }
  if (window !== top) return;
  history.back = history.forward = history.go = () => {};
  try {
    // The tab has shown other pages.
    window.name = "";
    sessionStorage.clear();
  } catch {}

  // Other navigations reach the crawler as requests, and are stopped there.
  window.navigation?.addEventListener("navigate", (event) => {
    const { sameDocument, url } = event.destination;
    if (!sameDocument && (event.navigationType === "reload" || !/^https?:/.test(url))) {
      event.preventDefault();
    }
  });

  // Pages replace Date and performance with fakes.
  const now = performance.now.bind(performance);
  const due = new Map();
  for (const [set, clear] of [["setTimeout", "clearTimeout"], ["setInterval", "clearInterval"]]) {
    const [start, stop] = [window[set], window[clear]];
    window[set] = (callback, delay, ...rest) => {
      const wait = Math.max(Number(delay) || 0, 0);
      const id = start(() => {
        if (set === "setInterval") due.set(id, now() + wait);
        else due.delete(id);
        if (typeof callback === "function") callback.apply(window, rest);
        else (0, eval)(String(callback));
      }, wait);
      due.set(id, now() + wait);
      return id;
    };
    window[clear] = (id) => {
      due.delete(id);
      stop(id);
    };
  }
  for (const [set, clear] of [
    ["requestAnimationFrame", "cancelAnimationFrame"],
    ["requestIdleCallback", "cancelIdleCallback"],
  ]) {
    const [start, stop] = [window[set], window[clear]];
    window[set] = (callback, ...rest) => {
      const id = start((argument) => {
        due.delete(set + id);
        callback(argument);
      }, ...rest);
      due.set(set + id, now());
      return id;
    };
    window[clear] = (id) => {
      due.delete(set + id);
      stop(id);
    };
  }

  // What a visitor sees below a node: open shadow trees, with their slots filled.
  const childrenOf = (node) => {
    const assigned = node.localName === "slot" ? node.assignedNodes?.() : null;
    return assigned?.length ? assigned : (node.shadowRoot ?? node).childNodes;
  };

  const textOf = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.localName === "script" || node.localName === "style") return "";
    let text = node.localName === "a" ? "@" : "";
    for (const child of childrenOf(node)) text += textOf(child);
    return text;
  };

  const copyOf = (node, inert) => {
    const copy = inert.importNode(node, node.localName === "template");
    for (const child of childrenOf(node)) {
      const isShadowStyle = child.localName === "style" && child.getRootNode() !== document;
      if (child.localName !== "noscript" && !isShadowStyle) copy.appendChild(copyOf(child, inert));
    }
    return copy;
  };

  const firstUrl = location.href.split("#")[0];
  Object.defineProperty(window, "__crawlproj", {
    value: {
      state() {
        // A clock or a counter is no new text.
        const text = textOf(document).replace(/\d+/g, "0");
        let hash = 0;
        for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0;
        let timer = null;
        for (const time of due.values()) timer = Math.min(timer ?? time, time);
        return {
          is_loaded: document.readyState === "complete",
          now: now() / 1000,
          next_timer: timer === null ? null : timer / 1000,
          text_length: text.length,
          text_hash: hash,
        };
      },
      html(longest) {
        if (!document.documentElement) return "";
        const inert = document.implementation.createHTMLDocument("");
        const root = copyOf(document.documentElement, inert);
        const charsets = "meta[charset], meta[http-equiv='content-type' i]";
        for (const meta of root.querySelectorAll(charsets)) meta.remove();
        const head = root.querySelector("head");
        if (location.href.split("#")[0] !== firstUrl && !root.querySelector("base[href]")) {
          // After pushState, relative links start from the new address.
          head?.prepend(Object.assign(inert.createElement("base"), { href: document.baseURI }));
        }
        head?.prepend(inert.createElement("meta"));
        head?.firstChild.setAttribute("charset", "utf-8");
        const html = (document.doctype ? "<!DOCTYPE html>" : "") + root.outerHTML;
        return html.length > longest ? null : (html.toWellFormed?.() ?? html);
      },
    },
  });
})();
