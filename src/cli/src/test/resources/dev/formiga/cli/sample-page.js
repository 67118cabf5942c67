heading('sample', data.name, 'Every helper, once.');
const card = section('Figures', data.name);
const x = [0, 1, 2, 3, 4];
card.append(tiles([{label: data.name, value: format(1234.5678), detail: percent(0.25), tone: 'good'}]));
card.append(table([data.name, 'count'], [[data.name, count(2, 'agent')]]));
chart(card, {
  title: data.name, x, xLabel: 'step', yLabel: 'level', spans: [{from: 1, to: 2, label: 'outage'}],
  series: [
    {label: data.name, values: data.values, low: [0, 2, 1, 1, 3], high: [2, 4, 4, 3, 5], bandLabel: 'band'},
    {label: 'target', values: [3, 3, 3, 3, 3], style: 'dashed'},
    {label: 'readings', values: data.values, style: 'points'},
  ],
});
const pair = columns(card);
chart(pair, {title: 'Shares', xLabel: 'state', yLabel: 'share', x, xNames: ['a', 'b', 'c', 'd', data.name], yRange: [0, null],
  series: [{label: 'share', values: data.values, style: 'bars'}]});
const heat = heatmap(pair, {
  title: 'A law', x: {label: 'level', from: 0, to: 1, count: 3}, y: {label: 'action', names: ['off', data.name]},
  values: [], label: 'probability',
});
slider(card, [0, 10], i => heat.update({values: [0, 0.5, i, 1, null, 1 - i]}));
