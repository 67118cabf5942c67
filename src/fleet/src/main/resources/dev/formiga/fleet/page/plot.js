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
const LETTER_WIDTH = 7;

/** A uPlot axis for {label?, names?, whole?}. Names stand at 0, 1, 2 and so on. */
function axis({label, names, whole}, upright, grid) {
  const font = `12px ${getComputedStyle(main).fontFamily}`;
  const longest = texts => Math.max(1, ...texts.map(text => text?.length ?? 0));
  const text = value => (names ? shorten(names[value] ?? '', 14) : format(value, 10));
  const nameSpace = () => 10 + LETTER_WIDTH * Math.min(14, longest(names));
  return {
    label: label && shorten(label, upright ? 32 : 44),
    font,
    labelFont: font,
    labelSize: 18,
    gap: 3,
    stroke: color('muted'),
    grid: {show: grid, stroke: color('rule'), width: 1},
    ticks: {stroke: color('rule'), width: 1, size: 4},
    values: (_, splits) => splits.map(text),
    size: upright ? (_, texts) => Math.max(40, 12 + LETTER_WIDTH * longest(texts ?? [])) : 24,
    space: upright ? (names ? 14 : 32) : (names ? nameSpace() : 64),
    ...((names || whole) && {incrs: WHOLE_STEPS}),
  };
}
