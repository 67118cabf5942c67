// Lines, bands, points and bars over one axis.

const PALETTE = ['blue', 'orange', 'green', 'purple', 'red', 'muted'];
const REACH = 1e15; // uPlot cannot label an axis much beyond this
const within = values => values.map(value => value && Math.max(-REACH, Math.min(REACH, value)));

/**
 * Adds a chart, and returns {update(x, series, spans?)} for new values of the same series.
 *
 *   x       ascending numbers; xLabel; xNames, if x is 0, 1, 2... for named things
 *   series  [{label, values, low?, high?, bandLabel?, color?, style?}]; null is a gap.
 *           A style is line (default), dashed, dotted, steps, points, ticks or bars.
 *           A color is the name of a CSS variable.
 *   spans   [{from, to, label}], shaded stretches of x
 *   marks   [{at, label}], upright lines
 *   title, yLabel, yNames, yWhole (only whole ticks), height, and yRange: [low, high], either of which may be null
 */
function chart(parent, options) {
  let {x, series, spans = []} = options;
  const {title, xLabel, xNames, yLabel, yNames, yWhole, yRange = [null, null], height = 240, marks = []} = options;
  const looks = series.map((one, i) => ({style: 'line', color: PALETTE[i % PALETTE.length], ...one}));
  const banded = looks.flatMap((look, i) => (look.low ? [i] : []));
  const table = () => [x, ...[...series.map(one => one.values),
    ...banded.flatMap(i => [series[i].high, series[i].low])].map(within)];
  const legend = el('div.legend');

  function showLegend(at) {
    const value = text => at != null && el('b', ` ${text()}`);
    legend.replaceChildren(...looks.flatMap((look, i) => [
      el('span', key(look.style, look.color), look.label, value(() => format(series[i].values[at]))),
      ...(look.low && look.bandLabel ? [el('span', key('band', look.color), look.bandLabel,
        value(() => `${format(series[i].low[at])} to ${format(series[i].high[at])}`))] : []),
    ]), ...[...new Set(spans.map(span => span.label))].map(label => el('span', key('band', 'red'), label)),
    el('span', series.some(one => one.values.some(y => Math.abs(y) > REACH)) && `cut off at ±${format(REACH)}`),
    ...marks.map(mark => el('span', key('mark', 'red'), mark.label)),
    el('span', at != null && [`${xLabel ?? 'at'} `, el('b', xNames?.[at] ?? format(x[at], 7))]));
  }

  function xRange(_, low, high) {
    const bars = xNames || looks.some(look => look.style === 'bars');
    const margin = x.length < 2 ? 0.5 : bars ? (x[1] - x[0]) / 2 : 0;
    if (x.length === 0) return [-1, 0];
    return [low - margin, high + margin];
  }

  function paddedRange(_, low, high) {
    const [bottom, top] = uPlot.rangeNum(yRange[0] ?? low ?? 0, yRange[1] ?? high ?? 1, 0.08, true);
    return [yRange[0] ?? bottom, yRange[1] ?? (high === 0 && low === 0 ? 1 : top)];
  }

  const made = figure(parent, title, legend, (holder, width) => new uPlot({
    width,
    height: (width < 420 ? Math.min(height, 200) : height) + turnedHeight(xNames, width),
    padding: [10, Math.max(14, numberWidth(x.at(-1) ?? 0) / 2), 0, 0],
    legend: {show: false},
    cursor: {y: false, points: {show: false}},
    scales: {x: {time: false, range: xRange}, y: {range: yNames ? [-0.5, yNames.length - 0.5] : paddedRange}},
    axes: [levelAxis({label: xLabel, names: xNames, whole: x.every(Number.isInteger)}, width),
      uprightAxis({label: yLabel, names: yNames, whole: yWhole}, true)],
    series: [{}, ...looks.map(look => seriesOptions(look, x.length)),
      ...banded.flatMap(() => [0, 1].map(() => ({width: 0, points: {show: false}})))],
    bands: banded.map((i, n) => ({
      series: [1, 2].map(edge => looks.length + 2 * n + edge),
      fill: `${color(looks[i].color)}33`,
    })),
    hooks: {drawAxes: [plot => shade(plot, spans, marks)], setCursor: [plot => showLegend(plot.cursor.idx)]},
  }, table(), holder));
  showLegend(null);

  return {
    update(newX, newSeries, newSpans = spans) {
      [x, series, spans] = [newX, newSeries, newSpans];
      made.plot?.setData(table());
      showLegend(made.plot?.cursor.idx);
    },
  };
}

function seriesOptions({style, color: name}, length) {
  const stroke = color(name);
  const line = {stroke, width: 2, points: {show: length === 1, size: 7, fill: stroke}};
  switch (style) {
    case 'dashed': return {...line, width: 1.5, dash: [6, 4].map(n => n * devicePixelRatio)};
    case 'dotted': return {...line, dash: [2, 3].map(n => n * devicePixelRatio)};
    case 'ticks': return {...line, paths: ticks};
    case 'steps': return {...line, paths: uPlot.paths.stepped({align: 1})};
    case 'points':
      return {...line, paths: () => null, points: {show: true, size: length > 40 ? 4 : 7, width: 0, fill: stroke}};
    case 'bars':
      return {width: 0, fill: `${stroke}8c`, points: {show: false}, paths: uPlot.paths.bars({size: [0.85, 72]})};
    default: return line;
  }
}

/** A level line across each bar's place. */
function ticks(plot, index) {
  const stroke = new Path2D();
  const half = Math.min(40 * devicePixelRatio, 0.46 * plot.bbox.width / plot.data[0].length);
  plot.data[index].forEach((value, i) => {
    if (value == null) return;
    const [x, y] = [plot.valToPos(plot.data[0][i], 'x', true), plot.valToPos(value, 'y', true)];
    stroke.moveTo(x - half, y);
    stroke.lineTo(x + half, y);
  });
  return {stroke};
}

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
  for (const {at} of marks) ctx.fillRect(plot.valToPos(at, 'x', true), bbox.top, devicePixelRatio, bbox.height);
  ctx.restore();
}
