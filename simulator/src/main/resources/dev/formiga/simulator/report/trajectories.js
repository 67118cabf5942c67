// What happened over time, and the faults on the same axis.

const PLANT_KINDS = ['OUTPUT', 'DISTANCE', 'TOTAL', 'STATE', 'STATE_SHARE'];
const FRACTIONS = ['DISTANCE', 'IDLE'];

/** Faults that come and go are shaded on every chart. One that lasts throughout would shade all. */
function faultSpans({episodes}, lastStep) {
  return episodes
    .filter(({first, last}) => first > 0 || last < lastStep - 1)
    .map(({kind, first, last}) => ({from: first, to: last + 1, label: kind}));
}

function seriesChart(parent, one, options) {
  const series = [
    {label: 'predicted', values: one.predicted, style: 'dotted', color: 'green'},
    {label: 'observed', values: one.mean, low: one.low, high: one.high, bandLabel: one.band, color: 'blue'},
    ...(one.levels.length > 0 ? one.levels : [{label: 'target', values: one.target}])
      .map(level => ({...level, style: 'dashed', color: /(min|max)$/.test(level.label) ? 'red' : 'orange'})),
  ].filter(({values}) => values);
  const title = one.kind === 'TOTAL' ? `${one.name}, the ${options.whose ?? 'fleet'}'s total` : one.name;
  chart(parent, {...options, title, series, yRange: [FRACTIONS.includes(one.kind) ? 0 : null, null]});
}

/** The shares of named states or actions, six to a chart. */
function shareCharts(parent, shares, title, options) {
  for (let from = 0; from < shares.length; from += PALETTE.length) {
    const series = shares.slice(from, from + PALETTE.length)
      .map(({name, mean, low, high}) => ({label: name, values: mean, low, high}));
    chart(parent, {...options, title, series, yRange: [0, null]});
  }
}

function seriesCharts(card, all, options, wide) {
  const isShare = one => one.kind.endsWith('_SHARE');
  const shares = all.filter(isShare);
  const others = all.filter(one => !isShare(one));
  if (shares.length > 0) {
    const title = shares[0].kind === 'STATE_SHARE' ? 'Share in each state' : 'Share taking each action';
    shareCharts(card, shares, title, options);
  }
  if (wide && others.length % 2 === 1) seriesChart(card, others.shift(), {...options, height: 300});
  const grid = columns(card);
  for (const one of others) seriesChart(grid, one, {...options, height: 210});
}

function timeOptions({trajectories, faults, setup, findings}) {
  const marks = findings.requirements.filter(one => one.step >= 0)
    .map(one => ({at: one.step, label: `${one.name} occurs`}));
  const xLabel = setup.period > 0 ? `step (${format(setup.period)} s each)` : 'step';
  return {x: trajectories.steps, xLabel, spans: faultSpans(faults, setup.steps), marks: marks.slice(0, 3)};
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
      chart(grid, {...timeOptions(report), title: `${name}, by class`, series: parts, height: 210});
    }
  }
  if (width > 1) card.append(note(`Each point is the mean of ${format(width)} steps, and a band keeps their extremes.`));
  if (series.length < total) card.append(note(`${series.length} of ${format(total)} series are drawn; the CSV trace has them all.`));
}

/** What one class of a mixed fleet did. */
function classSection({name, agents, trajectories}, report) {
  const card = section(name, count(agents, 'agent'));
  const options = {...timeOptions(report), whose: 'class'};
  const ofActions = one => one.kind === 'ACTION_SHARE';
  seriesCharts(card, trajectories.series.filter(one => !ofActions(one)), options, false);
  seriesCharts(card, trajectories.series.filter(ofActions), options, false);
  if (trajectories.series.length < trajectories.total) card.append(note('The CSV trace has its other series.'));
}

function signalsSection(report) {
  const signals = report.trajectories.series.filter(one => one.kind === 'SIGNAL');
  if (signals.length === 0) return;
  const grid = columns(section('Signals'));
  for (const {name, mean, low, high, band, predicted} of signals) {
    const series = [
      {label: 'as designed', values: predicted, style: 'dotted', color: 'green'},
      {label: predicted ? 'as the plant felt it' : 'as designed', values: mean, low, high, bandLabel: band, color: 'blue'},
    ].filter(({values}) => values);
    chart(grid, {...timeOptions(report), title: name, series, height: 210});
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
  const card = section('Faults');
  card.append(table(['Fault', 'Steps', `From step 0 to ${format(lastStep)}`], episodes.map(one => [
    el('div', el('strong', one.kind), el('div.note', one.description)),
    el('span.unbroken', one.first === one.last ? format(one.first) : `${format(one.first)} to ${format(one.last)}`),
    bar(one),
  ])));
  if (episodes.length < total) card.append(note(`The first ${episodes.length} of ${format(total)} are shown.`));
}
