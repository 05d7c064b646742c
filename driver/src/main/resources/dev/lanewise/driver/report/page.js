// Ties the page together. All that the reader has chosen lies in the address, after the #.

function currentState() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function link(changes) {
  const entries = Object.entries({...currentState(), ...changes}).filter(
    ([, value]) => (value ?? '') !== '',
  );
  return `#${new URLSearchParams(entries).toString().replace(/%3A|%24/g, decodeURIComponent)}`;
}

/** Opens a loop, or none, as a step that the browser's Back undoes. */
function visit(loop) {
  location.hash = link({loop: loop?.id, pass: undefined});
}

/** Changes the view in place. */
function amend(changes) {
  location.replace(link(changes));
}

function onKey(event, summary) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches('#show')) return;
  const {loop} = currentState();
  const isTyping = event.target.matches('#query');
  const move = direction => {
    const next = summary.neighbour(loop, direction);
    if (next) visit(next);
  };
  const actions = isTyping
    ? {Escape: () => event.target.blur(), Enter: () => event.target.blur()}
    : {
        '/': () => byId('query').focus(),
        j: () => move(1),
        k: () => move(-1),
        Escape: () => loop && visit(undefined),
        ...Object.fromEntries(
          VIEWS.map((view, i) => [i + 1, () => byId(`tab-${view.id}`)?.click()]),
        ),
      };
  if (actions[event.key]) {
    event.preventDefault();
    actions[event.key]();
  }
}

function switchTheme() {
  const root = document.documentElement.style;
  const isDark = root.colorScheme
    ? root.colorScheme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  root.colorScheme = isDark ? 'light' : 'dark';
}

async function start() {
  const {title, target, loops = []} = await unpack('summary');
  document.title = `${title} · Lanewise`;
  byId('title').textContent = title;
  byId('target').textContent = target;
  const summary = new Summary(prepare(loops));
  const pane = byId('loop');
  let shown;

  async function render() {
    const state = currentState();
    const loop = summary.loops.find(it => it.id === state.loop);
    const wanted = JSON.stringify([loop?.id, state.view, state.pass]);
    const wasInPane = pane.contains(document.activeElement);
    pane.hidden = loop === undefined;
    summary.update(state);
    if (loop === undefined && wasInPane) {
      summary.rows[summary.listed.findIndex(it => it.id === pane.dataset.loop)]
        ?.querySelector('a')
        .focus();
    }
    if (wanted === shown) return;
    shown = wanted;
    const details = loop && (await unpack(`loop-${loop.index}`));
    // The reader may have moved on meanwhile.
    if (loop === undefined || wanted !== shown) return;
    showLoop(loop, details, state);
    if (!pane.contains(document.activeElement)) pane.focus();
  }

  addEventListener('hashchange', render);
  addEventListener('keydown', event => onKey(event, summary));
  byId('query').addEventListener('input', ({target: input}) => amend({filter: input.value}));
  byId('show').addEventListener('change', ({target: menu}) => amend({show: menu.value}));
  byId('theme').addEventListener('click', switchTheme);
  await render();
}

start().catch(problem => {
  byId('title').textContent = `This page cannot be shown: ${problem.message}`;
});
