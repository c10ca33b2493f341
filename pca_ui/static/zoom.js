// Tells Python how a chart is zoomed, just before its "Make a figure" is pressed and no sooner.
export default function ({ data, parentElement, setStateValue }) {
  const figure = (parentElement.host ?? parentElement).closest("[class*=st-key-figure_]");
  const send = (event) => {
    const plot = figure.querySelector(".js-plotly-plot");
    if (!event.target.closest("[class*=st-key-make_]") || !plot?._fullLayout) return;
    const ranges = {};
    for (const [name, axis] of Object.entries(plot._fullLayout)) {
      if (!/^[xy]axis\d*$/.test(name) || axis.autorange) continue;
      // An axis with limits of its own is never automatic.
      const own = [axis._rangeInitial0, axis._rangeInitial1];
      if (String(own) !== String(axis.range))
        ranges[name.replace("axis", "")] = axis.range;
    }
    if (JSON.stringify(ranges) !== JSON.stringify(data)) setStateValue("ranges", (data = ranges));
  };
  const events = ["pointerdown", "keydown"];
  for (const name of events) figure?.addEventListener(name, send, true);
  return () => events.forEach((name) => figure?.removeEventListener(name, send, true));
}
