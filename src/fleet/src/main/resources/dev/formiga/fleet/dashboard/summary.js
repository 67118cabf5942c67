// The state of the fleet in words and figures.

function duration(seconds) {
  if (seconds == null) return '–';
  const [size, unit] = seconds < 1 ? [0.001, 'ms'] : seconds < 120 ? [1, 's'] : seconds < 7200 ? [60, 'min'] : [3600, 'h'];
  return `${format(seconds / size, 3)} ${unit}`;
}

/** Gives an element new children, but changes only what differs, so that selected text stays selected. */
function patch(parent, ...wanted) {
  const children = wanted.flat().filter(Boolean);
  children.forEach((child, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(child);
    else if (old.isEqualNode(child)) return;
    else if (child instanceof Element && old.cloneNode().isEqualNode(child.cloneNode())) patch(old, ...child.childNodes);
    else old.replaceWith(child);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

/** The banner's first line is its headline, and the others are listed under it. */
function bannerLines([first, ...others]) {
  return [
    el('h2', first.title),
    note(first.detail),
    el('div', others.map(({tone, title, detail}) =>
      el('p.note', el(`b.line.${tone === 'good' ? 'neutral' : tone}`, `${title}. `), detail))),
  ];
}

function headline({frame, figures, agents}) {
  const toneIf = (test, tone = 'warn') => (test ? tone : '');
  return tiles([
    {
      label: 'Step',
      value: format(frame?.step),
      detail: (figures?.lastStep > 0 && `plan ends at ${format(figures.lastStep)}`)
        || (figures?.cycle > 0 && `repeats every ${format(figures.cycle)}`),
    },
    {
      label: 'Agents alive',
      value: format(agents.alive),
      detail: agents.expected > agents.alive && `of ${format(agents.expected)}`,
      tone: toneIf(agents.short),
    },
    {label: 'Agents safe', value: format(agents.safe), tone: toneIf(agents.safe > 0)},
    {label: 'Frame age', value: duration(frame?.age), tone: toneIf(frame?.late, 'bad')},
    {label: 'Overruns', value: format(figures?.overruns), tone: toneIf(figures?.overruns > 0)},
    {
      label: 'Reading age',
      value: duration(figures?.readingAge),
      detail: figures?.malformed > 0 && `${format(figures.malformed)} malformed`,
    },
  ]);
}

const badge = (text, tone) => (tone && tone !== 'neutral' ? el(`span.badge.${tone}`, text) : text);
const digest = text => (text ? Object.assign(el('code', text), {style: 'user-select: all'}) : '–');

/** Each part keeps its place whether or not it is shown, so that a selected digest stays where it is. */
function fleetTables({agents}) {
  if (agents.alive == null) return [note('There is no count of the agents now.')];
  const controllers = agents.controllers.map(one =>
    [digest(one.digest), format(one.agents), badge(one.state.title, one.state.tone)]);
  const classes = agents.classes.map(one =>
    [one.name, badge(format(one.alive), one.short && 'warn'), format(one.expected), format(one.safe)]);
  return [
    el('div', controllers.length > 0 && table(['Controller', 'Agents', 'State'], controllers)),
    el('div', classes.length > 0 && table(['Class', 'Alive', 'Expected', 'Safe'], classes)),
    note(`Counted ${format(Math.round(agents.age))} s ago. ${count(agents.broadcasters, 'broadcaster')} answered, `
      + `and connections have missed ${count(agents.missed, 'step')}.`),
  ];
}

function deviceSummary({served = 0, silent = 0, manual = 0, disobeying = 0}) {
  return tiles([
    {label: 'Devices served', value: format(served)},
    {label: 'Silent', value: format(silent), tone: silent > 0 ? 'warn' : ''},
    {label: 'Switched by hand', value: format(manual)},
    {label: 'Not confirming commands', value: format(disobeying), tone: disobeying > 0 ? 'warn' : ''},
  ]);
}

function plannerSummary({text, problem, fields}) {
  return [
    el(problem ? 'p.line.warn' : 'p', text),
    tiles([
      {label: 'Plans released', value: format(fields.plans)},
      {label: 'Failures', value: format(fields.failures), tone: fields.failures > 0 ? 'warn' : ''},
      {label: 'Last plan begins at step', value: fields.step < 0 ? '–' : format(fields.step)},
    ]),
    fields.digest && el('p.note.apart', 'Its controller is ', digest(fields.digest)),
  ];
}
