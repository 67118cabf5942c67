// The pictures that the broadcaster draws: each class's map and its law.

const classHeading = name => (name ? [el('h3.apart', `The class ${name}`)] : []);

/** Adds a swarm's target and its estimated spread, and returns show(picture). */
function swarmOnMap(parent, {name, map: {x, y, side, target, spread}}) {
  parent.append(...classHeading(name));
  const grid = columns(parent);
  const label = `share of agents in ${side > 1 ? `a block of ${side} × ${side} cells` : 'a cell'}`;
  const maps = Object.entries({
    target: target && 'Target: where agents are wanted at this step',
    spread: spread && 'Estimated spread: where the model expects them',
  }).filter(([, title]) => title).map(([key, title]) => [key, heatmap(grid, {title, x, y, label, map: true})]);
  const behind = parent.appendChild(el('p.line.warn'));
  if (spread) {
    parent.append(note('Agents do not report where they are. The estimate supposes that they began as the scenario '
      + 'says, have followed the law at every step, and never block each other.'));
  }
  return ({map}) => {
    maps.forEach(([key, heat]) => heat.update({values: unpack(map[key]), max: map[key].max}));
    behind.textContent = map.stepsBehind > 0 ? `The estimate is still ${count(map.stepsBehind, 'step')} behind the run.` : '';
  };
}

/** A colour scale that covers a layer. It grows with room to spare, so that figures are seldom built again. */
function widened({min, max}, layer) {
  const room = (Math.max(max, layer.max) - Math.min(min, layer.min)) / 10;
  const slack = room / 100;
  return {min: layer.min < min - slack ? layer.min - room : min, max: layer.max > max + slack ? layer.max + room : max};
}

/** Adds the probabilities that all agents of a shared plant draw from, then the law in every state. */
function lawNow(parent, {name, layout, law, tilted}) {
  parent.append(...classHeading(name));
  if (!law) {
    parent.append(note('The law is too large to draw.'));
    return () => {};
  }
  const here = parent.appendChild(el('div'));
  const side = cells(layout.layers);
  const x = Array.from({length: side.count}, (_, i) => side.at(i));
  const yLabel = layout.probabilities ? 'probability' : 'mean action';
  const bars = side.count > 6 && chart(here, {
    title: 'The law at the present state', x, xLabel: layout.layers.label, xNames: layout.layers.names, height: 160,
    yLabel, yRange: [0, null], series: [{label: yLabel, values: x.map(() => null), style: 'bars'}],
  });
  parent.append(note(`${tilted ? 'This is the planned law, before feedback tilts it.' : ''} ${layout.note}`));
  const figures = panel(parent);
  let scales = law.layers.map(({min, max}) => (layout.probabilities ? {min: 0, max: 1} : {min, max}));
  return (picture, {frame}) => {
    const values = frame?.acting && (frame.chances?.length === side.count ? frame.chances : picture.here);
    here.hidden = !values;
    if (values && bars) bars.update(x, [{values}]);
    else if (values) {
      patch(here, note('At the present state:'), tiles(values.map((value, i) => (layout.probabilities
        ? {label: side.name(i), value: value > 0 && value < 0.001 ? '<0.1%' : percent(value)} : {label: `mean ${side.name(i)}`, value: format(value, 3)}))));
    }
    scales = scales.map((scale, i) => widened(scale, picture.law.layers[i]));
    figures(scales, holder => lawFigures(holder, layout, [{layers: scales}]))(picture.law);
  };
}
