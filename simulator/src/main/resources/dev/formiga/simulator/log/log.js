// The page of `formiga report`: a real run beside its plan.

const STATUSES = {BROKEN: ['bad', '✗ broken'], MET: ['good', '✓ met'], NOT_SHOWN: ['warn', 'not shown']};
const LOOKS = {
  target: {style: 'dashed', color: 'orange'},
  limit: {style: 'dashed', color: 'red', labelled: true},
  planned: {style: 'dotted', color: 'green'},
  noisy: {style: 'points', color: 'muted'},
  observed: {color: 'blue'},
};
const CAPTIONS = {
  state: name => [`${name} of the shared plant`, name],
  total: name => [`${name}, the fleet's total`, name],
  output: () => ['The output that feedback steers', 'output, in the reference’s units'],
  feedback: () => ['Feedback in each frame', 'feedback'],
  action: name => [`${name}, as expected of the agents`, name],
  reading: name => [`${name}, as read`, name],
};

/** Hours and days count from midnight, so that they read as the time of day. */
function clockAxis() {
  const [unit, size] = timeUnit(data.seconds.at(-1));
  const [day, time, offset] = data.first.split(' ');
  const [origin, start] = size < 3600 ? [time, 0] : ['00:00', data.sinceMidnight];
  const zone = offset === 'Z' ? 'UTC' : `UTC${offset}`;
  return {at: seconds => (start + seconds) / size, label: `${unit} since ${day} ${origin} ${zone}`};
}

function findingsSection() {
  const having = status => data.findings.filter(one => one.status === status).length;
  const [broken, met] = [having('BROKEN'), having('MET')];
  const card = broken > 0 ? section(`The run broke ${count(broken, 'requirement')}`)
    : met > 0 ? section('The run broke no requirement that the log can show')
    : section('No verdict', data.findingCount === 0 ? 'The scenario sets no requirements.' : 'The log shows none of the requirements.');
  card.className = `verdict ${broken > 0 ? 'bad' : met > 0 ? 'good' : ''}`;
  if (data.findings.length === 0) return;
  card.append(table(['Requirement', 'Result', 'Evidence'], data.findings.map(one => [
    el('div', el('strong', one.name), el('div.note', one.rule)),
    el(`span.badge.${STATUSES[one.status][0]}`, STATUSES[one.status][1]),
    one.evidence,
  ])));
  if (data.findings.length < data.findingCount) card.append(note(`${data.findings.length} are listed, broken ones first.`));
}

function logChart(parent, {kind, name, names, lines}, options) {
  const [title, yLabel] = CAPTIONS[kind](name);
  const isAlone = (values, i) => values[i] != null && values[i - 1] == null && values[i + 1] == null;
  const series = lines.map(({role, label, values, low, high}) => ({
    label,
    values,
    ...LOOKS[role],
    ...(role === 'observed' && {low, high, bandLabel: 'least to greatest'}),
    ...(role === 'observed' && values.some((_, i) => isAlone(values, i)) && {style: 'joined'}),
  }));
  chart(parent, {...options, title, yLabel, series, yNames: names.length > 0 ? names : undefined});
}

heading('run report', data.title, `${data.scenario}, from ${data.first} to ${data.last}`);
findingsSection();
section('The log').append(tiles([
  {label: 'Steps', value: format(data.rows)},
  {label: 'Agents asked to act', value: percent(data.running / data.rows), tone: data.rows - data.running > 1 ? 'warn' : '',
    detail: `the frames kept them safe at ${count(data.rows - data.running, 'step')}`},
  {label: 'Steps with no row', value: format(data.missing), tone: data.missing > 0 ? 'warn' : ''},
  {label: 'Changes of plan', value: format(data.controllers - 1)},
]));

const logAxis = clockAxis();
const overTime = {
  x: data.seconds.map(logAxis.at),
  xLabel: logAxis.label,
  spans: data.interruptions.map(({label, from, to}) => ({label, from: logAxis.at(from), to: logAxis.at(to)})),
  marks: data.findings.filter(one => one.at != null).slice(0, 3).map(one => ({at: logAxis.at(one.at), label: one.name})),
};
const isMain = one => ['state', 'total', 'output'].includes(one.kind);
if (data.charts.some(isMain)) {
  const card = section('What happened',
    data.width > 1 && `Each point is the mean of ${format(data.width)} steps, and a band keeps their extremes.`,
    data.interruptionCount > data.interruptions.length
      && `The first ${data.interruptions.length} of ${format(data.interruptionCount)} interruptions are shaded.`,
    data.omitted > 0 && `${count(data.omitted, 'more column')} of the log are not drawn.`);
  for (const one of data.charts.filter(isMain)) logChart(card, one, {...overTime, height: 280});
}
if (!data.charts.every(isMain)) {
  const grid = columns(section('What was sent and read'));
  for (const one of data.charts.filter(one => !isMain(one))) logChart(grid, one, {...overTime, height: 210});
}
