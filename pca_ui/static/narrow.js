// Gives a narrow chart's width to its data, in the app and in the report.
// Write no HTML tag in here: Streamlit would then drop the whole script.
window.narrowCharts ??= (() => {
  // In pixels: a phone's chart, the least plot beside a legend, and the room that texts need.
  const PHONE = 480, LEAST_PLOT = 420, AXIS = 90, NUMBER = 34, ONE_LINE = 9, TWO_LINES = 22;
  const LONG_NAME = 14;
  const ABOVE = { orientation: "h", x: 0, y: 1, yanchor: "bottom", "title.side": "top" };
  const SLIM = { thickness: 7, xpad: 2, "tickfont.size": 10, "title.font.size": 10 };
  const within = (name, looks) => Object.entries(looks).map(([part, value]) => [`${name}.${part}`, value]);

  function inTwoLines(name) {
    const breaks = [...name.matchAll(/[ _/.-]/g)].map(({ index }) => index + 1);
    const [at] = breaks.sort((a, b) => Math.abs(2 * a - name.length) - Math.abs(2 * b - name.length));
    return at && name.length > LONG_NAME ? `${name.slice(0, at)}\x3cbr>${name.slice(at)}` : name;
  }

  function watch(plot) {
    // What each changed setting was, by "layout" or a trace's place, so that it can return.
    const before = new Map();
    let legendWidth = 0, state = "{}", timer;
    const holder = (owner) => (owner === "layout" ? plot.layout : plot.data[owner]);
    const own = (owner, path) =>
      before.get(owner)?.has(path) ? before.get(owner).get(path) : path.split(".").reduce((x, part) => x?.[part], holder(owner));

    function wanted() {
      const { legend, width, showlegend } = plot._fullLayout, looks = { layout: [] };
      if (showlegend && legend?.orientation === "v") legendWidth = legend._width;
      if (legendWidth && LEAST_PLOT > width - AXIS - legendWidth) looks.layout.push(...within("legend", ABOVE));
      for (const trace of plot._fullData.filter(({ type, showscale }) => type === "heatmap" && showscale)) {
        const [x, y] = [trace.xaxis, trace.yaxis].map((id) => plot._fullLayout[id.replace(/^./, "$&axis")]);
        const mine = (looks[trace.index] = width > PHONE ? [] : within("colorbar", SLIM));
        if (!x.ticktext || !y.ticktext) continue;
        const across = x._length / x.ticktext.length, down = y._length / y.ticktext.length;
        // A tap or the pointer still gives each number and name.
        if (NUMBER > across && own(String(trace.index), "texttemplate")) mine.push(["texttemplate", ""]);
        if (width > PHONE) continue;
        looks.layout.push([`${x._name}.tickfont.size`, 10], [`${y._name}.tickfont.size`, 10]);
        if (ONE_LINE > across && x.ticktext.every(Boolean)) looks.layout.push([`${x._name}.showticklabels`, false]);
        const names = `${y._name}.ticktext`;
        if (down > TWO_LINES) looks.layout.push([names, own("layout", names).map(inTwoLines)]);
      }
      return Object.fromEntries(Object.entries(looks).filter(([, changes]) => changes.length));
    }

    function fit() {
      const looks = plot._fullLayout && wanted();
      if (!looks || state === (state = JSON.stringify(looks))) return;
      for (const owner of new Set([...before.keys(), ...Object.keys(looks)])) {
        const old = before.get(owner) ?? new Map(), changes = looks[owner] ?? [];
        for (const [path] of changes) old.set(path, own(owner, path) ?? null);
        before.set(owner, old);
        const update = Object.fromEntries([...old, ...changes]);
        owner === "layout" ? window.Plotly.relayout(plot, update) : window.Plotly.restyle(plot, update, [Number(owner)]);
      }
    }

    const soon = () => {
      clearTimeout(timer);
      timer = setTimeout(fit, 10);
    };
    plot.on("plotly_afterplot", soon);
    soon();
  }

  return window.onEachChart(watch);
})();
