// Underlines the first use of each term on a page, and gives its meaning under the pointer or a
// finger. A highlight changes no element, so it cannot disturb Streamlit's own.
// Write no HTML tag in here: Streamlit would then drop the whole script.
window.termWatcher ??= CSS.highlights && (() => {
  // The longest first, so that "correlation circle" is not taken for "correlation".
  const terms = [...window.terms].sort((a, b) => b.pattern.split("|")[0].length - a.pattern.split("|")[0].length).map((term) => ({
    ...term,
    finder: new RegExp(`(^|[^\\w-])(${term.pattern})(?![\\w-])`, "i"),
  }));
  // Users' own words stand in code elements.
  const PLAIN = "code, a, strong, [role=tooltip], .st-key-glossary";
  const bubble = Object.assign(document.createElement("div"), { className: "term", role: "tooltip" });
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
  }

  let pressed = null;
  function explain({ clientX: x, clientY: y, target, type }) {
    // The meaning would cover what the click brings up.
    if (type === "pointerdown") pressed = target.closest?.("button, [role=tab]");
    if (pressed?.contains(target)) return bubble.remove();
    const isUnder = (box) => x >= box.left && box.right >= x && y >= box.top && box.bottom >= y;
    const hit = found.find(
      ({ range }) => range.startContainer.parentElement === target && [...range.getClientRects()].some(isUnder),
    );
    if (!hit) return bubble.remove();
    bubble.textContent = `${hit.term.name}: ${hit.term.meaning}`;
    document.body.append(bubble);
    const { bottom, top } = hit.range.getBoundingClientRect(), { offsetWidth, offsetHeight } = bubble;
    bubble.style.left = `${Math.max(8, Math.min(x - 20, innerWidth - offsetWidth - 8))}px`;
    bubble.style.top = `${bottom + offsetHeight + 12 > innerHeight ? top - offsetHeight - 6 : bottom + 6}px`;
  }

  for (const name of ["pointermove", "pointerdown"]) document.addEventListener(name, explain);
  document.addEventListener("scroll", () => bubble.remove(), true);
  const observer = new MutationObserver(() => {
    if (!waiting) waiting = setTimeout(mark, 250);
  });
  observer.observe(document.getElementById("root"), { childList: true, characterData: true, subtree: true });
  mark();
  return observer;
})();
