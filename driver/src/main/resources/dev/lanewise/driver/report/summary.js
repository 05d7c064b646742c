// All loops: how many were vectorized, why the rest were not, and a table to sort and filter.

/** Rows are added as the reader nears the end, since a jar may have tens of thousands. */
const BATCH = 200;

const collator = new Intl.Collator('en', {numeric: true});
const lanesOf = loop => (loop.lanes ? Number(loop.lanes.match(/\d+$/)) * loop.unroll : 0);
const gainOf = loop => (loop.speedup ? `${loop.speedup.toFixed(1)}×` : '');
const badge = loop => html('span', {class: `badge ${loop.status}`}, loop.status);

/** A column of numbers sorts downwards first. */
const COLUMNS = [
  {id: 'name', label: 'Loop', compare: (a, b) => a.index - b.index, cell: nameCell},
  {
    id: 'status',
    label: 'Status',
    compare: (a, b) => collator.compare(b.status, a.status),
    cell: badge,
  },
  {
    id: 'gain',
    label: 'Gain',
    isNumber: true,
    compare: (a, b) => (a.speedup ?? 0) - (b.speedup ?? 0),
    cell: gainOf,
  },
  {
    id: 'lanes',
    label: 'Lanes × unroll',
    isNumber: true,
    compare: (a, b) => lanesOf(a) - lanesOf(b),
    cell: loop => (loop.lanes ? `${loop.lanes} × ${loop.unroll}` : ''),
  },
  {
    id: 'outcome',
    label: 'What was done, or why not',
    compare: (a, b) => collator.compare(a.outcome, b.outcome),
    cell: loop => prose(loop.outcome),
  },
];

function nameCell(loop) {
  return html(
    'a',
    {href: link({loop: loop.id, pass: undefined}), title: loop.prefix + loop.name},
    html('span', {class: 'owner'}, loop.shortOwner),
    html(
      'span',
      {class: 'method'},
      loop.method,
      loop.line > 0 && html('span', {class: 'quiet'}, `:${loop.line}`),
    ),
  );
}

/** Adds what the page needs. An id holds from one run to the next, so that links do too. */
function prepare(loops) {
  const taken = new Map();
  return loops.map((loop, index) => {
    const isClass = loop.language === 'bytecode';
    const prefix = isClass ? loop.owner.slice(0, loop.owner.lastIndexOf('.') + 1) : '';
    const shortOwner = isClass ? loop.owner.slice(prefix.length) : '';
    const place = `${loop.owner}.${loop.method}:${loop.line}`;
    const copy = taken.set(place, (taken.get(place) ?? 0) + 1).get(place);
    return {
      ...loop,
      index,
      prefix,
      shortOwner,
      name: isClass ? `${shortOwner}.${loop.method}` : loop.method,
      id: copy > 1 ? `${place}-${copy}` : place,
      words: `${place} ${loop.status} ${loop.outcome}`.toLowerCase(),
    };
  });
}

class Summary {
  constructor(loops) {
    this.loops = loops;
    this.listed = [];
    const candidates = loops.filter(loop => loop.isCandidate);
    this.causes = [
      ...Map.groupBy(
        candidates.filter(loop => loop.kind),
        loop => loop.kind,
      ),
    ].sort(([, a], [, b]) => b.length - a.length);
    /** The subsets that the menu offers, by their name in a link. */
    this.subsets = new Map(
      [
        ['', ['All loops', loops]],
        ['innermost', ['Innermost, over primitive memory', candidates]],
        ...['vectorized', 'scalar', 'error'].map(status => [
          status,
          [`Only ${status}`, loops.filter(loop => loop.status === status)],
        ]),
        ...this.causes.map(([kind, members]) => [kind, [`Because of ${kind}`, members]]),
      ].filter(([id, [, members]]) => id === '' || members.length > 0),
    );
    fill(
      byId('show'),
      {},
      [...this.subsets].map(([id, [label]]) => html('option', {value: id}, label)),
    );
    fill(byId('overview'), {}, this.overview(candidates));
    fill(document.querySelector('#loops thead'), {}, [
      html(
        'tr',
        {},
        COLUMNS.map(column =>
          html(
            'th',
            {scope: 'col', class: column.id, id: `sort-${column.id}`},
            html('button', {type: 'button', onclick: () => this.sortBy(column)}, column.label),
          ),
        ),
      ),
    ]);
    byId('more').addEventListener('click', () => this.extend());
    new IntersectionObserver(entries => entries.at(-1).isIntersecting && this.extend(), {
      root: byId('summary'),
      rootMargin: '600px',
    }).observe(byId('more'));
  }

