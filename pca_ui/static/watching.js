// Tells Python what Streamlit's chart does not, and keeps the zoom when the chart is redrawn.
const DOUBLE_CLICK_MS = 300;
// By chart. Streamlit builds a changed chart anew, so this must outlive it.
const watches = (window.chartWatches ??= {});

function entryOf(event) {
  if (event.node.__data__[0].groupTitle) return null;
  const trace = event.data[event.curveNumber];
  const [legend, code] = (trace.meta ?? trace.legendgroup ?? "").split(" ");
  return code && ["colour", "shape"].includes(legend) ? { legend, code: Number(code) } : null;
}

// Plotly must hide no rows by itself, or a lasso would take rows that are out of sight.
function watchLegend(plot, watch) {
  let waiting = null;
  const send = (alone) => {
    clearTimeout(waiting.timer);
    watch.trigger("legend", { ...waiting.entry, alone });
    waiting = null;
  };
  plot.on("plotly_legendclick", (event) => {
    const entry = entryOf(event);
    // Rings and centres are no rows, and may come and go in the browser alone.
    if (!entry) return !event.node.__data__[0].groupTitle && !event.data[event.curveNumber].legendgroup;
    const isSecond = JSON.stringify(waiting?.entry) === JSON.stringify(entry);
    if (waiting) send(isSecond);
    if (!isSecond) waiting = { entry, timer: setTimeout(send, DOUBLE_CLICK_MS, false) };
    return false;
  });
  for (const name of ["doubleclick", "titleclick", "titledoubleclick"])
    plot.on(`plotly_legend${name}`, () => false);
}

function watchSelection(plot, watch) {
  // A double click takes the marks away, so the selection must go too.
  const clear = () => plot.layout.meta.selects && watch.trigger("clear", true);
  plot.on("plotly_deselect", clear);
  plot.on("plotly_doubleclick", clear);
  const noteShift = (event) => {
    if (event.shiftKey !== Boolean(watch.adding)) watch.set("adding", (watch.adding = event.shiftKey));
  };
  plot.addEventListener("mousedown", noteShift, true);
}

function keepZoom(plot, watch) {
  const { frame } = plot.layout.meta;
  if (watch.zoom?.frame === frame) window.Plotly.relayout(plot, structuredClone(watch.zoom.ranges));
  plot.on("plotly_relayout", (change) => {
    if (!Object.keys(change).some((name) => /^[xy]axis\.(auto)?range/.test(name))) return;
    const { xaxis, yaxis } = plot._fullLayout;
    const ranges = { "xaxis.range": [...xaxis.range], "yaxis.range": [...yaxis.range] };
    watch.zoom = xaxis.autorange && yaxis.autorange ? null : { frame, ranges };
  });
}

export default function ({ data, setStateValue, setTriggerValue }) {
  const watch = (watches[data.chart] ??= { seen: new WeakSet() });
  Object.assign(watch, { trigger: setTriggerValue, set: setStateValue, adding: data.adding });

  const look = () => {
    const plot = document.querySelector(`.st-key-${data.chart} .js-plotly-plot`);
    if (!plot?.on || !plot._fullLayout || watch.seen.has(plot._ev)) return;
    watch.seen.add(plot._ev);
    watchLegend(plot, watch);
    if (!plot.layout.meta) return;
    watchSelection(plot, watch);
    keepZoom(plot, watch);
  };
  const observer = new MutationObserver(look);
  observer.observe(document.body, { childList: true, subtree: true });
  look();
  return () => observer.disconnect();
}
