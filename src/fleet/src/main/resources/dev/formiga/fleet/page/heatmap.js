// A value for each cell of a table or a map.

/**
 * Adds a heat map, and returns {update({values?, dots?, trails?, arrows?, min?, max?})}.
 *
 *   x, y    {label, names} or {label, from, to, count}, by the centres of the first and last cell
 *   values  row by row, from y's first; null is a wall
 *   label   what a value is; min (default 0) and max are the ends of the colour scale
 *   map     square cells, with the first row on top; plain: with no axes
 *   dots    [[x, y, color?], ...] to draw on top, and dotLabel; dotCells is their radius in cells
 *   keys    [{label, color}, ...] to say what the colours of dots and arrows mean
 *   trails  lists of such points, to join with faint lines
 *   arrows  [[x, y, dx, dy, color?], ...] to draw on top
 */
function heatmap(parent, options) {
  const shown = {values: [], dots: [], trails: [], arrows: [], min: 0, max: 1, ...options};
  const {title, x, y, label, map = false, plain = false, dotLabel, dotCells = 0, keys = []} = options;
  const [across, up] = [x, y].map(cells);
  const reading = el('span');
  const scale = el('span');
  const showScale = () => scale.replaceChildren(`${label} ${format(shown.min, 2)}`, key('ramp'), format(shown.max, 2));
  showScale();
  const legend = el('div.legend', label && scale, plain && el('span', `${x.label} across, ${y.label} down`),
    dotLabel && el('span', key('points', 'orange'), dotLabel),
    keys.map(one => el('span', key('points', one.color), one.label)), reading);

  function draw(plot) {
    const {ctx, bbox} = plot;
    ctx.save();
    ctx.imageSmoothingEnabled = across.count > bbox.width;
    ctx.drawImage(picture(shown, across.count, up.count, map || y.names),
      bbox.left, bbox.top, bbox.width, bbox.height);
    const place = (atX, atY) => [plot.valToPos(atX, 'x', true), plot.valToPos(atY, 'y', true)];
    if (x.names && y.names && bbox.width / across.count > 44 * devicePixelRatio) writeValues(ctx, shown, across.count, place);
    const cellWidth = bbox.width / (across.range[1] - across.range[0]);
    overlay(ctx, shown, place, Math.max(dotCells * cellWidth, devicePixelRatio * (plot.width < 400 ? 1.6 : 2.4)));
    ctx.restore();
  }

  function read(plot) {
    const [i, j] = pointedCell(plot, across, up) ?? [];
    if (i == null) return reading.replaceChildren();
    const value = shown.values[j * across.count + i];
    reading.replaceChildren(`${x.label} ${across.name(i)}, ${y.label} ${up.name(j)}`,
      ...(label ? [': ', el('b', format(value, 2))] : []));
  }

  function size(width) {
    const rows = y.names ? Math.max(16 * up.count, Math.min(220, 40 * up.count)) : 240;
    if (!map) return {width, height: 52 + Math.min(512, rows) + turnedHeight(x.names, width)};
    const [wide, tall] = [across, up].map(({range}) => range[1] - range[0]);
    const [beside, below] = plain ? [14, 10] : [72, 52];
    const cell = Math.min((width - beside) / wide, 460 / tall);
    return {width: beside + Math.max(24, cell * wide), height: below + Math.max(24, cell * tall)};
  }

  const made = figure(parent, title, legend, (holder, width) => new uPlot({
    ...size(width),
    padding: [10, 14, 0, 0],
    legend: {show: false},
    cursor: {drag: {x: false}, points: {show: false}},
    scales: {x: {time: false, range: across.range}, y: {range: up.range, dir: map || y.names ? -1 : 1}},
    axes: [levelAxis({whole: across.whole, ...x}, width), uprightAxis({whole: up.whole, ...y}, false, size(width))]
      .map(side => ({...side, show: !plain})),
    series: [{}, {paths: () => null, points: {show: false}}],
    hooks: {draw: [draw], setCursor: [read]},
  }, [across.range, up.range], holder), (plot, pressed) => pressOnHeatmap(plot, pressed, across, up));

  return {
    update(changes) {
      Object.assign(shown, changes);
      showScale();
      made.plot?.redraw(false);
      if (made.plot) read(made.plot);
    },
  };
}

