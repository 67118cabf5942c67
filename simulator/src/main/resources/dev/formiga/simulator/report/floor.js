// Robots on their map: as they move, their lanes, and where they wait.

const LOAD_COLORS = ['blue', 'orange', 'green', 'purple'];

/** The change of column and of row for each heading, from north and then clockwise. */
const HEADINGS = [[0, -1], [1, 0], [0, 1], [-1, 0]];

function floorSection({floor, setup}) {
  if (!floor) return;
  const {x, y, block, mapColumns, loads, firstStep, robots, loading, waiting, lanes, busiest} = floor;
  const place = position => [position % mapColumns, Math.floor(position / mapColumns)];
  const keys = loads.map((label, load) => ({label, color: LOAD_COLORS[load]}));
  const shown = robots[0].length;
  const stations = {x, y, map: true, values: unpack(loading).map(rate => (rate > 0 ? 1 : rate)), max: 5, keys};
  const shading = loading.max > 0 ? ' Shaded cells are where a robot’s load changed, and grey ones are walls.' : ' Grey cells are walls.';

  const card = section('The robots',
    `${shown < setup.agents ? `${format(shown)} of the ` : 'The '}${count(setup.agents, 'robot')} of the first run, `
    + `over its last ${count(robots.length - 1, 'step')}.${shading}`);
  const moving = heatmap(card, {...stations, title: 'Where each robot is', dotCells: 0.38});
  slider(card, robots.map((_, frame) => firstStep + frame), frame => moving.update({
    dots: robots[frame].map(code => [...place(Math.floor(code / loads.length)), LOAD_COLORS[code % loads.length]]),
  }));

  const lanesCard = section('Lanes',
    'An arrow is the net flow between two cells in the first run. '
    + `The longest stands for ${format(busiest, 2)} robots a step, and faint flows are left out.${shading}`);
  heatmap(lanesCard, {
    ...stations,
    title: 'Which way the robots go',
    arrows: lanes.map(([position, heading, load, share]) => {
      const [[col, row], [dx, dy], length] = [place(position), HEADINGS[heading], 0.25 + 0.7 * Math.sqrt(share / 100)];
      return [col + dx / 2, row + dy / 2, length * dx, length * dy, LOAD_COLORS[load]];
    }),
  });

  const waitingCard = section('Waiting',
    'How often each cell held a robot that was still in it a step later, in the first run.'
    + (block > 1 ? ` Cells are added up in blocks of ${block} × ${block}.` : ''));
  heatmap(waitingCard, {
    x, y, map: true, title: 'Where robots wait', label: 'waiting robots a step', values: unpack(waiting), max: waiting.max,
  });
}
