// Reading and zooming a chart or a heat map with the keyboard.

/** Moves a chart's cursor from point to point, or zooms about it. Returns whether the key has a meaning. */
function pressOnChart(plot, pressed) {
  const x = plot.data[0];
  if (x.length === 0) return false;
  const {min, max} = plot.scales.x;
  const [first, last] = plot.series[0].idxs;
  const now = plot.cursor.idx ?? null;
  const page = Math.max(1, Math.round((last - first) / 10));
  const moves = {
    ArrowRight: now == null ? first : now + 1, ArrowLeft: now == null ? last : now - 1,
    PageUp: (now ?? first) + page, PageDown: (now ?? last) - page, Home: 0, End: x.length - 1,
  };
  const factor = {'+': 0.5, '=': 0.5, '-': 2, Escape: Infinity}[pressed];
  if (!Object.hasOwn(moves, pressed) && !factor) return false;

  const index = clamp(moves[pressed] ?? now ?? Math.round((first + last) / 2), 0, x.length - 1);
  const whole = x.at(-1) - x[0];
  const width = clamp((max - min) * (factor ?? 1), Math.min(whole, 3 * whole / x.length), whole);
  if (whole > 0 && (factor || x[index] < min || x[index] > max)) {
    const from = clamp(x[index] - width / 2, x[0], x.at(-1) - width);
    plot.batch(() => plot.setScale('x', {min: from, max: width === whole ? x.at(-1) : from + width}));
  }
  plot.setCursor({left: plot.valToPos(x[index], 'x'), top: 10});
  return true;
}

/** Moves a heat map's cursor from cell to cell. Returns whether the key has a meaning. */
function pressOnHeatmap(plot, pressed, across, up) {
  const move = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]}[pressed];
  if (!move) return false;
  const now = pointedCell(plot, across, up);
  const [i, j] = now ? [now[0] + move[0], now[1] + move[1] * plot.scales.y.dir] : [0, 0];
  plot.setCursor({
    left: plot.valToPos(across.at(clamp(i, 0, across.count - 1)), 'x'),
    top: plot.valToPos(up.at(clamp(j, 0, up.count - 1)), 'y'),
  });
  return true;
}
