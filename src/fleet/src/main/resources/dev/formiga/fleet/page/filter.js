// The page of `formiga filter --report`.

heading('filter', data.source, `${data.scenario}: ${data.summary}.`);
const steps = Array.from({length: data.points}, (_, i) => i * data.stride);
const shared = {
  x: steps,
  xLabel: 'step',
  spans: data.collapsed.map(i => ({from: steps[i] - 0.5, to: steps[i] + data.stride - 0.5, label: 'collapse'})),
};

/** A sensor's readings as points. Where a point stands for several steps, it shows their least and greatest. */
function readingsOf({name, least, greatest}, color) {
  const differ = least.some((value, i) => value !== greatest[i]);
  const sides = differ ? {'least reading': least, 'greatest reading': greatest} : {reading: least};
  return Object.entries(sides).map(([side, values]) => ({label: `${name}, ${side}`, values, style: 'points', color}));
}

/** A range that leaves out wild values: those far beyond the middle 90% of each series. */
function rangeWithoutWild(series) {
  const sorted = values => values.filter(value => value != null).sort((a, b) => a - b);
  const middle = sorted(series.map(({values}) => sorted(values)).filter(values => values.length > 2).flatMap(values => {
    const trimmed = Math.ceil(values.length / 20);
    return [values[trimmed], values.at(-1 - trimmed)];
  }));
  const reach = 5 * (middle.at(-1) - middle[0]);
  const isTame = value => value >= middle[0] - reach && value <= middle.at(-1) + reach;
  const all = sorted(series.flatMap(({values}) => values));
  if (!(reach > 0) || all.every(isTame)) return [null, null];
  const tame = sorted(series.flatMap(({values, low = [], high = []}) => [...values, ...low, ...high])).filter(isTame);
  return uPlot.rangeNum(tame[0], tame.at(-1), 0.08, true);
}

function numberChart(parent, {name, mean, low, high}, sensors) {
  const series = [{label: 'mean', values: mean, low, high, bandLabel: '5% to 95%'},
    ...sensors.flatMap((sensor, i) => readingsOf(sensor, PALETTE[(i + 1) % PALETTE.length]))];
  chart(parent, {...shared, title: `Estimate of ${name}`, yLabel: name, series, yRange: rangeWithoutWild(series)});
}

function nameCharts(parent, {name, names, probabilities, likeliest, ofLikeliest}) {
  const ofProbability = {...shared, yLabel: 'probability', yRange: [0, 1.02]};
  if (probabilities) {
    const series = names.map((label, i) => ({label, values: probabilities[i]}));
    chart(parent, {...ofProbability, title: `Probability of each value of ${name}`, series});
    return;
  }
  chart(parent, {
    ...shared, title: `The likeliest value of ${name}`, yLabel: name, yNames: names,
    series: [{label: 'likeliest', values: likeliest, style: 'points'}],
  });
  chart(parent, {...ofProbability, title: 'Probability of that value', height: 150, series: [{label: 'probability', values: ofLikeliest}]});
}

if (data.warnings.length) section('Warnings').append(...data.warnings.map(text => el('p', text)));

const estimates = section('Estimates', 'Each uses the readings up to its own step.',
  data.stride > 1 && `One estimate in ${format(data.stride)} is drawn, with the least and the greatest reading up to the next.`,
  data.omitted > 0 && `${format(data.omitted)} more variables and sensors are not drawn.`);
data.variables.forEach((variable, v) => (variable.names
  ? nameCharts(estimates, variable) : numberChart(estimates, variable, data.sensors.filter(sensor => sensor.variable === v))));

const apart = data.sensors.filter(sensor => !data.variables[sensor.variable]?.mean);
if (apart.length) {
  const card = section('Readings', 'The sensors whose readings are not drawn beside an estimate.');
  for (const sensor of apart) {
    const series = readingsOf(sensor, 'orange');
    chart(card, {
      ...shared, title: `Readings of ${sensor.name}`, yLabel: sensor.name, height: 180, series,
      ...(sensor.symbols.length ? {yNames: sensor.symbols} : {yRange: rangeWithoutWild(series)}),
    });
  }
}

if (data.ess) {
  chart(section('Effective sample size', 'How many equally weighted particles the estimate is worth.'), {
    ...shared,
    title: `Effective sample size, of ${count(data.particles, 'particle')}`,
    yLabel: 'particles',
    height: 180,
    yRange: [0, 1.02 * data.particles],
    series: [{label: data.stride > 1 ? 'least ESS' : 'ESS', values: data.ess, color: 'green'}],
  });
}