/** The column and the row of the cell under the cursor, or null. */
function pointedCell(plot, across, up) {
  const {left, top} = plot.cursor;
  return left >= 0 ? [across.index(plot.posToVal(left, 'x')), up.index(plot.posToVal(top, 'y'))] : null;
}

function cells({names, count = names.length, from = 0, to = count - 1}) {
  const step = count > 1 ? (to - from) / (count - 1) : 1;
  return {
    count,
    whole: Number.isInteger(from) && Number.isInteger(step),
    range: [from - step / 2, to + step / 2],
    index: value => clamp(Math.round((value - from) / step), 0, count - 1),
    at: i => from + i * step,
    name: i => names?.[i] ?? format(from + i * step),
  };
}

/** One pixel for each cell, in the theme's colours. */
function picture({values, min, max}, width, height, downward) {
  const rgb = name => [1, 3, 5].map(at => parseInt(color(name).slice(at, at + 2), 16));
  const [wall, ...stops] = ['wall', 'heat-0', 'heat-1', 'heat-2'].map(rgb);
  const image = new ImageData(width, height);
  for (let cell = 0; cell < width * height; cell++) {
    const row = Math.floor(cell / width);
    const at = 4 * ((downward ? row : height - 1 - row) * width + cell % width);
    const level = 2 * clamp((values[cell] - min) / (max - min || 1), 0, 1);
    const low = Math.min(1, Math.floor(level));
    for (let c = 0; c < 3; c++) {
      image.data[at + c] = values[cell] == null
        ? wall[c] : stops[low][c] + (level - low) * (stops[low + 1][c] - stops[low][c]);
    }
    image.data[at + 3] = 255;
  }
  const canvas = Object.assign(el('canvas'), {width, height});
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas;
}

/** Writes each value in its cell of a table, in whichever colour stands out there. */
function writeValues(ctx, {values, min, max}, width, place) {
  ctx.font = axisFont(devicePixelRatio);
  ctx.textAlign = 'center';
  ctx.textBaseline = 'middle';
  const [ink, inverse] = [color('ink'), color('card')];
  values.forEach((value, cell) => {
    if (value == null) return;
    ctx.fillStyle = value - min > 0.65 * (max - min) ? inverse : ink;
    const text = value > 0 && value < 0.01 ? '<0.01' : format(Number(value.toFixed(2)));
    ctx.fillText(text, ...place(cell % width, Math.floor(cell / width)));
  });
}

function overlay(ctx, {trails, dots, arrows}, place, radius) {
  ctx.strokeStyle = `${color('blue')}55`;
  ctx.lineWidth = devicePixelRatio;
  ctx.setLineDash([]);
  for (const trail of trails) {
    ctx.beginPath();
    for (const point of trail) ctx.lineTo(...place(...point));
    ctx.stroke();
  }
  const fills = {};
  const fill = (name = 'orange') => (fills[name] ??= color(name));
  for (const [x, y, name] of dots) {
    ctx.fillStyle = fill(name);
    ctx.beginPath();
    ctx.arc(...place(x, y), radius, 0, 2 * Math.PI);
    ctx.fill();
  }
  for (const [x, y, dx, dy, name] of arrows) {
    ctx.fillStyle = fill(name);
    arrow(ctx, place(x - dx / 2, y - dy / 2), place(x + dx / 2, y + dy / 2));
  }
}

function arrow(ctx, [fromX, fromY], [toX, toY]) {
  const [sideX, sideY] = [0.3 * (fromY - toY), 0.3 * (toX - fromX)];
  ctx.beginPath();
  ctx.moveTo(toX, toY);
  ctx.lineTo(fromX + sideX, fromY + sideY);
  ctx.lineTo(fromX - sideX, fromY - sideY);
  ctx.fill();
}

/** The values that Raster.pack packed. */
function unpack({min, max, bytes}) {
  return Array.from(atob(bytes), letter => {
    const level = letter.charCodeAt(0);
    return level === 255 ? null : min + (max - min) * (level / 254) ** 2;
  });
}
