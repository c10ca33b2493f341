// Lets Tab reach a legend's entries. Enter or Space clicks one, and with Shift it double-clicks.
// Write no HTML tag in here: Streamlit would then drop the whole script.
window.legendKeys ??= (() => {
  // Streamlit builds a changed chart anew, and the focus must find its entry again.
  let pressed = null;
  const idOf = (toggle) => `${toggle.closest("[class*=st-key-figure_]")?.className.match(/st-key-figure_\S+/)} ${toggle.ariaLabel}`;

  function label(plot) {
    for (const toggle of plot.querySelectorAll(".legend .traces .legendtoggle")) {
      const [{ trace, groupTitle }] = toggle.parentNode.__data__;
      // A key only says what the colours mean.
      if (groupTitle || trace.legendgroup?.startsWith("key ")) continue;
      const name = toggle.parentNode.querySelector(".legendtext").textContent;
      const looks = { tabindex: 0, role: "button", "aria-label": name, "aria-pressed": trace.visible === true };
      for (const [attribute, value] of Object.entries(looks)) toggle.setAttribute(attribute, value);
    }
    refocus();
  }

  function refocus() {
    if (!pressed || document.activeElement !== document.body) return;
    const toggles = [...document.querySelectorAll(".legendtoggle")];
    toggles.find((toggle) => idOf(toggle) === pressed)?.focus({ preventScroll: true });
  }
  // The old chart may go, or the new one show, only after the new one has been drawn.
  setInterval(refocus, 150);

  document.addEventListener("keydown", (event) => {
    const toggle = event.target.closest?.(".legendtoggle");
    if (event.key === "Tab") pressed = null;
    if (!toggle || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    if (event.repeat) return;
    pressed = idOf(toggle);
    for (let clicks = event.shiftKey ? 2 : 1; clicks; clicks--)
      for (const type of ["mousedown", "mouseup"]) toggle.dispatchEvent(new MouseEvent(type));
  });
  document.addEventListener("pointerdown", () => (pressed = null), true);

  return window.onEachChart((plot) => {
    plot.on("plotly_afterplot", () => label(plot));
    label(plot);
  });
})();
