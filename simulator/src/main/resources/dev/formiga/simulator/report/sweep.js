// A sweep: the verdict and the figures at each value of one key.

function sweepSection({key, trials, limits, total, failed, unbounded, unjudged}, findings) {
  const judged = unjudged < total;
  const go = total - failed - unbounded - unjudged;
  const values = `${count(total, 'value')} of ${key}`;
  const answer = failed === total ? `No-go at every value of ${key}`
    : go > 0 ? `Go at ${format(go)} of ${values}`
    : failed > 0 ? `No-go at ${format(failed)} of ${values}` : 'Too few runs for a verdict';
  const card = section(judged ? answer : values);
  card.className = `verdict ${!judged ? '' : go === total ? 'good' : failed === total ? 'bad' : 'warn'}`;
  if (judged) {
    card.append(table([key, 'Result', 'Failed requirements'], trials.map(trial => [
      el('strong', trial.value), trial.tooFewRuns ? el('span.badge.warn', 'too few runs') : badge(trial.passed), trial.failed,
    ])));
  }
  if (trials.length < total) card.append(note(`${trials.length} values are shown; the JSON result gives them all.`));

  sweepCharts(columns(card), key, trials, limits, findings.figures);
}

/** A chart of each figure that changes. Numbers stand in order on a true scale; other values are not joined. */
function sweepCharts(parent, key, given, limits, figures) {
  const numeric = given.every(({value}) => value.trim() !== '' && Number.isFinite(Number(value)));
  const trials = numeric ? [...given].sort((a, b) => a.value - b.value) : given;
  const x = trials.map((trial, i) => (numeric ? Number(trial.value) : i));
  const varies = ({name}) => new Set(trials.map(trial => trial.figures[name]?.[0])).size > 1;
  for (const {name, meaning} of figures.filter(varies)) {
    const shifted = errors => trials.map(trial => {
      const [value, stderr] = trial.figures[name] ?? [];
      return value == null ? null : value + errors * (stderr ?? 0);
    });
    const values = shifted(0);
    const band = numeric && {low: shifted(-2), high: shifted(2), bandLabel: '±2 standard errors'};
    const required = Object.entries(Object.hasOwn(limits, name) ? limits[name] : {}).filter(([, level]) => level != null);
    chart(parent, {
      title: `${name}: ${meaning}`,
      x, xNames: numeric ? undefined : trials.map(trial => trial.value), xLabel: key, yLabel: name, height: 190,
      series: [
        {label: 'mean', values, style: numeric ? 'joined' : 'points', ...band},
        ...required.map(([side, level]) => ({label: `required ${side}`, values: x.map(() => level), style: 'dashed', color: 'red'})),
      ],
      marks: trials.flatMap((trial, i) => (values[i] == null
        ? [{at: x[i], label: 'not finite', detail: `no finite value at ${trial.value}`}] : [])).slice(0, 6),
    });
  }
}
