// Text, numbers and layout. Whatever is given as a string is shown as text, never as markup.

const data = JSON.parse(document.getElementById('data').textContent);
const main = document.querySelector('main');

/** An element, as in el('p.note', 'text', child). Null and false children are left out. */
function el(tagAndClasses, ...children) {
  const [tag, ...classes] = tagAndClasses.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children.flat().filter(child => child != null && child !== false));
  return element;
}

/** A number for people: whole ones in full, others to a few significant digits. */
function format(value, digits = 4) {
  if (value == null || Number.isNaN(value)) return '–';
  const size = Math.abs(value);
  if (size >= 1e13 || (size > 0 && size < 1e-4)) {
    return Number(value.toPrecision(digits)).toExponential();
  }
  const precision = size >= 10 ** digits ? {maximumFractionDigits: 0} : {maximumSignificantDigits: digits};
  return (value + 0).toLocaleString('en-US', precision);
}

const TIME_UNITS = [['days', 86400], ['hours', 3600], ['minutes', 60]];

/** The name and the seconds of the largest unit of which a span of seconds holds more than three. */
const timeUnit = span => TIME_UNITS.find(([, seconds]) => span > 3 * seconds) ?? ['seconds', 1];

const percent = share => `${format(100 * share, 3)}%`;
const count = (n, noun) => `${format(n)} ${noun}${n === 1 ? '' : 's'}`;
const note = text => el('p.note', text);

/** Names the page: what kind it is, what it is about, and a line of detail. */
function heading(kind, title, detail) {
  document.title = `${title} · Formiga ${kind}`;
  main.append(el('header', el('div.brand', `Formiga ${kind}`), el('h1', title), detail && note(detail)));
}

/** Adds a card to the page, and returns it. Sentences that are false or empty are left out. */
function section(title, ...sentences) {
  const explanation = sentences.filter(Boolean).join(' ');
  return main.appendChild(el('section', el('h2', title), explanation ? note(explanation) : null));
}

/** Adds a place where figures stand side by side if there is room, and returns it. */
const columns = parent => parent.appendChild(el('div.columns'));

/** Headline figures, each {label, value, detail?, tone?: 'good' | 'warn' | 'bad'}. */
function tiles(items) {
  return el('dl.tiles', items.map(({label, value, detail, tone = ''}) =>
    el(`div.${tone}`, el('dt', label), el('dd.value', value), detail && el('dd.note', detail))));
}

/** A table of texts or elements. */
function table(head, rows) {
  return el('div.scroll', el('table.list',
    el('thead', el('tr', head.map(name => el('th', name)))),
    el('tbody', rows.map(row => el('tr', row.map(cell => el('td', cell)))))));
}

/** Adds a slider and a play button above some figures. It calls show(index), first with `start`. */
function slider(parent, steps, show, start = 0) {
  const input = Object.assign(el('input'), {type: 'range', max: steps.length - 1, ariaLabel: 'Step'});
  const button = el('button', 'Play');
  const output = el('output');
  let timer = null;
  const move = index => {
    input.value = index;
    output.textContent = `step ${format(steps[index])}`;
    show(index);
  };
  const pause = () => {
    clearInterval(timer);
    timer = null;
    button.textContent = 'Play';
  };
  const atEnd = () => input.valueAsNumber === steps.length - 1;
  button.onclick = () => {
    if (timer) return pause();
    if (atEnd()) move(0);
    button.textContent = 'Pause';
    timer = setInterval(() => (atEnd() ? pause() : move(input.valueAsNumber + 1)),
      Math.min(400, Math.max(60, 8000 / steps.length)));
  };
  input.oninput = () => {
    pause();
    move(input.valueAsNumber);
  };
  const figures = parent.querySelector(':scope > figure, :scope > .columns');
  if (steps.length > 1) parent.insertBefore(el('div.slider', button, input, output), figures);
  move(start);
}
