// Where the plants were: as dots that move, and as distributions.

const TRAILS = 8;

function swarmSection({swarm, spreads, onePlant}) {
  if (!swarm) return;
  const {x, y, map, steps, frames, positions, turns} = swarm;
  const followed = frames[0][0].length;
  const card = section(onePlant ? 'The runs' : 'The swarm',
    (onePlant ? `The plant’s state in ${count(followed, 'run')}.` : `${count(followed, 'agent')} of the first run.`)
    + (map ? '' : ' Lines show the way that the first few came.'));
  const wanted = map && spreads.shown[0]?.target && spreads.shown[0];
  const heat = heatmap(card, {
    title: onePlant ? 'The state of each run' : 'Where each agent is',
    x, y, map, values: unpack(swarm.floor), label: wanted && 'target', dotLabel: onePlant ? 'a run' : 'an agent',
  });
  // Each agent keeps its own spot within a cell, so that those that share one can be told apart.
  const spot = (plant, turn) => (map ? 0.7 * ((plant * turn) % 1 - 0.5) : 0);
  const along = (side, position) => side.from + (side.to - side.from) * position / positions;
  const point = ([xs, ys], plant) => (xs[plant] < 0 || ys[plant] < 0
    ? [] : [[along(x, xs[plant]) + spot(plant, 0.7548777), along(y, ys[plant]) + spot(plant, 0.5698403)]]);
  const plants = frames[0][0].map((_, plant) => plant);
  // A line breaks where a periodic variable passes one end of its range and comes back at the other.
  const jumps = (from, to) => turns.some((turn, side) => turn > 0 && Math.abs(to[side] - from[side]) > turn / 2);
  const pieces = line => {
    const starts = line.flatMap((at, k) => (k === 0 || jumps(line[k - 1], at) ? [k] : []));
    return starts.map((start, k) => line.slice(start, starts[k + 1]));
  };
  slider(card, steps, i => {
    const trail = plant => pieces(frames.slice(0, i + 1).flatMap(frame => point(frame, plant)));
    heat.update({
      dots: plants.flatMap(plant => point(frames[i], plant)),
      trails: map ? [] : plants.slice(0, TRAILS).flatMap(trail),
    });
    if (wanted) {
      const target = wanted.target[snapshotAt(wanted, Math.max(1, steps[i]))];
      heat.update({values: unpack(target), max: 2 * target.max}); // pale enough for the dots to show
    }
  }, steps.length - 1);
  if (map && x.to >= x.count) card.append(note('The map is drawn in blocks of cells, so a thin wall may not show.'));
}

/** The first snapshot at or after a step. */
const snapshotAt = (spread, step) => spread.steps.findIndex(at => at >= Math.min(step, spread.steps.at(-1)));

const SOURCES = [
  {name: 'observed', style: 'bars', color: 'blue'},
  {name: 'predicted', style: 'dotted', color: 'green'},
  {name: 'target', style: 'dashed', color: 'orange'},
];

function spreadsSection({shown, total}, onePlant) {
  if (shown.length === 0) return;
  const predicted = shown.some(spread => spread.predicted);
  const card = section(predicted ? 'Predicted against observed' : 'Where the plants were',
    `The distribution of the state over all runs${predicted ? ', and the design model’s with no faults' : ''}.`);
  const grid = columns(card);
  const views = shown.map(spread => (spread.y ? spreadMaps : spreadChart)(grid, spread, onePlant ? 'runs' : 'agents'));
  const {steps, block} = shown[0];
  slider(card, steps, i => views.forEach((show, n) => show(snapshotAt(shown[n], steps[i]))), steps.length - 1);
  if (block > 1) card.append(note(`Cells are added up in blocks of ${block} × ${block}.`));
  if (shown.length < total) card.append(note(`${shown.length} of ${format(total)} variables are shown.`));
}

function spreadChart(parent, spread, plants) {
  const side = cells(spread.x);
  const x = Array.from({length: side.count}, (_, i) => side.at(i));
  const series = i => SOURCES.filter(({name}) => spread[name]).map(({name, style, color}) => ({
    label: name, color, values: spread[name][i], style: spread.x.names && style !== 'bars' ? 'ticks' : style,
  }));
  const made = chart(parent, {
    title: `Share of ${plants} at each value of ${spread.x.label}`,
    x, xLabel: spread.x.label, xNames: spread.x.names, yLabel: `share of ${plants}`, yRange: [0, null], series: series(0),
  });
  const beyond = (at, value, words) => ({
    at, label: `${words} ${format(value, 3)}`, detail: `this bar includes values off the grid, ${words} ${format(value, 3)}`,
  });
  const offGrid = i => (spread.x.names || spread.least?.[i] == null ? [] : [
    spread.least[i] < side.range[0] && beyond(x[0], spread.least[i], 'down to'),
    spread.greatest[i] > side.range[1] && beyond(x.at(-1), spread.greatest[i], 'up to'),
  ].filter(Boolean));
  return i => made.update(x, series(i), [], offGrid(i));
}

function spreadMaps(parent, spread, plants) {
  parent.classList.add('thirds');
  const names = SOURCES.map(({name}) => name).filter(name => spread[name]);
  const maps = names.map(name => heatmap(parent, {
    title: `Share of ${plants} in each cell: ${name}`, x: spread.x, y: spread.y, map: true, label: 'share', plain: true,
  }));
  return i => {
    const shared = Math.max(spread.observed[i].max, spread.predicted?.[i].max ?? 0);
    names.forEach((name, n) => maps[n].update({
      values: unpack(spread[name][i]), max: name === 'target' ? spread.target[i].max : shared,
    }));
  };
}
