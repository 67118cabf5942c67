// The answer, and the figures behind it.

const REPLAY = 'Replay: ';
const badge = met => el(`span.badge.${met ? 'good' : 'bad'}`, met ? '✓ met' : '✗ failed');
const figureValue = one => (one.infinite ? '∞' : format(one.value, 3));

function verdictSection({total, failed, tooFewRuns, requirements, notes}) {
  const all = {1: 'the requirement is', 2: 'both requirements are'}[total] ?? `all ${format(total)} requirements are`;
  const card = total === 0
    ? section('No verdict', 'The scenario sets no requirements. Add simulation.require to get a go or a no-go.')
    : tooFewRuns ? section('Too few runs for a verdict', 'No requirement failed, but so few runs cannot bound the chance that one will.')
    : section(failed ? `No-go: ${format(failed)} of ${count(total, 'requirement')} failed` : `Go: ${all} met`);
  card.className = `verdict ${total === 0 ? '' : failed ? 'bad' : tooFewRuns ? 'warn' : 'good'}`;
  if (total > 0) {
    card.append(table(['Requirement', 'Result', 'Evidence'], requirements.map(one => [
      el('div', el('strong', one.name), el('div.note', one.rule)), badge(one.met), one.evidence,
    ])));
  }
  if (requirements.length < total) {
    card.append(note(`${requirements.length} are listed, failures first; the JSON result gives them all.`));
  }
  card.append(...notes.map(text => (text.startsWith(REPLAY)
    ? el('p.note', REPLAY, el('code', text.slice(REPLAY.length))) : note(text))));
}

function figuresSection(figures) {
  if (figures.length === 0) return;
  section('Figures', 'Means over the runs, with their standard errors. Predictions are the design model’s, with no faults.')
    .append(table(['Figure', 'Observed', 'Predicted'], figures.map(one => [
      el('div', el('strong', one.name), el('div.note', one.meaning)),
      el('span.unbroken', figureValue(one), one.stderr > 0 && el('span.note', ` ± ${format(one.stderr, 2)}`)),
      el('div', format(one.predicted, 3), one.predictsInfiniteFleet && el('div.note', 'for an infinite fleet')),
    ])));
}
