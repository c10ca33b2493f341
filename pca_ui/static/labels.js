// Places the labels of every chart, in the app and in the report. Only the browser knows the
// plot's size, its zoom and each text's width. plotly_annotations.py names what may move.
// Write no HTML tag in here: Streamlit would then drop the whole script.
window.labelWatcher ??= (() => {
  // In pixels, from a point to its label. A row's label stays near, as there may be hundreds.
  const NEAR = [7, 14, 24, 38, 56];
  const REACH = { row: NEAR, feature: [...NEAR, 78, 104, 136, 175], callout: [30, 56, 78] };
  const DIRECTIONS = 24;
  // What a fault costs, as pixels of distance.
  const COST = { turn: 9, point: 7, shaft: 14, crossing: 45, struck: 110, mistaken: 30 };
  const MOST_REVISED = 60, MOST_AVOIDED = 3000, MOST_PASSES = 4;

  const overlap = (a, b) => b.right > a.left && a.right > b.left && b.bottom > a.top && a.bottom > b.top;
  const gap = (box, [x, y]) =>
    Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
  const side = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  const cross = (a, b, c, d) => 0 > side(a, b, c) * side(a, b, d) && 0 > side(c, d, a) * side(c, d, b);
  const strikes = (a, b, { left, right, top, bottom }) =>
    cross(a, b, [left, top], [right, bottom]) || cross(a, b, [left, bottom], [right, top]);

  function spotsFor({ tip, width, height, kind, outward }) {
    const spots = REACH[kind].flatMap((distance) =>
      Array.from({ length: DIRECTIONS }, (_, step) => {
        const angle = (2 * Math.PI * step) / DIRECTIONS;
        const [ax, ay] = [Math.cos(angle), Math.sin(angle)].map((x) => Math.round(x * distance));
        const xanchor = ax > 0 ? "left" : ax ? "right" : "center";
        const yanchor = Math.abs(ax) > 0.3 * distance ? "middle" : ay > 0 ? "top" : "bottom";
        const end = [tip[0] + ax, tip[1] + ay];
        const left = end[0] - width * { left: 0, center: 0.5, right: 1 }[xanchor];
        const top = end[1] - height * { top: 0, middle: 0.5, bottom: 1 }[yanchor];
        const cost = distance + COST.turn * (1 - Math.cos(angle - outward));
        const box = { left, top, right: left + width, bottom: top + height };
        return { ...box, tip, end, cost, look: { ax, ay, xanchor, yanchor, opacity: 1 } };
      }),
    );
    return spots.sort((a, b) => a.cost - b.cost);
  }

  function bestSpot(label, scene) {
    const others = scene.labels.filter((other) => other !== label);
    const taken = others.map((other) => other.spot).filter(Boolean);
    let best = null, least = Infinity;
    for (const spot of label.spots) {
      if (spot.cost >= least) break;
      if (0 > spot.left || 0 > spot.top || spot.right > scene.width || spot.bottom > scene.height) continue;
      if (taken.some((other) => overlap(spot, other)) || (scene.note && overlap(spot, scene.note))) continue;
      const nearest = Math.min(...others.map((other) => gap(spot, other.tip)));
      if (3 > nearest) continue;
      let cost = spot.cost + (gap(spot, label.tip) > nearest ? COST.mistaken : 0);
      for (const other of taken) {
        if (cross(spot.tip, spot.end, other.tip, other.end)) cost += COST.crossing;
        if (strikes(spot.tip, spot.end, other) || strikes(other.tip, other.end, spot)) cost += COST.struck;
      }
      if (cost >= least) continue;
      cost += COST.shaft * scene.shafts.filter((tip) => strikes(scene.origin, tip, spot)).length;
      cost += COST.point * Math.min(6, scene.points.filter((point) => 4 > gap(spot, point)).length);
      if (least > cost) [best, least] = [spot, cost];
    }
    return best;
  }

  function arrange(scene) {
    for (const label of scene.labels) label.spot = null;
    // Later rounds let the first labels make way for those that came after them.
    for (let round = scene.labels.length > MOST_REVISED ? 1 : 3; round; round--)
      for (const label of scene.labels) label.spot = bestSpot(label, scene);
    return scene.labels.filter((label) => !label.spot).length;
  }

  function sceneOf(plot) {
    const { xaxis, yaxis, annotations } = plot._fullLayout;
    const pixel = (x, y) => [xaxis.l2p(x), yaxis.l2p(y)];
    const origin = pixel(0, 0), labels = [], shafts = [];
    annotations.forEach((note, index) => {
      const kind = note.name, tip = pixel(note.x, note.y);
      if (kind === "shaft") shafts.push(tip);
      const text = REACH[kind] && plot.querySelector(`.annotation[data-index="${index}"] text`);
      if (!text) return;
      const { width, height } = text.getBBox();
      const outward = kind === "callout" ? Math.PI / 4 : Math.atan2(tip[1] - origin[1], tip[0] - origin[0]);
      const label = { index, kind, tip, outward, width: width + 4, height: height + 2 };
      labels.push({ ...label, spots: spotsFor(label) });
    });
    const points = plot._fullData
      .filter((trace) => trace.visible === true && trace.mode?.includes("markers") && trace.yaxis === "y")
      .flatMap((trace) => Array.from(trace.x, (x, i) => pixel(x, trace.y[i])));
    const every = Math.ceil(points.length / MOST_AVOIDED);
    const size = { width: xaxis._length, height: yaxis._length };
    return { ...size, origin, labels, shafts, points: points.filter((_, i) => i % every === 0) };
  }

  function changesFor(plot) {
    const notes = plot._fullLayout.annotations ?? [];
    const count = notes.findIndex((note) => note.name === "unplaced");
    if (0 > count) return {};
    const scene = sceneOf(plot);
    let unplaced = arrange(scene);
    if (unplaced) {
      scene.note = { left: 0, right: 200, top: scene.height - 18, bottom: scene.height };
      unplaced = arrange(scene);
    }
    const text = `No room for ${unplaced} label${unplaced === 1 ? "" : "s"}: zoom in`;
    const looks = scene.labels.map(({ index, spot }) => [index, spot?.look ?? { opacity: 0 }]);
    looks.push([count, unplaced ? { visible: true, text } : { visible: false }]);
    return Object.fromEntries(
      looks.flatMap(([index, look]) =>
        Object.entries(look)
          .filter(([name, value]) => notes[index][name] !== value)
          .map(([name, value]) => [`annotations[${index}].${name}`, value]),
      ),
    );
  }

  function watch(plot) {
    let timer, busy = false;
    const place = async () => {
      busy = true;
      try {
        // Moving a label can move an automatic range, and with it every point.
        for (let pass = 0; MOST_PASSES > pass && plot._fullLayout; pass++) {
          const changes = changesFor(plot);
          if (!Object.keys(changes).length) break;
          const ranges = () => String([plot._fullLayout?.xaxis.range, plot._fullLayout?.yaxis.range]);
          const before = ranges();
          await window.Plotly.relayout(plot, changes);
          if (ranges() === before) break;
        }
      } finally {
        busy = false;
      }
    };
    const soon = () => {
      if (busy) return;
      clearTimeout(timer);
      timer = setTimeout(place, 30);
    };
    plot.on("plotly_afterplot", soon);
    soon();
  }

  return window.onEachChart(watch);
})();
