// The live page: it asks watch for a view, draws it, and asks again. It keeps nothing from one view to the next.

const REFRESH = 250; // milliseconds between two views
const SILENCE = 4000; // milliseconds with no answer, as when a tunnel hangs

heading('watch', 'Connecting…');
const fleetName = main.querySelector('h1');
const banner = section('Connecting…');
const cards = {
  plant: section('The plant'),
  map: section('The swarm on its map'),
  fleet: section('The fleet'),
  gateways: section('The gateways'),
  planner: section('The planner'),
  law: section('The law now'),
};
const [plantPanel, mapPanel, lawPanel] = [cards.plant, cards.map, cards.law].map(panel);
const [fleetText, deviceText, plannerText] = [cards.fleet, cards.gateways, cards.planner]
  .map(card => card.appendChild(el('div')));
const showFleet = fleetCharts(cards.fleet);

/** Cards that are not shown keep their room, so that the page stays scrolled as it was. */
const showCards = visibility => Object.values(cards).forEach(card => Object.assign(card.style, {visibility}));

function announce(lines, figures) {
  banner.className = `verdict ${lines[0].tone}`;
  patch(banner, bannerLines(lines), figures);
}

function explain(place, text) {
  place(text, holder => holder.append(note(text)));
}

/** Draws some pictures in a panel. They are built again for each controller, whose colour scales differ. */
function showPictures(place, pictures, draw, view) {
  const shape = pictures.map(({name, layout, map}) => [name, layout, Object.keys(map ?? {})]);
  place([view.fleet, view.drawn.digest, shape], holder => pictures.map(picture => draw(holder, picture)))
    .forEach((show, i) => show(pictures[i], view));
}

function showPlant(view) {
  const tilted = Boolean(view.history.charts.fleet?.zeta);
  cards.plant.hidden = view.values.length === 0 && !tilted;
  plantPanel([view.values, tilted], place => plantCharts(place, view.values, tilted))(view);
}

function showLaw(view) {
  const pictures = view.drawn?.pictures ?? [];
  const maps = pictures.filter(picture => picture.map?.target || picture.map?.spread);
  cards.map.hidden = maps.length === 0;
  if (maps.length > 0) showPictures(mapPanel, maps, swarmOnMap, view);
  if (pictures.length > 0) showPictures(lawPanel, pictures, lawNow, view);
  else explain(lawPanel, view.drawn ? 'No law applies, because the run is over.' : 'No broadcaster has sent it.');
}

function show(view) {
  if (fleetName.textContent !== view.fleet) {
    fleetName.textContent = view.fleet;
    document.title = `${view.fleet} · Formiga watch`;
  }
  showCards('visible');
  announce(view.banner, headline(view));
  cards.gateways.hidden = !view.agents.devices;
  cards.planner.hidden = !view.planner;
  patch(fleetText, fleetTables(view));
  if (view.agents.devices) patch(deviceText, deviceSummary(view.agents.devices));
  if (view.planner) patch(plannerText, plannerSummary(view.planner));
  showFleet(view);
  showPlant(view);
  try {
    showLaw(view);
  } catch {
    cards.map.hidden = true;
    explain(lawPanel, 'The broadcaster’s pictures cannot be read. Check that it runs this version of Formiga.');
  }
}

/** Old figures could be taken for present ones, so none are left on the page. */
function showNothing(line) {
  announce([line]);
  showCards('hidden');
}

/** A browser slows a hidden page's timers to one a minute, so such a page shows nothing until it is looked at. */
async function refresh() {
  try {
    if (!document.hidden) show(await (await fetch('view', {signal: AbortSignal.timeout(SILENCE)})).json());
  } catch {
    showNothing({tone: 'bad', title: 'Not live', detail: 'formiga watch does not answer. The page keeps asking.'});
  }
  if (document.hidden) showNothing({tone: 'neutral', title: 'Hidden', detail: 'The page goes on when you look at it.'});
  await new Promise(resume => {
    setTimeout(resume, REFRESH);
    document.onvisibilitychange = resume;
  });
  refresh();
}

showNothing({tone: 'neutral', title: 'Connecting…', detail: 'Asking formiga watch.'});
refresh();
