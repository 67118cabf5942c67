// The report, from top to bottom.

function lawSection({layout, steps, frames, horizon, tilted}, title = 'The law') {
  const walls = frames.some(frame => unpack(frame.layers[0]).includes(null));
  const card = section(title, [
    layout.probabilities ? 'The chance of each action in each state.' : 'The mean action in each state.',
    horizon === 0 && 'It is the same at every step.',
    tilted && 'This is the law before feedback bends it.',
    walls && (layout.map ? 'Grey is a wall, or a cell with no allowed action.' : 'Grey states have no allowed action.'),
    steps.length < horizon && `${steps.length} of its ${format(horizon)} steps are shown.`,
    layout.note,
  ].filter(Boolean).join(' '));
  const show = lawFigures(card, layout, frames);
  slider(card, steps, i => show(frames[i]));
}

function describe({agents, runs, steps, onModel, engine, seed}) {
  return [
    count(agents, 'agent'), `${count(runs, 'run')} of ${count(steps, 'step')}`,
    onModel ? 'design model' : 'true plant', `${engine} engine`, `seed ${seed}`,
  ].join(' · ');
}

heading('simulation', data.title, data.sweep ? `A sweep of ${data.sweep.key}` : describe(data.setup));
if (data.sweep) {
  sweepSection(data.sweep, data.findings);
  main.append(el('header', el('h2', `In full: ${data.sweep.key} = ${data.sweep.detailed}`), note(describe(data.setup))));
}
verdictSection(data.findings);
plantSection(data);
signalsSection(data);
faultsSection(data.faults, data.setup.steps);
floorSection(data);
if (data.classes) {
  for (const one of data.classes) {
    classSection(one, data);
    lawSection(one.law, `The law of ${one.name}`);
  }
  if (data.classes.length < data.classCount) main.append(note(`${data.classes.length} of ${format(data.classCount)} classes are shown; the CSV trace has them all.`));
} else {
  swarmSection(data);
  spreadsSection(data.spreads, data.onePlant);
  lawSection(data.law);
}
agentsSection(data);
figuresSection(data.findings.figures);
