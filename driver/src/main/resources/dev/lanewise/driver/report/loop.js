// One loop: its verdict and source, above a choice of views.

/** Each view needs one member of the loop's details. */
const VIEWS = [
  {id: 'plan', label: 'Plan', needs: 'plan', show: graphView},
  {id: 'costs', label: 'Costs', needs: 'costs', show: costsView},
  {id: 'passes', label: 'Passes', needs: 'passes', show: passesView},
  {id: 'assembly', label: 'Assembly', needs: 'assembly', show: assemblyView},
];

function verdictOf(loop) {
  const entry = (term, text) => [html('dt', {}, term), html('dd', {}, prose(text))];
  const isElsewhere = loop.reasonLine > 0 && loop.reasonLine !== loop.line;
  return html(
    'dl',
    {id: 'verdict'},
    html('dt', {}, badge(loop)),
    html('dd', {}, prose(loop.outcome), isElsewhere && ` (line ${loop.reasonLine})`),
    loop.when && entry('when', loop.when.join(' and ')),
    loop.rival && entry('expected', `${gainOf(loop)} the speed of ${loop.rival}`),
    loop.help ? entry('help', loop.help) : [],
  );
}

function sourceOf(loop, {source, firstLine}) {
  if (source === undefined) {
    const advice =
      loop.line > 0
        ? `\`${loop.file}\` was not found. Name its jar or folder with \`--source-path\` to see it here.`
        : 'The class has no line numbers. Compile it with `-g` to see its source here.';
    return html('p', {id: 'source', class: 'quiet'}, prose(advice));
  }
  const indentation = Math.min(...source.map(text => text.search(/\S/)).filter(at => at >= 0));
  const markOf = line => (line === loop.reasonLine ? 'blamed' : line === loop.line ? 'header' : '');
  const lines = source.map((text, i) => ({
    text: text.slice(indentation),
    margin: firstLine + i,
    mark: markOf(firstLine + i),
  }));
  return fill(
    listing(lines, loop.language === 'llvm-ir' ? 'ir' : 'java', 'Source'),
    {id: 'source'},
    [],
  );
}

function tabsOf(details, current) {
  const tabs = html(
    'div',
    {role: 'tablist', onkeydown: event => step(event, tabs, 'ArrowLeft', 'ArrowRight')},
    VIEWS.map(view =>
      html(
        'button',
        {
          type: 'button',
          role: 'tab',
          id: `tab-${view.id}`,
          disabled: !details[view.needs] && '',
          'aria-selected': String(view === current),
          tabindex: view === current ? 0 : -1,
          onclick: () => amend({view: view.id}),
        },
        view.label,
      ),
    ),
  );
  return tabs;
}

function showLoop(loop, details, state) {
  const offered = VIEWS.filter(view => details[view.needs]);
  const current = offered.find(view => view.id === state.view) ?? offered[0];
  const view = current?.show(details, loop, state);
  const source = sourceOf(loop, details);
  const pane = byId('loop');
  // The focus passes to the successor of the button that had it.
  const group = ['[role=tablist]', '.rail'].find(selector =>
    document.activeElement.closest(selector),
  );
  pane.replaceChildren();
  fill(pane, {'data-loop': loop.id, 'data-view': current?.id ?? ''}, [
    html(
      'header',
      {},
      html('h2', {}, html('span', {class: 'quiet'}, loop.prefix), loop.name),
      html('span', {class: 'quiet'}, loop.file, loop.line > 0 && `:${loop.line}`),
      html(
        'a',
        {
          id: 'close',
          href: link({loop: undefined, pass: undefined}),
          'aria-label': 'Back to all loops',
        },
        '✕',
      ),
    ),
    verdictOf(loop),
    source,
    view && [
      tabsOf(details, current),
      fill(view, {role: 'tabpanel', 'aria-labelledby': `tab-${current.id}`}, []),
    ],
  ]);
  reveal(source, '.blamed');
  view?.reveal?.();
  if (group) pane.querySelector(`${group} :is([aria-selected=true], [aria-current=true])`)?.focus();
}
