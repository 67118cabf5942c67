// Lines, bands, points and bars over one axis.

const PALETTE = ['blue', 'orange', 'green', 'purple', 'red', 'muted'];
const REACH = 1e15; // uPlot cannot label an axis much beyond this
const within = values => values.map(value => value && Math.max(-REACH, Math.min(REACH, value)));

/**
 * Adds a chart, and returns {update(x, series, spans?, marks?)} for new values of the same series.
 *
 *   x       ascending numbers; xLabel; xNames, if x is 0, 1, 2... for named things
 *   series  [{label, values, low?, high?, bandLabel?, color?, style?, labelled?}]; null is a gap.
 *           A style is line (default), dashed, dotted, thin, steps, points, joined (points on a line), ticks or bars.
 *           A color is the name of a CSS variable. With labelled, the label is also written on the line.
 *   spans   [{from, to, label}], shaded stretches of x
 *   marks   [{at, label, detail?}], upright lines; the legend gives the detail in place of the label
 *   yRange  [low, high], either of which may be null. A triangle at the edge marks each value beyond it
 *   title, yLabel, yNames, yWhole (only whole ticks), height
 */
function chart(parent, options) {
  let {x, series, spans = [], marks = []} = options;
  let zoom = null; // the first and the last x that are shown, if not all are
  const {title, xLabel, xNames, yLabel, yNames, yWhole, yRange = [null, null], height = 240} = options;
  const looks = series.map((one, i) => ({style: 'line', color: PALETTE[i % PALETTE.length], ...one}));
  const banded = looks.flatMap((look, i) => (look.low ? [i] : []));
  const table = () => [x, ...[...series.map(one => one.values),
    ...banded.flatMap(i => [series[i].high, series[i].low])].map(within)];
  const legend = el('div.legend');

  function showLegend(at) {
    const value = text => at != null && el('b', ` ${text()}`);
    legend.replaceChildren(...looks.flatMap((look, i) => [
      el('span', key(look.style, look.color), look.label, value(() => yNames?.[series[i].values[at]] ?? format(series[i].values[at]))),
      ...(look.low && look.bandLabel ? [el('span', key('band', look.color), look.bandLabel,
        value(() => `${format(series[i].low[at])} to ${format(series[i].high[at])}`))] : []),
    ]), ...[...new Set(spans.map(span => span.label))].map(label => el('span', key('band', 'red'), label)),
    el('span', series.some(one => one.values.some(y => Math.abs(y) > REACH)) && `cut off at ±${format(REACH)}`),
    el('span', beyondRange(series, yRange).length > 0 && '▲▼ beyond the axis'),
    ...marks.map(mark => el('span', key('mark', 'red'), mark.detail ?? mark.label)),
    el('span', at != null && [`${xLabel ?? 'at'} `, el('b', xNames?.[at] ?? format(x[at], 7))]));
  }

  function xRange(_, low, high) {
    const bars = xNames || looks.some(look => look.style === 'bars');
    const dots = looks.some(look => look.style === 'joined');
    const margin = x.length < 2 ? 0.5 : bars ? (x[1] - x[0]) / 2 : dots ? (x.at(-1) - x[0]) / 40 : 0;
    if (x.length === 0) return [-1, 0];
    return [low === x[0] ? low - margin : low, high === x.at(-1) ? high + margin : high];
  }

  function paddedRange(_, low, high) {
    const [bottom, top] = uPlot.rangeNum(yRange[0] ?? low ?? 0, yRange[1] ?? high ?? 1, 0.08, true);
    return [yRange[0] ?? bottom, yRange[1] ?? (high === 0 && low === 0 ? 1 : top)];
  }

  /** Shows the zoom again after new data or a new size, unless the data has left it behind. */
  function keepZoom(plot, kept) {
    if (kept && kept[1] > x[0] && kept[0] < x.at(-1)) plot.setScale('x', {min: kept[0], max: kept[1]});
    return plot;
  }

  function noteZoom(plot, scale) {
    const {min, max} = plot.scales.x;
    if (scale === 'x') zoom = min > x[0] || max < x.at(-1) ? [min, max] : null;
  }

  const plotHeight = width => (width < 420 ? Math.min(height, 200) : height);
  const made = figure(parent, title, legend, (holder, width) => keepZoom(new uPlot({
    width,
    height: plotHeight(width) + turnedHeight(xNames, width),
    padding: [10, Math.max(14, numberWidth(x.at(-1) ?? 0) / 2), 0, 0],
    legend: {show: false},
    cursor: {y: false, points: {show: false}},
    scales: {x: {time: false, range: xRange}, y: {range: yNames ? [-0.5, yNames.length - 0.5] : paddedRange}},
    axes: [levelAxis({label: xLabel, names: xNames, whole: x.every(Number.isInteger)}, width),
      uprightAxis({label: yLabel, names: yNames, whole: yWhole}, true, {width, height: plotHeight(width)})],
    series: [{}, ...looks.map(look => seriesOptions(look, x.length)),
      ...banded.flatMap(() => [0, 1].map(() => ({width: 0, points: {show: false}})))],
    bands: banded.map((i, n) => ({
      series: [1, 2].map(edge => looks.length + 2 * n + edge),
      fill: `${color(looks[i].color)}33`,
    })),
    hooks: {
      drawAxes: [plot => shade(plot, spans, marks)],
      draw: [plot => {
        writeLabels(plot, spans, marks, labelLines(plot, looks));
        markBeyond(plot, beyondRange(series, yRange), looks);
      }],
      setCursor: [plot => showLegend(plot.cursor.idx)],
      setScale: [noteZoom],
    },
  }, table(), holder), zoom), pressOnChart);
  showLegend(null);

  return {
    update(newX, newSeries, newSpans = spans, newMarks = marks) {
      [x, series, spans, marks] = [newX, newSeries, newSpans, newMarks];
      made.plot?.setData(table());
      if (made.plot) keepZoom(made.plot, zoom);
      showLegend(made.plot?.cursor.idx);
    },
  };
}

function seriesOptions({style, color: name}, length) {
  const stroke = color(name);
  const line = {stroke, width: 2, points: {show: false, filter: lonePoints, size: 7, fill: stroke}};
  switch (style) {
    case 'dashed': return {...line, width: 1.5, dash: [6, 4].map(n => n * devicePixelRatio)};
    case 'dotted': return {...line, dash: [2, 3].map(n => n * devicePixelRatio)};
    case 'thin': return {...line, width: 0.75};
    case 'joined': return {...line, points: {show: true, size: 7, fill: stroke}};
    case 'ticks': return {...line, paths: ticks};
    case 'steps': return {...line, paths: uPlot.paths.stepped({align: 1})};
    case 'points':
      return {...line, paths: () => null, points: {show: true, size: length > 40 ? 4 : 7, width: 0, fill: stroke}};
    case 'bars':
      return {width: 0, fill: `${stroke}8c`, points: {show: false}, paths: uPlot.paths.bars({size: [0.85, 72]})};
    default: return line;
  }
}

/** The values with a gap on both sides, which a line would not show. */
function lonePoints(plot, index) {
  const values = plot.data[index];
  const lone = values.flatMap((value, i) => (value != null && values[i - 1] == null && values[i + 1] == null ? [i] : []));
  return lone.length > 0 ? lone : null;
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
