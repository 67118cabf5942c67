// What happened over time, and the faults on the same axis.

const PLANT_KINDS = ['OUTPUT', 'DISTANCE', 'TOTAL', 'STATE', 'STATE_SHARE'];
const FRACTIONS = ['DISTANCE', 'IDLE'];

const LIMIT = /(min|max|limit( \d+)?)$/;

/** Faults that come and go are shaded on every chart. One that lasts throughout would shade all. */
function faultSpans({episodes}, lastStep) {
  return episodes
    .filter(({first, last}) => first > 0 || last < lastStep - 1)
    .map(({kind, description, first, last}) => ({from: first, to: last + 1, label: kind === 'event' ? description : kind}));
}

/** The least and the greatest of the numbers in some lists. */
function extentOf(...lists) {
  const values = lists.flat().filter(value => value != null);
  return [Math.min(...values), Math.max(...values)];
}

/** A limit is left out if it is so far from all that happened that it would flatten the chart. */
function nearLevels(one) {
  const [low, high] = extentOf(one.mean, one.least ?? [], one.greatest ?? []);
  const reach = 3 * (high - low) || Infinity;
  return one.levels.filter(({label, values}) => {
    const [least, greatest] = extentOf(values);
    return !LIMIT.test(label) || (least < high + reach && greatest > low - reach);
  });
}

function seriesChart(parent, one, options) {
  const levels = nearLevels(one);
  const wanted = one.kind === 'OUTPUT' && one.levels.length > 0 ? [] : [{label: 'target', values: one.target}];
  // A limit is broken by the extremes, which may lie far outside the band.
  const extremes = levels.some(({label}) => LIMIT.test(label)) ? ['least', 'greatest'] : [];
  const series = [
    {label: 'predicted', values: one.predicted, style: 'dotted', color: 'green'},
    {label: 'observed', values: one.mean, low: one.low, high: one.high, bandLabel: one.band, color: 'blue'},
    ...extremes.map(side => ({label: `${side} seen`, values: one[side], style: 'thin', color: 'muted'})),
    ...wanted.map(level => ({...level, style: 'dashed', color: 'orange'})),
    ...levels.map(level => ({...level, style: 'dashed', ...(LIMIT.test(level.label) ? {color: 'red', labelled: true} : {color: 'orange'})})),
  ].filter(({values}) => values);
  chart(parent, {...options, ...one.caption, series, yRange: [FRACTIONS.includes(one.kind) ? 0 : null, null]});
}

/** The shares of named states or actions, six to a chart. */
function shareCharts(parent, shares, options) {
  for (let from = 0; from < shares.length; from += PALETTE.length) {
    const series = shares.slice(from, from + PALETTE.length)
      .map(({name, mean, low, high}) => ({label: name, values: mean, low, high}));
    chart(parent, {...options, ...shares[0].caption, series, yRange: [0, null]});
  }
}

function seriesCharts(card, all, options, wide) {
  const isShare = one => one.kind.endsWith('_SHARE');
  const shares = all.filter(isShare);
  const others = all.filter(one => !isShare(one));
  shareCharts(card, shares, options);
  if (wide && others.length % 2 === 1) seriesChart(card, others.shift(), {...options, height: 300});
  const grid = columns(card);
  for (const one of others) seriesChart(grid, one, {...options, height: 210});
}

function timeOptions({trajectories, faults, setup, findings}) {
  const marks = findings.requirements.filter(one => one.step >= 0)
    .map(one => ({at: one.step, label: one.name, detail: `${one.name} first fails at step ${format(one.step)}`}));
  const xLabel = setup.period > 0 ? `step (${format(setup.period)} s each)` : 'step';
  return {x: trajectories.steps, xLabel, spans: faultSpans(faults, setup.steps), marks};
}

function plantSection(report) {
  const {series, width, total} = report.trajectories;
  const shown = series.filter(one => PLANT_KINDS.includes(one.kind));
  if (shown.length === 0) return;
  const card = section('What happened');
  seriesCharts(card, shown, timeOptions(report), true);
  const mixed = shown.filter(one => one.parts?.length > 1);
  if (mixed.length > 0) {
    const grid = columns(card);
    for (const {name, parts} of mixed) {
      chart(grid, {...timeOptions(report), title: `Total ${name} of each class`, yLabel: name, series: parts, height: 210});
    }
  }
  if (width > 1) card.append(note(`Each point is the mean of ${format(width)} steps, and a band keeps their extremes.`));
  if (series.length < total) card.append(note(`${series.length} of ${format(total)} series are drawn; the CSV trace has them all.`));
}

/** What one class of a mixed fleet did. */
function classSection({name, agents, trajectories}, report) {
  const card = section(name, count(agents, 'agent'));
  const options = timeOptions(report);
  const ofActions = one => one.kind === 'ACTION_SHARE';
  seriesCharts(card, trajectories.series.filter(one => !ofActions(one)), options, false);
  seriesCharts(card, trajectories.series.filter(ofActions), options, false);
  if (trajectories.series.length < trajectories.total) card.append(note('The CSV trace has its other series.'));
}

function signalsSection(report) {
  const signals = report.trajectories.series.filter(one => one.kind === 'SIGNAL');
  if (signals.length === 0) return;
  const grid = columns(section('Signals'));
  for (const {caption, mean, low, high, band, predicted} of signals) {
    const series = [
      {label: 'as designed', values: predicted, style: 'dotted', color: 'green'},
      {label: predicted ? 'as the plant felt it' : 'as designed', values: mean, low, high, bandLabel: band, color: 'blue'},
    ].filter(({values}) => values);
    chart(grid, {...timeOptions(report), ...caption, series, height: 210});
  }
}

function agentsSection(report) {
  const quiet = one => one.kind === 'IDLE' && !one.mean.some(share => share > 0);
  const shown = report.trajectories.series.filter(one => ![...PLANT_KINDS, 'SIGNAL'].includes(one.kind) && !quiet(one));
  if (shown.length > 0) seriesCharts(section('What the agents did'), shown, timeOptions(report), false);
}

function faultsSection({total, episodes}, lastStep) {
  if (total === 0) return;
  const bar = ({first, last}) => {
    const stretch = el('i');
    stretch.style.left = `${100 * first / lastStep}%`;
    stretch.style.width = `${100 * (Math.min(lastStep, last + 1) - first) / lastStep}%`;
    return el('div.track', stretch);
  };
  const hasEvents = episodes.some(one => one.kind === 'event');
  const card = section(hasEvents ? 'Faults and events' : 'Faults');
  card.append(table([hasEvents ? 'Kind' : 'Fault', 'Steps', `From step 0 to ${format(lastStep)}`], episodes.map(one => [
    el('div', el('strong', one.kind), el('div.note', one.description)),
    el('span.unbroken', one.first === one.last ? format(one.first) : `${format(one.first)} to ${format(one.last)}`),
    bar(one),
  ])));
  if (episodes.length < total) card.append(note(`The first ${episodes.length} of ${format(total)} are shown.`));
}
