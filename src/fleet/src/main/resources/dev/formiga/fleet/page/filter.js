// The page of `formiga filter --report`.

heading('filter', data.source, `${data.scenario}: ${data.summary}.`);
const steps = data.variables[0].mean.map((_, i) => i * data.stride);
const shared = {
  x: steps,
  xLabel: 'step',
  spans: data.collapsed.map(i => ({from: steps[i] - 0.5, to: steps[i] + data.stride - 0.5, label: 'collapse'})),
};
const dots = sensor => ({label: `${sensor.name}, read`, values: sensor.values, style: 'points'});

if (data.warnings.length) section('Warnings').append(...data.warnings.map(text => el('p', text)));

const estimates = section('Estimates', ['Each uses the readings up to its own step.',
  data.stride > 1 && `One step in ${format(data.stride)} is drawn.`,
  data.omitted > 0 && `${format(data.omitted)} more variables and sensors are not drawn.`,
].filter(Boolean).join(' '));
data.variables.forEach(({name, mean, low, high}, v) => chart(estimates, {
  ...shared,
  title: name,
  series: [{label: 'mean', values: mean, low, high, bandLabel: '5% to 95%'},
    ...data.sensors.filter(sensor => sensor.variable === v).map(dots)],
}));

const indirect = data.sensors.filter(sensor => sensor.variable < 0);
if (indirect.length) {
  const card = section('Readings', 'These sensors do not read a variable directly.');
  for (const sensor of indirect) {
    chart(card, {...shared, title: sensor.name, height: 180, series: [{...dots(sensor), color: 'orange'}]});
    if (sensor.symbols.length) card.append(note(sensor.symbols.map((name, i) => `${i} is ${name}`).join(', ')));
  }
}

if (data.ess) {
  chart(section('Effective sample size', 'How many equally weighted particles the estimate is worth.'), {
    ...shared,
    height: 180,
    yRange: [0, data.particles],
    series: [{label: data.stride > 1 ? 'least ESS' : 'ESS', values: data.ess, color: 'green'}],
  });
}
