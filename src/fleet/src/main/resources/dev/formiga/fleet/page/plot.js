// What charts and heat maps share: colours, axes, and a plot that follows width, theme and print.

const color = name => getComputedStyle(main).getPropertyValue(`--${name}`).trim();
const shorten = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
const key = (style, name) => {
  const mark = el(`i.key.${style}`);
  if (name) mark.style.color = `var(--${name})`;
  return mark;
};

const plots = new Map(); // by the element that holds each
const rebuildAll = () => plots.forEach(one => one.rebuild());
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', rebuildAll);
for (const event of ['beforeprint', 'afterprint']) {
  addEventListener(event, () => {
    document.documentElement.classList.toggle('print', event === 'beforeprint');
    rebuildAll();
  });
}

const HOW_TO_READ = 'Point at a chart to read its values. Drag across a line chart to zoom in, and double-click to zoom out. '
  + 'With the keyboard, Tab to a chart: the arrow keys read it, + and − zoom, and Escape zooms out.';

/**
 * Adds a figure, and keeps in it the plot that build(holder, width) makes.
 * While the figure has the focus, press(plot, key) gets each key, and returns whether it used it.
 */
function figure(parent, title, legend, build, press) {
  const holder = Object.assign(el('div.plot'), {role: 'application', ariaLabel: title ?? 'Chart', tabIndex: 0});
  parent.append(el('figure', title && el('figcaption', el('h3', title)), holder, legend));
  if (!main.querySelector('.how-to-read')) (main.querySelector('header') ?? main).append(el('p.note.how-to-read', HOW_TO_READ));
  holder.onkeydown = event => {
    if (one.plot && !event.ctrlKey && !event.metaKey && !event.altKey && press(one.plot, event.key)) event.preventDefault();
  };
  holder.onfocus = () => (legend.ariaLive = 'polite');
  holder.onblur = () => {
    legend.ariaLive = 'off';
    one.plot?.setCursor({left: -10, top: -10});
  };
  const one = {plot: null, width: 0};
  one.rebuild = () => {
    one.width = holder.clientWidth;
    one.plot?.destroy();
    one.plot = one.width > 0 ? build(holder, one.width) : null;
  };
  plots.set(holder, one);
  widths.observe(holder);
  queueMicrotask(one.rebuild); // once its neighbours have taken their share of the width
  return one;
}

const widths = new ResizeObserver(entries => entries.forEach(({target}) => {
  const one = plots.get(target);
  if (one && target.clientWidth !== one.width) requestAnimationFrame(one.rebuild);
}));

/** Empties an element, and lets go of the plots in it. */
function clear(element) {
  for (const [holder, one] of plots) {
    if (!element.contains(holder)) continue;
    one.plot?.destroy();
    one.plot = null;
    plots.delete(holder);
    widths.unobserve(holder);
  }
  element.replaceChildren();
}

const WHOLE_STEPS = Array.from({length: 13}, (_, e) => [1, 2, 5].map(m => m * 10 ** e)).flat();
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const axisFont = (scale = 1) => `${12 * scale}px ${getComputedStyle(main).fontFamily}`;
const ruler = el('canvas').getContext('2d');

/** The width in pixels of the widest of some texts on an axis. */
function textWidth(texts) {
  ruler.font = axisFont();
  return texts.reduce((widest, text) => Math.max(widest, ruler.measureText(text ?? '').width), 8);
}

const numberWidth = value => textWidth([format(Math.round(value))]);

/** A text, cut only if it is wider than the room, in pixels. */
function fitted(text, room) {
  let length = text.length;
  while (length > 2 && textWidth([shorten(text, length)]) > room) length--;
  return shorten(text, length);
}

/** A uPlot axis of some length, for {label?, names?, whole?}. Names stand at 0, 1, 2 and so on. */
function axis({label, names, whole}, grid, length, nameRoom) {
  const text = value => (names ? fitted(names[value] ?? '', nameRoom) : format(value, 10));
  return {
    label: label && fitted(label, length),
    font: axisFont(),
    labelFont: axisFont(),
    labelSize: 18,
    gap: 3,
    stroke: color('muted'),
    grid: {show: grid, stroke: color('rule'), width: 1},
    ticks: {stroke: color('rule'), width: 1, size: 4},
    values: (_, splits) => splits.map(text),
    ...((names || whole) && {incrs: WHOLE_STEPS}),
  };
}

/** The axis at the left of a plot. Its names may take 45% of the plot's width. */
const uprightAxis = (side, grid, {width, height}) => ({
  ...axis(side, grid, height - 30, 0.45 * width),
  size: (_, texts) => Math.max(40, 14 + textWidth(texts ?? [])),
  space: side.names ? 14 : 32,
});

const TURNED_ROOM = 240;

/** The added height of names that are turned on end because they do not fit side by side. */
function turnedHeight(names, width) {
  const crowded = names && textWidth(names) > 16 && names.length * (10 + textWidth(names)) > width - 100;
  return crowded ? Math.min(TURNED_ROOM, textWidth(names)) - 10 : 0;
}

function levelAxis(side, width) {
  const turned = turnedHeight(side.names, width);
  const space = side.names
    ? 10 + textWidth(side.names) : (_, index, min, max) => 44 + Math.max(20, numberWidth(min), numberWidth(max));
  return {
    ...axis(side, false, width - 80, turned ? TURNED_ROOM : width),
    size: 24 + turned, space: turned ? 13 : space, rotate: turned ? 90 : 0,
  };
}
