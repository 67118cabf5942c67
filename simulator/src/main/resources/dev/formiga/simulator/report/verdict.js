// The answer, and the figures behind it.

const badge = met => el(`span.badge.${met ? 'good' : 'bad'}`, met ? '✓ met' : '✗ failed');
const figureValue = one => (one.infinite ? '∞' : format(one.value, 3));

function verdictSection({total, failed, requirements, notes}) {
  const all = total === 1 ? 'the requirement' : `all ${format(total)} requirements`;
  const card = total === 0
    ? section('No verdict', 'The scenario sets no requirements. Add simulation.require to get a go or a no-go.')
    : section(failed ? `No-go: ${format(failed)} of ${count(total, 'requirement')} failed` : `Go: ${all} met`);
  card.className = `verdict ${total === 0 ? '' : failed ? 'bad' : 'good'}`;
  if (total > 0) {
    card.append(table(['Requirement', 'Result', 'Evidence'], requirements.map(one => [
      el('div', el('strong', one.name), el('div.note', one.rule)), badge(one.met), one.evidence,
    ])));
  }
  if (requirements.length < total) {
    card.append(note(`${requirements.length} are listed, failures first; --json gives them all.`));
  }
  card.append(...notes.map(note));
}

function figuresSection(figures) {
  if (figures.length === 0) return;
  section('Figures', 'Means over the runs, with their standard errors. Predictions are the design model’s, with no faults.')
    .append(table(['Figure', 'Observed', 'Predicted'], figures.map(one => [
      el('div', el('strong', one.name), el('div.note', one.meaning)),
      el('span', figureValue(one), one.stderr > 0 && el('span.note', ` ± ${format(one.stderr, 2)}`)),
      format(one.predicted, 3),
    ])));
}
