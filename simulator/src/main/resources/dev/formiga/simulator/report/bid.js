// The search for a bid: each requirement against the scale.

function curveFigure(grid, {name, rule, isFigure, min, max, values, bounds}) {
  const x = data.points.map(point => point.scale);
  const level = (label, value) => (value == null ? [] : [{label, values: x.map(() => value), style: 'dashed', color: 'red', labelled: true}]);
  const figure = grid.appendChild(el('div'));
  chart(figure, {
    title: name, x, xLabel: data.key, yLabel: isFigure ? name : 'share of runs',
    yRange: isFigure ? [null, null] : [0, 1],
    marks: data.best == null ? [] : [{at: data.best, label: 'bid'}],
    series: [
      {label: isFigure ? 'mean over the runs' : 'share of runs', values},
      ...(isFigure ? [{label: '95% bound', values: bounds, style: 'points'}] : []),
      ...level('least allowed', min), ...level('most allowed', max),
    ],
  });
  figure.append(note(isFigure
    ? `${name} at each scale that was tried. Its 95% bound must be ${rule}.`
    : `The share of runs that broke ${name} at each scale that was tried. The rule is: ${rule}.`));
}

heading('bid', data.title, `${count(data.points.length, 'scale')} tried`);
section(data.summary).className = `verdict ${data.found ? 'good' : data.best == null ? 'bad' : 'warn'}`;
const curves = columns(section('The requirements against the scale'));
for (const curve of data.curves) curveFigure(curves, curve);
section('Every scale that was tried').append(table(
  [data.key, 'Largest departure from the baseline', 'Result', 'What failed'],
  data.points.map(point => [el('strong', format(point.scale)), format(point.amplitude), badge(point.passed), point.failed])));