  overview(candidates) {
    const done = candidates.filter(loop => loop.status === 'vectorized').length;
    const gains = this.loops
      .map(loop => loop.speedup)
      .filter(Boolean)
      .sort((a, b) => a - b);
    const errors = this.subsets.get('error')?.[1].length;
    const share = done / candidates.length || 0;
    return [
      html(
        'div',
        {class: 'card'},
        html('p', {}, html('strong', {}, `${(100 * share).toFixed(1)}%`), ' vectorized'),
        bar(['vectorized', share], ['scalar', 1 - share]),
        html(
          'p',
          {},
          `${done.toLocaleString('en')} of ${count(candidates.length, 'innermost loop')} over primitive memory.`,
        ),
        html(
          'p',
          {class: 'quiet'},
          `${count(this.loops.length, 'loop')} in all, ${gains.length.toLocaleString('en')} vectorized.`,
          gains.length > 0 &&
            ` The model expects a median gain of ${gains[gains.length >> 1].toFixed(1)}× on long runs.`,
        ),
        errors &&
          html(
            'p',
            {},
            html(
              'a',
              {href: '#show=error', class: 'over'},
              `${count(errors, 'internal error')} in Lanewise`,
            ),
          ),
      ),
      this.causes.length > 0 &&
        html(
          'div',
          {class: 'card'},
          html('h2', {}, 'The rest stay scalar because of'),
          html(
            'div',
            {class: 'causes'},
            this.causes.map(([kind, members]) =>
              html(
                'button',
                {
                  type: 'button',
                  'data-kind': kind,
                  onclick: () => amend({show: currentState().show === kind ? '' : kind}),
                },
                html('span', {}, kind),
                html('span', {class: 'number'}, members.length.toLocaleString('en')),
                bar(['scalar', members.length / this.causes[0][1].length]),
              ),
            ),
          ),
        ),
    ];
  }

  sortBy(column) {
    const first = (column.isNumber ? '-' : '') + column.id;
    const second = (column.isNumber ? '' : '-') + column.id;
    amend({sort: (currentState().sort ?? 'name') === first ? second : first});
  }

  update({filter = '', show = '', sort = 'name', loop, view}) {
    const key = JSON.stringify([filter, show, sort]);
    if (key !== this.key) {
      this.key = key;
      this.list(filter, this.subsets.has(show) ? show : '', sort);
    }
    const at = this.listed.findIndex(it => it.id === loop);
    while (at >= this.rows.length) this.extend();
    this.rows.forEach((row, i) => {
      row.ariaCurrent = i === at ? 'true' : null;
      if (view !== this.view)
        row.querySelector('a').href = link({loop: this.listed[i].id, pass: undefined});
    });
    this.view = view;
    this.rows[at]?.scrollIntoView({block: 'nearest'});
  }

  list(filter, show, sort) {
    const words = filter.toLowerCase().split(/\s+/);
    const sign = sort.startsWith('-') ? -1 : 1;
    const column = COLUMNS.find(it => it.id === sort.replace('-', '')) ?? COLUMNS[0];
    this.listed = this.subsets
      .get(show)[1]
      .filter(loop => words.every(word => loop.words.includes(word)))
      .sort((a, b) => sign * column.compare(a, b));
    for (const it of COLUMNS) {
      byId(`sort-${it.id}`).ariaSort =
        it === column ? (sign < 0 ? 'descending' : 'ascending') : null;
    }
    for (const button of document.querySelectorAll('.causes button')) {
      button.ariaPressed = button.dataset.kind === show;
    }
    byId('query').value = filter;
    byId('show').value = show;
    byId('count').textContent = count(this.listed.length, 'loop');
    this.rows = [];
    document.querySelector('#loops tbody').replaceChildren();
    this.extend();
  }

  extend() {
    const batch = this.listed.slice(this.rows.length, this.rows.length + BATCH).map(loop =>
      html(
        'tr',
        {class: `is-${loop.status}`, onclick: event => event.target.closest('a') || visit(loop)},
        COLUMNS.map(column => html('td', {class: column.id}, column.cell(loop))),
      ),
    );
    this.rows.push(...batch);
    document.querySelector('#loops tbody').append(...batch);
    byId('more').hidden = this.rows.length === this.listed.length;
  }

  /** The loop after or before the open one, in the table's order. */
  neighbour(id, direction) {
    return this.listed[this.listed.findIndex(loop => loop.id === id) + direction];
  }
}
