// What is drawn over a chart: shaded stretches, upright lines, their labels, and values beyond the axis.

const isShown = (plot, at) => at >= plot.scales.x.min && at <= plot.scales.x.max;

function shade(plot, spans, marks) {
  const {ctx, bbox} = plot;
  ctx.save();
  ctx.fillStyle = `${color('red')}22`;
  for (const {from, to} of spans) {
    const left = Math.max(bbox.left, plot.valToPos(from, 'x', true));
    const right = Math.min(bbox.left + bbox.width, plot.valToPos(to, 'x', true));
    if (right >= left) ctx.fillRect(left, bbox.top, Math.max(2, right - left), bbox.height);
  }
  ctx.fillStyle = color('red');
  for (const {at} of marks.filter(mark => isShown(plot, mark.at))) ctx.fillRect(plot.valToPos(at, 'x', true), bbox.top, devicePixelRatio, bbox.height);
  ctx.restore();
}

/** Writes each label beside its line or its stretch, in the highest row where it covers no other. */
function writeLabels(plot, spans, marks, lineLabels) {
  const {ctx, bbox} = plot;
  const [gap, rowHeight] = [4 * devicePixelRatio, 15 * devicePixelRatio];
  const rows = Array.from({length: Math.floor(bbox.height / rowHeight / 2)}, (_, row) => lineLabels
    .filter(({y}) => Math.abs(bbox.top + gap + (row + 1) * rowHeight - y) < rowHeight).map(one => [one.left, one.right]));
  const starts = spans.filter(({from, to}) => to > plot.scales.x.min && from < plot.scales.x.max)
    .map(({from, label}) => ({at: Math.max(from, plot.scales.x.min), label}));
  const written = new Map(); // the right end of each label's last copy
  ctx.save();
  ctx.textBaseline = 'top';
  for (const {at, label} of [...marks.filter(mark => isShown(plot, mark.at)), ...starts]) {
    const text = fitted(label, bbox.width / devicePixelRatio / 2.2);
    const [line, width] = [plot.valToPos(at, 'x', true), textWidth([text]) * devicePixelRatio];
    const left = line + gap + width > bbox.left + bbox.width ? line - gap - width : line + gap;
    const row = rows.findIndex(taken => taken.every(([from, to]) => to + gap < left || from - gap > left + width));
    if (row < 0 || written.get(label) + gap > left) continue;
    rows[row].push([left, left + width]);
    written.set(label, left + width);
    writeOver(ctx, text, 'red', left, bbox.top + gap + row * rowHeight);
  }
  ctx.restore();
}

/** Writes the label of each series that asks for it above the left end of its line, and returns their places. */
function labelLines(plot, looks) {
  const {ctx, bbox} = plot;
  const taken = [];
  ctx.save();
  ctx.textBaseline = 'bottom';
  looks.forEach((look, i) => {
    const [steps, values] = [plot.data[0], plot.data[i + 1]];
    const first = look.labelled ? values.findIndex((value, at) => value != null && isShown(plot, steps[at])) : -1;
    if (first < 0) return;
    const y = plot.valToPos(values[first], 'y', true) - devicePixelRatio;
    if (y < bbox.top || y > bbox.top + bbox.height || taken.some(other => Math.abs(other.y - y) < 12 * devicePixelRatio)) return;
    const text = fitted(look.label, bbox.width / devicePixelRatio / 2);
    const width = textWidth([text]) * devicePixelRatio;
    const furthest = bbox.left + bbox.width - width - 8 * devicePixelRatio;
    const left = Math.min(furthest, plot.valToPos(steps[first], 'x', true) + 4 * devicePixelRatio);
    taken.push({y, left, right: left + width});
    writeOver(ctx, text, look.color, left, y);
  });
  ctx.restore();
  return taken;
}

/** Writes a text with an outline in the colour of the background, so that it can be read over lines. */
function writeOver(ctx, text, colorName, x, y) {
  Object.assign(ctx, {font: axisFont(devicePixelRatio), textAlign: 'left', lineJoin: 'round'});
  Object.assign(ctx, {fillStyle: color(colorName), strokeStyle: color('card'), lineWidth: 3 * devicePixelRatio});
  ctx.setLineDash([]);
  ctx.strokeText(text, x, y);
  ctx.fillText(text, x, y);
}

/** The values that lie outside a range, each as {line, point, above}. */
function beyondRange(series, [low, high]) {
  if (low == null && high == null) return [];
  const slack = 1e-9 * Math.max(Math.abs(low), Math.abs(high), 1);
  return series.flatMap(({values}, line) => values.flatMap((value, point) => {
    const above = value != null && high != null && value > high + slack;
    return above || (value != null && low != null && value < low - slack) ? [{line, point, above}] : [];
  }));
}

function markBeyond(plot, beyond, looks) {
  const {ctx, bbox} = plot;
  const size = 12 * devicePixelRatio;
  ctx.save();
  for (const {line, point, above} of beyond.filter(one => isShown(plot, plot.data[0][one.point]))) {
    const x = plot.valToPos(plot.data[0][point], 'x', true);
    const edge = above ? bbox.top : bbox.top + bbox.height;
    ctx.fillStyle = color(looks[line].color);
    arrow(ctx, [x, edge + (above ? size : -size)], [x, edge]);
  }
  ctx.restore();
}
