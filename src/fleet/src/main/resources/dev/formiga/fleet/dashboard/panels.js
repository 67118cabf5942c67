// The charts over time. Each is built when its shape changes, and otherwise only given new values.

/** Adds a place for figures, and returns show(shape, build): it returns the figures that build made for that shape. */
function panel(parent) {
  const place = parent.appendChild(el('div'));
  let [known, made] = [];
  return (shape, build) => {
    if (JSON.stringify(shape) !== known) {
      clear(place);
      known = null;
      made = build(place);
      known = JSON.stringify(shape);
    }
    return made;
  };
}

/** The stretches of x in which agents had no frame to act on. */
function idleSpans(x, idle = []) {
  const spans = [];
  idle.forEach((value, i) => {
    if (!value) return;
    if (idle[i - 1]) spans.at(-1).to = x[i];
    else spans.push({from: x[Math.max(0, i - 1)], to: x[i], label: 'no frame to act on'});
  });
  return spans;
}

/** A series' values where they differ from another's, and a gap where they do not. */
const unlessSame = (values, others) => values.map((value, i) => (value === others[i] ? null : value));

/**
 * Adds a chart, and returns show(history). Each of the lines is {key, label, ...} with the look of a series, and
 * is left out while the history has no such key. Its low and high name the keys of a band. A shaded chart
 * marks the times at which agents had no frame to act on.
 */
function overTime(parent, name, {shaded, ...options}, lines) {
  const place = panel(parent);
  return ({times, charts}) => {
    const [unit, size] = timeUnit(-times[0]);
    const x = times.map(time => time / size);
    const known = charts[name] ?? {};
    const series = lines.filter(line => known[line.key]).map(({key, low, high, pick, ...look}) => ({
      ...look, values: pick?.(known) ?? known[key], ...(known[low] && known[high] && {low: known[low], high: known[high]}),
    })).filter(one => one.values.some(value => value != null));
    if (series.length === 0) series.push({label: 'nothing yet', color: 'muted', values: x.map(() => null)});
    place([unit, series.map(one => [one.label, Boolean(one.low)])],
      holder => chart(holder, {xLabel: `${unit} from now`, height: 200, ...options, x, series}))
      .update(x, series, idleSpans(x, shaded ? charts.fleet?.idle : []));
  };
}

const VALUE_LINES = [
  {key: 'readingHigh', label: 'reading', color: 'muted', style: 'points'},
  {
    key: 'readingLow', label: 'lowest of several', color: 'wall', style: 'points',
    pick: known => unlessSame(known.readingLow, known.readingHigh),
  },
  {key: 'estimate', label: 'estimate', color: 'blue', low: 'estimateLow', high: 'estimateHigh', bandLabel: '±2 std'},
  {key: 'planned', label: 'plan', color: 'green', style: 'steps'},
  {key: 'target', label: 'target', color: 'orange', style: 'dashed'},
  {key: 'reference', label: 'reference', color: 'orange', style: 'dashed'},
  {key: 'max', label: 'upper limit', color: 'purple', style: 'steps'},
  {key: 'min', label: 'lower limit', color: 'purple', style: 'steps'},
  {key: 'neverAbove', label: 'never above', color: 'red', style: 'dotted', labelled: true},
  {key: 'neverBelow', label: 'never below', color: 'red', style: 'dotted', labelled: true},
  {key: 'rangeEnd', label: 'end of the law’s range', color: 'purple', style: 'dashed'},
];

/** Adds a chart for each variable, sensor and output, and returns show(view). */
function plantCharts(parent, values, tilted) {
  const grid = columns(parent);
  const shows = values.map(({chart: key, name, unit, names}) => {
    const cell = grid.appendChild(el('div'));
    const options = {title: `${name} over time`, yLabel: unit, yNames: names.length > 0 ? names : undefined, height: 240};
    const show = overTime(cell, key, {...options, shaded: true}, VALUE_LINES);
    const latest = cell.appendChild(note(''));
    return view => {
      show(view.history);
      const read = view.readings?.find(one => one.name === name);
      latest.textContent = read ? `The last reading was ${names[read.value] ?? format(read.value)} (${duration(read.age)} ago).`
        : view.readings ? 'The broadcaster has no reading of it.' : '';
    };
  });
  if (tilted) {
    const options = {title: 'Feedback: above 0 it raises the output', yLabel: 'feedback', height: 240};
    const show = overTime(grid, 'fleet', options, [{key: 'zeta', label: 'feedback', style: 'steps'}]);
    shows.push(view => show(view.history));
  }
  return view => shows.forEach(show => show(view));
}

function fleetCharts(parent) {
  const grid = columns(parent);
  const shows = [
    overTime(grid, 'fleet', {title: 'Agents that answer the roll call', yLabel: 'agents', yWhole: true, yRange: [0, null]}, [
      {key: 'alive', label: 'alive', color: 'blue', style: 'steps'},
      {key: 'safe', label: 'taking the safe action', color: 'orange', style: 'steps'},
    ]),
    overTime(grid, 'fleet', {title: 'Longest wait for a frame', yLabel: 'seconds', yRange: [0, null]}, [
      {key: 'wait', label: 'wait', color: 'blue'},
      {key: 'period', label: 'period', color: 'orange', style: 'dashed'},
    ]),
  ];
  return view => shows.forEach(show => show(view.history));
}
