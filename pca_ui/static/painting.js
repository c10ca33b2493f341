// Paints the points of a large cloud into one bitmap, in the app and in the report. As vectors they
// would be too slow, and WebGL takes longer to start than this takes to finish. Plotly still holds
// them, for the pointer and the lasso: plotly_traces.py only tells it to draw none but one.
// Write no HTML tag in here: Streamlit would then drop the whole script.
window.pointPainter ??= (() => {
  const SHADES = 128, FADED = 0.1, SAMPLE_SIZE = 20;
  const canvasOf = (width, height) => Object.assign(document.createElement("canvas"), { width, height });

  // Plotly's own outline of a symbol, read from a chart of one point.
  const shapes = new Map();
  function shapeOf(symbol) {
    if (!shapes.has(symbol)) {
      const sample = document.createElement("div");
      const trace = { x: [0], y: [0], mode: "markers", marker: { symbol, size: SAMPLE_SIZE } };
      window.Plotly.newPlot(sample, [trace], { width: 200, height: 200 }, { staticPlot: true }).then(window.Plotly.purge);
      const point = sample.querySelector(".point");
      shapes.set(symbol, { path: new Path2D(point.getAttribute("d")), isOpen: point.style.fill === "none" });
    }
    return shapes.get(symbol);
  }

  function colourScale({ colorscale, cmin, cmax }) {
    const pen = canvasOf(SHADES, 1).getContext("2d", { willReadFrequently: true });
    pen.fillStyle = pen.createLinearGradient(0.5, 0, SHADES - 0.5, 0);
    for (const [share, colour] of colorscale) pen.fillStyle.addColorStop(share, colour);
    pen.fillRect(0, 0, SHADES, 1);
    const { data } = pen.getImageData(0, 0, SHADES, 1);
    const shades = Array.from({ length: SHADES }, (_, i) => `rgb(${data.slice(4 * i, 4 * i + 3)})`);
    return (value) => shades[Math.round(Math.min(Math.max((value - cmin) / (cmax - cmin), 0), 1) * (SHADES - 1))];
  }

  function paintTrace(pen, points, { xaxis, yaxis }, density) {
    const { marker, selectedpoints } = points[0].trace;
    const shade = marker.colorscale ? colourScale(marker) : (colour) => colour;
    const scale = (density * marker.size) / SAMPLE_SIZE;
    pen.lineWidth = (density * (marker.line?.width || 1)) / scale;
    for (const point of points) {
      if (point.vis) continue;
      const { path, isOpen } = shapeOf(point.mx ?? marker.symbol);
      pen.globalAlpha = !selectedpoints ? marker.opacity : point.selected ? 1 : FADED * marker.opacity;
      pen[isOpen ? "strokeStyle" : "fillStyle"] = shade(point.mc ?? marker.color);
      pen.setTransform(scale, 0, 0, scale, density * xaxis.c2p(point.x), density * yaxis.c2p(point.y));
      isOpen ? pen.stroke(path) : pen.fill(path);
    }
  }

  function paint(plot) {
    for (const [name, panel] of Object.entries(plot._fullLayout?._plots ?? {})) {
      const layer = panel.plot?.node();
      layer?.querySelector(".painted")?.remove();
      const traces = plot.calcdata.filter(
        ([{ trace }]) => trace.visible === true && trace.marker?.maxdisplayed && trace.xaxis + trace.yaxis === name,
      );
      if (!layer || !traces.length) continue;
      const width = panel.xaxis._length, height = panel.yaxis._length, density = devicePixelRatio;
      const canvas = canvasOf(width * density, height * density);
      const pen = canvas.getContext("2d", { willReadFrequently: true });
      for (const points of traces) paintTrace(pen, points, panel, density);
      const image = document.createElementNS(layer.namespaceURI, "image");
      const looks = { class: "painted", href: canvas.toDataURL(), width, height, preserveAspectRatio: "none" };
      for (const [attribute, value] of Object.entries(looks)) image.setAttribute(attribute, value);
      // In the first cloud's place, so that a line which was drawn under it stays there.
      layer.querySelector(`.trace${traces[0][0].trace.uid}`).before(image);
    }
  }

  return window.onEachChart((plot) => {
    let timer;
    // Streamlit draws a new chart twice in a row.
    const soon = () => {
      clearTimeout(timer);
      timer = setTimeout(paint, 20, plot);
    };
    for (const event of ["afterplot", "selected", "deselect"]) plot.on(`plotly_${event}`, soon);
    soon();
  });
})();
