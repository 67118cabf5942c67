// A sweep: the verdict and the figures at each value of one key.

function sweepSection({key, trials, total, failed, unbounded, unjudged}, findings) {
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

  const varies = ({name}) => new Set(trials.map(trial => trial.figures[name]?.[0])).size > 1;
  const grid = columns(card);
  for (const {name} of findings.figures.filter(varies)) {
    const shifted = errors => trials.map(trial => {
      const [value, stderr] = trial.figures[name] ?? [];
      return value == null ? null : value + errors * (stderr ?? 0);
    });
    chart(grid, {
      title: name, x: trials.map((_, i) => i), xNames: trials.map(trial => trial.value), xLabel: key, height: 190,
      series: [{label: 'mean', values: shifted(0), low: shifted(-2), high: shifted(2), bandLabel: '±2 standard errors'}],
    });
  }
}
