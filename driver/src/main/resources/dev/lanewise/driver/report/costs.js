// The candidates that the planner priced, cheapest first, beside the scalar loop.

const REGISTER_CLASSES = ['vector', 'predicate', 'general'];

function pressureCell({peak, invariant, available}) {
  const isOver = peak + invariant > available;
  const kind = isOver ? 'over' : 'peak';
  return html(
    'td',
    {class: 'measure', title: `${peak} at the peak and ${invariant} invariant, of ${available}`},
    html('span', {class: isOver ? 'figure over' : 'figure'}, `${peak}+${invariant}`),
    bar([kind, peak / available], [`${kind} faint`, invariant / available]),
  );
}

function costsView({costs}, loop) {
  const best = costs.rows[costs.best];
  const isChosen = loop.status === 'vectorized';
  const classes = REGISTER_CLASSES.filter(name =>
    costs.rows.some(row => row[name].peak + row[name].invariant > 0),
  );
  const scalar = {variant: 'scalar loop', perElement: costs.scalar};
  const rows = [best, ...costs.rows.filter(row => row !== best), scalar].sort(
    (a, b) => a.perElement - b.perElement,
  );
  // The scalar loop would dwarf the differences between candidates, so its bar may be cut short.
  const longest = Math.min(
    rows.at(-1).perElement,
    1.25 * Math.max(...costs.rows.map(row => row.perElement)),
  );
  const heading = (text, kind) => html('th', {scope: 'col', class: kind}, text);
  const number = text => html('td', {class: 'number'}, text ?? '');
  const rowOf = row =>
    html(
      'tr',
      {class: row === best ? 'best' : row === scalar && 'baseline'},
      html(
        'td',
        {},
        row.variant,
        row === best && html('span', {class: 'chip'}, isChosen ? 'chosen' : 'best'),
      ),
      number(row.lanes),
      number(row.unroll),
      html('td', {}, row.tail ?? ''),
      number(row.mainLoop?.toFixed(2)),
      html(
        'td',
        {class: 'measure time'},
        html('span', {class: 'figure'}, row.perElement.toFixed(4)),
        bar([
          row === best ? 'vectorized' : row === scalar ? 'scalar' : 'other',
          row.perElement / longest,
        ]),
      ),
      classes.map(name => (row === scalar ? html('td') : pressureCell(row[name]))),
    );
  return html(
    'div',
    {class: 'view'},
    html(
      'p',
      {class: 'caption'},
      `Times are the model’s, in cycles. An element takes ${costs.scalar.toFixed(2)} in the scalar loop; here its time includes the tail.`,
      ' Registers are the main loop’s peak plus its invariants.',
      costs.rivalVectorizes && ' C2 has vector code for this loop too.',
    ),
    html(
      'div',
      {class: 'scroller', tabindex: 0, 'aria-label': 'Candidates'},
      html(
        'table',
        {id: 'costs'},
        html(
          'thead',
          {},
          html(
            'tr',
            {},
            heading('Plan'),
            heading('Lanes', 'number'),
            heading('Unroll', 'number'),
            heading('Tail'),
            heading('Main loop', 'number'),
            heading('Per element'),
            classes.map(name =>
              heading(`${name[0].toUpperCase()}${name.slice(1)}, of ${best[name].available}`),
            ),
          ),
        ),
        html('tbody', {}, rows.map(rowOf)),
      ),
    ),
  );
}
