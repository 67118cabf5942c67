// A law, from the layout and the frames of a LawPicture.

/** Adds the figures of a law, and returns show(frame). The frames given set the colour scales. */
function lawFigures(parent, layout, frames) {
  const extent = layers => {
    const min = layout.probabilities ? 0 : layers.reduce((low, layer) => Math.min(low, layer.min), Infinity);
    const least = min + Math.abs(min) / 50; // so that rounding does not look like a pattern
    return {min, max: layers.reduce((high, layer) => Math.max(high, layer.max), least)};
  };
  const layerExtent = i => (layout.probabilities ? {min: 0, max: 1} : extent(frames.map(frame => frame.layers[i])));
  let show;
  if (layout.map) show = lawOnMap(parent, layout);
  else if (layout.y) show = lawOnPlane(parent, layout, layerExtent);
  else if (layout.probabilities) show = lawAsTable(parent, layout, extent(frames.flatMap(frame => frame.layers)));
  else show = lawAsCurves(parent, layout);
  const spread = parent.appendChild(note(''));
  return frame => {
    show(frame.layers.map(unpack), frame.std);
    const deviations = frame.std?.map((std, i) => `${format(std, 3)} for ${layout.layers.names[i]}`);
    spread.textContent = deviations ? `Actions are normal, with a standard deviation of ${deviations.join(', ')}.` : '';
  };
}

/** Each action's probability in each state. Named states are rows, so that their names fit. */
function lawAsTable(parent, {x: states, layers: actions}, {max}) {
  const byRows = states.names && !(actions.names?.length > states.names.length);
  const [x, y] = byRows ? [actions, states] : [states, bare(actions)];
  const heat = heatmap(parent, {title: 'Probability of each action in each state', x: bare(x), y, label: 'probability', max});
  return layers => heat.update({
    values: byRows ? layers[0].flatMap((_, state) => layers.map(layer => layer[state])) : layers.flat(),
  });
}

/** A side of a heat map whose names do not repeat its label, as "pump=1" does. */
function bare(side) {
  const prefix = `${side.label}=`;
  return {...side, names: side.names?.map(name => (name.startsWith(prefix) ? name.slice(prefix.length) : name))};
}

/** Each action variable's mean over one state variable. */
function lawAsCurves(parent, {x: states, layers: {names}}) {
  const side = cells(states);
  const x = Array.from({length: side.count}, (_, i) => side.at(i));
  const grid = columns(parent);
  const style = states.names ? 'bars' : 'line';
  const charts = names.map(name => chart(grid, {
    title: `Mean of the action ${name} in each state`, x, xLabel: states.label, xNames: states.names, yLabel: name,
    series: [{label: 'mean action', values: x.map(() => null), style}],
  }));
  return layers => charts.forEach((one, i) => one.update(x, [{values: layers[i]}]));
}

/** A heat map over two state variables for each action, or for each action variable's mean. */
function lawOnPlane(parent, {x, y, layers, probabilities}, extent) {
  const side = cells(layers);
  const all = Array.from({length: side.count}, (_, i) => i);
  const shown = probabilities && all.length === 2 ? [1] : all; // the other is 1 minus it
  const name = i => (layers.names ? side.name(i) : `${layers.label}=${side.name(i)}`);
  const grid = columns(parent);
  const maps = shown.map(i => heatmap(grid, {
    title: `${probabilities ? 'Probability of' : 'Mean of the action'} ${name(i)}`, x, y, label: probabilities ? 'probability' : 'mean action', ...extent(i),
  }));
  return values => maps.forEach((map, n) => map.update({values: values[shown[n]]}));
}

const MOVES = {north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0]};
const ARROWS_ACROSS = 40;

/** The mean move as arrows on the map, then each action's probability. */
function lawOnMap(parent, {x, y, heading, layers: {names}}) {
  const moves = {...MOVES, forward: MOVES[heading]};
  const [across, down] = [x, y].map(cells);
  const stride = Math.ceil(Math.max(across.count, down.count) / ARROWS_ACROSS);
  const share = Math.min(0.9, 0.3 + Math.max(across.count, down.count) / 60); // Large cells need a smaller share.
  const reach = share * stride * (across.range[1] - across.range[0]) / across.count;
  const field = heatmap(parent, {title: 'The mean move: the longer an arrow, the more agents agree', x, y, map: true});
  const grid = parent.appendChild(el('div.columns.small'));
  const maps = names.map(name => heatmap(grid, {title: `Probability of ${name}`, x, y, map: true, label: 'probability', plain: true}));
  return layers => {
    const arrows = [];
    for (let row = 0; row < down.count; row += stride) {
      for (let column = 0; column < across.count; column += stride) {
        const move = [0, 1].map(axis => names.reduce((sum, name, i) =>
          sum + (moves[name]?.[axis] ?? 0) * layers[i][row * across.count + column], 0));
        const scale = reach / Math.sqrt(Math.hypot(...move) || 1); // The root keeps a small mean move visible.
        arrows.push([across.at(column), down.at(row), scale * move[0], scale * move[1]]);
      }
    }
    field.update({values: layers[0].map(value => value && 0), arrows});
    maps.forEach((map, i) => map.update({values: layers[i]}));
  };
}
