// The page of `formiga fit --report`.

heading('fit', data.scenario, `Fitted ${data.summary}.`);
const Z_90 = 1.645; // a standard normal is within this with a chance of 90%

/** The time axis of a log: steps if there is no period, and otherwise a unit that suits its length. */
function timeAxis(steps) {
  const [unit, seconds] = timeUnit(steps.at(-1) * data.period);
  const at = step => (data.period > 0 ? step * data.period / seconds : step);
  return {at, x: steps.map(at), xLabel: data.period > 0 ? `${unit} from the start of the log` : 'step'};
}

const thinned = run => (run.stride > 1 ? `, one step in ${format(run.stride)}` : '');

/** Draws a sensor's readings beside their predictions. */
function predictionChart(card, sensor, title, label, warmUp) {
  const {name, steps, means, stds, errors} = sensor;
  const {at, x, xLabel} = timeAxis(steps);
  const readings = errors.map((error, i) => (error == null ? null : means[i] + error));
  // The band before the first reading can be far wider than the data, and would flatten the chart.
  const drawn = [...readings, ...means].filter(value => value != null);
  const reach = Math.max(Math.max(...drawn) - Math.min(...drawn), 2 * Z_90 * stds.at(-1)) / 2;
  const edge = side => means.map((mean, i) => (Z_90 * stds[i] > reach ? null : mean + side * Z_90 * stds[i]));
  chart(card, {
    title,
    x,
    xLabel,
    yLabel: name,
    marks: warmUp > 0 ? [{at: at(warmUp), label: 'end of the warm-up'}] : [],
    series: [{label: 'read', values: readings, style: 'points', color: 'orange'},
      {label, values: means, low: edge(-1), high: edge(1), bandLabel: '5% to 95%', color: 'blue'}],
  });
}

if (data.warnings.length) section('Warnings').append(...data.warnings.map(text => el('p', text)));

section('Constants', 'A constant has no standard error if it sits at a limit, or if the log does not determine it.')
  .append(table(['constant', 'value', 'standard error', '95% interval'],
    data.constants.map(({name, value, stderr, low, high}) => {
      if (stderr == null) return [name, format(value, 5), '–', '–'];
      const digits = Math.floor(Math.max(4, Math.min(10, 3 + Math.log10(Math.abs(value) / stderr))));
      return [name, format(value, digits), format(stderr, 2), `${format(low, digits)} to ${format(high, digits)}`];
    })));

const fitCard = section('Fit', 'Each reading is predicted from all those before it.',
  data.omittedLogs > 0 && `Not drawn: ${count(data.omittedLogs, 'more log')}.`,
  data.omittedSensors > 0 && `Not drawn: ${count(data.omittedSensors, 'more sensor')}.`);
for (const run of data.logs) {
  for (const sensor of run.sensors) {
    predictionChart(fitCard, sensor, `${sensor.name} in ${run.name}${thinned(run)}`, 'predicted', 0);
  }
}

if (data.test) {
  const run = data.test;
  const card = section('Free run', `This log was not fitted. After a warm-up of ${count(run.warmUp, 'step')}, `
    + 'the model sees only its actions and signals.');
  for (const sensor of run.sensors) {
    const title = `${sensor.name} in ${run.name}${thinned(run)}: RMS error ${format(sensor.rms, 3)}`;
    predictionChart(card, sensor, title, 'model', run.warmUp);
  }
}

const residuals = section('Residuals', 'A residual is a reading less its prediction, over the std that the model '
  + 'expects. If the model is right, 95% lie within ±2, and they show no pattern and no correlation.');
data.residuals.forEach(({name, count: readings, rms, correlations}, s) => {
  if (readings === 0) return;
  const bounds = (x, level, label) => [level, -level].map((y, i) => (
    {label: i ? `lower ${label}` : `upper ${label}`, values: x.map(() => y), style: 'dashed', color: 'muted'}));
  const row = columns(residuals);
  for (const run of data.logs) {
    const {steps, errors, stds} = run.sensors[s];
    const {x, xLabel} = timeAxis(steps);
    const values = errors.map((error, i) => (error == null ? null : error / stds[i]));
    chart(row, {
      title: `Residuals of ${name} in ${run.name}${thinned(run)}`,
      x,
      xLabel,
      yLabel: 'error in stds',
      series: [{label: 'residual', values, style: 'points'}, ...bounds(x, 2, '95% bound')],
    });
  }
  const lags = correlations.map((_, i) => i + 1);
  chart(row, {
    title: `Autocorrelation for ${name}; residual RMS ${format(rms, 3)}`,
    x: lags,
    xLabel: 'readings apart',
    yLabel: 'correlation',
    series: [{label: 'correlation', values: correlations, style: 'bars'},
      ...bounds(lags, 2 / Math.sqrt(readings), '95% bound')],
  });
});
