// Underlines the first use of each term on a page, and gives its meaning under the pointer or a
// finger, or when Tab reaches its paragraph. A highlight changes no element, so it cannot disturb Streamlit's own.
// Write no HTML tag in here: Streamlit would then drop the whole script.
window.termWatcher ??= CSS.highlights && (() => {
  // The longest first, so that "correlation circle" is not taken for "correlation".
  const terms = [...window.terms].sort((a, b) => b.pattern.split("|")[0].length - a.pattern.split("|")[0].length).map((term) => ({
    ...term,
    finder: new RegExp(`(^|[^\\w-])(${term.pattern})(?![\\w-])`, "i"),
  }));
  // Users' own words stand in code elements.
  const PLAIN = "code, a, strong, button, label, summary, [role=tab], [role=tooltip], .st-key-glossary";
  const bubble = Object.assign(document.createElement("div"), { id: "term", className: "term", role: "tooltip" });
  let found = [], waiting = false;

  function mark() {
    waiting = false;
    const texts = [...document.querySelectorAll(".stMain p, .stMain li")]
      .filter((element) => !element.closest(PLAIN) && element.offsetParent)
      .flatMap((element) => [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE));
    found = [];
    for (const term of terms)
      for (const text of texts) {
        const match = term.finder.exec(text.data), start = match && match.index + match[1].length;
        if (!match || found.some(({ range }) => range.isPointInRange(text, start + 1))) continue;
        const range = new Range();
        range.setStart(text, start);
        range.setEnd(text, start + match[2].length);
        found.push({ term, range });
        break;
      }
    CSS.highlights.set("term", new Highlight(...found.map(({ range }) => range)));
    const holders = new Set(found.map(({ range }) => range.startContainer.parentElement));
    for (const old of document.querySelectorAll("[aria-describedby=term]"))
      if (!holders.has(old)) for (const name of ["tabindex", "aria-describedby"]) old.removeAttribute(name);
    for (const holder of holders) {
      holder.tabIndex = 0;
      holder.setAttribute("aria-describedby", "term");
    }
  }

  function show(hits, { bottom, top }, x) {
    bubble.textContent = hits.map(({ term }) => `${term.name}: ${term.meaning}`).join("\n\n");
    document.body.append(bubble);
    const { offsetWidth, offsetHeight } = bubble;
    bubble.style.left = `${Math.max(8, Math.min(x, innerWidth - offsetWidth - 8))}px`;
    bubble.style.top = `${bottom + offsetHeight + 12 > innerHeight ? Math.max(8, top - offsetHeight - 6) : bottom + 6}px`;
  }

  function explainFocused() {
    const holder = document.querySelector("[aria-describedby=term]:focus-visible");
    const hits = found.filter(({ range }) => range.startContainer.parentElement === holder);
    if (!holder || !hits.length) return bubble.remove();
    const box = holder.getBoundingClientRect();
    show(hits, box, box.left);
  }

  function explain({ clientX: x, clientY: y, target }) {
    const isUnder = (box) => x >= box.left && box.right >= x && y >= box.top && box.bottom >= y;
    const hit = found.find(
      ({ range }) => range.startContainer.parentElement === target && [...range.getClientRects()].some(isUnder),
    );
    if (!hit) return bubble.remove();
    show([hit], hit.range.getBoundingClientRect(), x - 20);
  }

  for (const name of ["pointermove", "pointerdown"]) document.addEventListener(name, explain);
  for (const name of ["focusin", "focusout", "scroll"]) document.addEventListener(name, explainFocused, true);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && bubble.remove());
  const observer = new MutationObserver(() => {
    if (!waiting) waiting = setTimeout(mark, 250);
  });
  observer.observe(document.getElementById("root"), { childList: true, characterData: true, subtree: true });
  mark();
  return observer;
})();
