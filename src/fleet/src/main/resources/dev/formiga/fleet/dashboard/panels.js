// The live figures. Each is built when its shape changes, and otherwise only given new values.

/** Adds a place for figures, and returns show(shape, build): it returns the figures that build made for that shape. */
function panel(parent) {
  const place = parent.appendChild(el('div'));
  let [known, made] = [];
  return (shape, build) => {
    if (JSON.stringify(shape) !== known) {
      clear(place);
      made = build(place);
      known = JSON.stringify(shape);
    }
    return made;
  };
}

/** Shows lines of {label, pick(view), ...} over the views so far. */
function overTime(parent, options, lines) {
  const series = views => lines.map(({pick, spread, ...look}) => {
    const edge = sign => views.map(view => (pick(view) == null ? null : pick(view) + sign * 2 * spread(view)));
    return {...look, values: views.map(view => pick(view) ?? null), ...(spread && {low: edge(-1), high: edge(1)})};
  });
  const made = chart(parent, {xLabel: 'seconds from now', height: 200, ...options, x: [], series: series([])});
  return views => made.update(views.map(view => view.time - views.at(-1).time), series(views));
}

function plantFigures(parent, estimates, tilted) {
  const grid = columns(parent);
  const shows = estimates.map(({name, names}) => {
    // An idle broadcaster's belief is its last one, and says nothing of the plant now.
    const of = view => (view.frame && !IDLE[view.frame.kind] && !isLate(view.frame)
      ? view.bulletin?.estimates?.find(one => one.name === name) : null);
    return overTime(grid, {title: name, yNames: names, height: 240}, [
      {label: 'belief', pick: view => of(view)?.mean, spread: !names && (view => of(view).std), bandLabel: '±2 std'},
      {label: 'target', pick: view => of(view)?.target, style: 'dashed', color: 'orange'},
      {label: 'reading', pick: view => of(view)?.reading, style: 'points', color: 'muted'},
    ]);
  });
  if (tilted) shows.push(overTime(grid, {title: 'Feedback', height: 240}, [{label: 'ζ', pick: view => view.frame?.zeta}]));
  if (shows.length === 0) parent.append(note('The broadcaster has no reading. Agents with a plant of their own read their own state.'));
  return views => shows.forEach(show => show(views));
}

function fleetFigures(parent) {
  const grid = columns(parent);
  const shows = [
    overTime(grid, {title: 'Agents', yWhole: true, yRange: [0, null]}, [
      {label: 'alive', pick: view => view.agents?.alive, style: 'steps'},
      {label: 'safe', pick: view => view.agents?.safe, style: 'steps'},
    ]),
    overTime(grid, {title: 'Longest wait for a frame', yRange: [0, null]}, [
      {label: 'seconds', pick: view => view.frame?.gap},
      {label: 'period', pick: view => view.frame?.period, style: 'dashed'},
    ]),
  ];
  return views => shows.forEach(show => show(views));
}

/** Shows the probabilities that all agents of a shared plant draw from, then the law in every state. */
function lawNow(parent, {layout, law}) {
  const here = parent.appendChild(el('div'));
  const explanation = layout.probabilities ? 'The chance of each action in each state.' : 'The mean action in each state.';
  const side = cells(layout.layers);
  const x = Array.from({length: side.count}, (_, i) => side.at(i));
  const bars = side.count > 6 && chart(here, {
    title: 'At the present state', x, xLabel: layout.layers.label, xNames: layout.layers.names, height: 160,
    yRange: [0, null], series: [{label: 'probability', values: x.map(() => null), style: 'bars'}],
  });
  parent.append(el('p.note.apart', `${explanation} ${layout.note}`));
  const show = lawFigures(parent, layout, [law]);
  return ({frame, bulletin}) => {
    const idle = !frame || IDLE[frame.kind];
    const values = !idle && (frame.chances?.length === side.count ? frame.chances : bulletin.here);
    here.hidden = !values;
    if (values && bars) bars.update(x, [{values}]);
    else if (values) {
      here.replaceChildren(note('At the present state:'), tiles(values.map((value, i) => (layout.probabilities
        ? {label: side.name(i), value: percent(value)} : {label: `mean ${side.name(i)}`, value: format(value, 3)}))));
    }
    show(bulletin.law);
  };
}
