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

/** Adds a figure, and keeps in it the plot that build(holder, width) makes. */
function figure(parent, title, legend, build) {
  const holder = Object.assign(el('div'), {role: 'img', ariaLabel: title ?? 'Chart'});
  parent.append(el('figure', title && el('h3', title), holder, legend));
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
const NAME_LENGTH = 16;
const textWidth = texts => 7.7 * Math.min(NAME_LENGTH, Math.max(1, ...texts.map(text => text?.length ?? 0)));
const numberWidth = value => textWidth([format(Math.round(value))]);

/** A uPlot axis for {label?, names?, whole?}. Names stand at 0, 1, 2 and so on. */
function axis({label, names, whole}, grid) {
  const font = `12px ${getComputedStyle(main).fontFamily}`;
  const text = value => (names ? shorten(names[value] ?? '', NAME_LENGTH) : format(value, 10));
  return {
    label: label && shorten(label, 32),
    font,
    labelFont: font,
    labelSize: 18,
    gap: 3,
    stroke: color('muted'),
    grid: {show: grid, stroke: color('rule'), width: 1},
    ticks: {stroke: color('rule'), width: 1, size: 4},
    values: (_, splits) => splits.map(text),
    ...((names || whole) && {incrs: WHOLE_STEPS}),
  };
}

const uprightAxis = (side, grid) => ({
  ...axis(side, grid),
  size: (_, texts) => Math.max(40, 12 + textWidth(texts ?? [])),
  space: side.names ? 14 : 32,
});

/** The added height of names that are turned on end because they do not fit side by side. */
function turnedHeight(names, width) {
  const crowded = names && textWidth(names) > 16 && names.length * (10 + textWidth(names)) > width - 100;
  return crowded ? textWidth(names) - 12 : 0;
}

function levelAxis(side, width) {
  const turned = turnedHeight(side.names, width);
  const space = side.names
    ? 10 + textWidth(side.names) : (_, index, min, max) => 44 + Math.max(20, numberWidth(min), numberWidth(max));
  return {...axis(side, false), size: 24 + turned, space: turned ? 13 : space, rotate: turned ? 90 : 0};
}
