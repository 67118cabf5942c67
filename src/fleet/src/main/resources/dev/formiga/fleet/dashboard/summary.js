// The state of the fleet in words and figures.

const seconds = value => (value == null ? '–' : value < 1 ? `${format(1000 * value, 3)} ms` : `${format(value, 3)} s`);

/** Agents go safe after three periods with no frame, unless they were set otherwise. */
const isLate = frame => frame.age > Math.max(0.1, 3 * frame.period);

const IDLE = {
  STOPPED: ['bad', 'Stopped', 'The operator stopped the run. Agents take the safe action until formiga start.'],
  PAUSED: ['warn', 'Paused', 'The operator paused the run. Agents take the safe action until formiga start.'],
  FINISHED: ['', 'Finished', 'The run is past its last step, and agents take the safe action.'],
  WAITING: ['warn', 'Waiting for a reading', 'The run begins with the first sensor reading.'],
  BLIND: ['bad', 'Nothing to act on', 'Readings are stale, or the state is outside the law. Agents take the safe action.'],
};

/** The banner's tone, title and explanation. */
function condition({connected, frame, agents, rollProblem}) {
  if (!connected) return ['bad', 'No broker', 'watch cannot reach the broker, and keeps trying. Any figures below are old.'];
  if (!frame) return ['warn', 'No frames yet', 'Check that a broadcaster runs for this fleet.'];
  if (isLate(frame)) return ['bad', 'No frames', `The last one came ${seconds(frame.age)} ago. Check the broadcaster.`];
  if (IDLE[frame.kind]) return IDLE[frame.kind];
  if (rollProblem) return ['warn', 'Running', 'Agents cannot be counted.'];
  if (agents?.alive === 0) return ['warn', 'Running, with no agents', 'None answered the last roll call.'];
  if (agents?.safe > 0) return ['warn', 'Running', `${count(agents.safe, 'agent')} took the safe action at the last roll call.`];
  return ['good', 'Running', `One frame every ${seconds(frame.period)}.`];
}

function headline({frame, bulletin, agents}) {
  const warnIf = (test, tone = 'warn') => (test ? tone : '');
  return tiles([
    {label: 'Step', value: format(frame?.step), detail: bulletin?.horizon > 0 && `horizon ${format(bulletin.horizon)}`},
    {label: 'Agents alive', value: format(agents?.alive)},
    {label: 'Agents safe', value: format(agents?.safe), tone: warnIf(agents?.safe > 0)},
    {label: 'Frame age', value: seconds(frame?.age), tone: warnIf(frame && isLate(frame), 'bad')},
    {label: 'Overruns', value: format(bulletin?.overruns), tone: warnIf(bulletin?.overruns > 0)},
    {
      label: 'Reading age',
      value: seconds(bulletin?.readingAge),
      detail: bulletin?.malformed > 0 && `${format(bulletin.malformed)} malformed`,
    },
  ]);
}

function versions({frame, agents, agentsAge, rollProblem}) {
  if (!agents) return [note(rollProblem ? `Agents cannot be counted: ${rollProblem}` : 'Calling the roll…')];
  const digest = one => el('code', one.digest.slice(0, 16));
  const running = one => (frame && !one.digest.startsWith(frame.digest)
    ? el('span.badge.warn', 'not the one that frames name') : 'running');
  const rows = [
    ...agents.controllers.map(one => [digest(one), format(one.agents), running(one)]),
    ...agents.staged.map(one => [digest(one), format(one.agents), 'staged']),
  ];
  return [
    rows.length > 0 && table(['Controller', 'Agents', 'State'], rows),
    agents.versions > agents.controllers.length && note(`The commonest of ${format(agents.versions)} versions are shown.`),
    agents.clashes.length > 0 && el('p', el('span.badge.bad', 'Ids used twice: '), agents.clashes.join(', ')),
    note(`Counted ${format(Math.round(agentsAge))} s ago. ${count(agents.broadcasters, 'broadcaster')} answered, `
      + `and connections have missed ${count(agents.missed, 'step')}.`),
  ].filter(Boolean);
}
