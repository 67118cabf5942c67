// The live page: it draws each view that the server sends.

heading('watch', data.fleet);
const banner = section('Connecting…');
const plantPanel = panel(section('The plant'));
const fleetCard = section('The fleet');
const versionList = fleetCard.appendChild(el('div'));
const showFleet = fleetFigures(fleetCard);
const lawPanel = panel(section('The law now'));

let views = [];
let estimates = [];
let tilted = false;

function announce([tone, title, explanation], ...rest) {
  banner.className = `verdict ${tone}`;
  banner.replaceChildren(el('h2', title), note(explanation), ...rest);
}

function remember(view) {
  if (view.time <= views.at(-1)?.time) return;
  views = [...views.slice(1 - data.history), {...view, bulletin: {estimates: view.bulletin?.estimates}}];
}

function showBulletin(view) {
  const {bulletin} = view;
  if (bulletin?.estimates.length > 0) estimates = bulletin.estimates.map(({name, names}) => ({name, names}));
  tilted ||= view.frame?.zeta != null;
  plantPanel([estimates, tilted], place => plantFigures(place, estimates, tilted))(views);
  if (bulletin?.law) lawPanel(bulletin.layout, place => lawNow(place, bulletin))(view);
  else explainLaw(bulletin ? 'There is none to show: the run is over, or the law is too large.' : 'No broadcaster answers.');
}

const explainLaw = text => lawPanel(text, place => place.append(note(text)));

function show(view) {
  remember(view);
  announce(condition(view), headline(view));
  versionList.replaceChildren(...versions(view));
  showFleet(views);
  try {
    showBulletin(view);
  } catch {
    views.at(-1).bulletin = null;
    estimates = [];
    explainLaw('The broadcaster’s bulletin cannot be read. Check that it runs this version of Formiga.');
  }
}

const SILENCE = 5000; // milliseconds with no view, as when a tunnel hangs
const events = new EventSource('events');
const notLive = () => announce(['bad', 'Not live', events.readyState === EventSource.CLOSED
  ? 'Too many pages are open. Close one, and reload this.' : 'formiga watch does not answer. The figures below are old.']);
let watchdog;
events.onopen = () => { views = []; };
events.addEventListener('past', event => remember(JSON.parse(event.data)));
events.onmessage = event => {
  clearTimeout(watchdog);
  watchdog = setTimeout(notLive, SILENCE);
  show(JSON.parse(event.data));
};
events.onerror = notLive;
