// Draws a plan: regions as nested boxes, and blocks joined by their flow of control. Inside a loop,
// a block shows its flow of data, and each carried value has an edge back to the top.

const CHARACTER = 6.7;
const LINE = 15;
const TITLE = 26;
const PADDING = 12;
const DATA_GAPS = {gapX: 14, gapY: 24};
const CONTROL_GAPS = {gapX: 24, gapY: 20, joinsEdges: true};
/** The room for one edge that leads back. */
const TRACK = 9;
/** A larger block is easier to read as a list. */
const MOST_DRAWN = 400;

const ROLES = {
  memory: 'memory',
  vector: 'vector',
  scalar: 'scalar',
  control: 'control',
  carried: 'carried value',
};

function clip(text, length) {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}

function widthOf(...lines) {
  return Math.ceil(Math.max(...lines.map(line => line.length)) * CHARACTER) + 2 * PADDING;
}

/** Takes each statement apart into its result, its text and the names of its operands. */
function parsed(part) {
  const parse = operation => {
    const [, name = '', text] = operation.statement.match(/^(?:(%"[^"]*"|%\S+) = )?(.*)/);
    return {...operation, name, text, operands: text.match(/%"[^"]*"|%[\w.$-]+/g) ?? []};
  };
  return {...part, parts: part.parts?.map(parsed), operations: part.operations?.map(parse)};
}

function operationsIn(part) {
  return part.parts ? part.parts.flatMap(operationsIn) : (part.operations ?? []);
}

function briefly(input) {
  if (input === 'zeroinitializer') return '0';
  return /^-?\d+\.\d{8}/.test(input) ? String(Number(Number(input).toPrecision(6))) : input;
}

/** The operation's word, its type, and its result with the inputs that no edge shows. */
function labelOf(operation, drawnNames) {
  const {name, type, text, role} = operation;
  const word =
    text.match(/^call .*?@(?:llvm\.|lanewise\.)?([\w.]+)/)?.[1] ??
    text.match(/^(?:[if]cmp|across-lanes|up-to-lane|in-turn) \S+|^\S+/)[0];
  const inputs =
    text
      .replace(/<[^<>"]* x \w+>|\[\d+ x \w+\]|, align \d+|#\d+/g, '')
      .match(/%"[^"]*"|%[\w.$-]+|(?<![\w.])-?\d[\w.-]*|zeroinitializer/g) ?? [];
  const unseen = inputs.filter(input => !drawnNames.has(input)).map(briefly);
  const arrow = name && unseen.length > 0 ? (role === 'carried' ? ' from ' : ' ← ') : '';
  return {
    word: clip(word.replace('getelementptr', 'gep'), 24),
    type: type === 'void' ? '' : type.replace(/[<>]/g, '').replaceAll(' x ', '×'),
    detail: clip(name + arrow + unseen.join(word === 'counter' ? ' to ' : ', '), 28),
  };
}

function operationBox(operation, drawnNames) {
  const {word, type, detail} = labelOf(operation, drawnNames);
  const box = {
    operation,
    staysOnTop: operation.role === 'carried',
    width: widthOf(`${word} ${type}`, detail) - 6,
    height: 2 * LINE + 8,
  };
  box.draw = () =>
    svg(
      'g',
      {
        class: `operation ${operation.role}`,
        tabindex: 0,
        role: 'img',
        'aria-label': operation.statement,
        'data-name': operation.name,
        'data-line': operation.line,
      },
      svg('rect', {width: box.width, height: box.height, rx: 5}),
      svg(
        'text',
        {x: box.width / 2, y: detail ? LINE + 1 : 1.5 * LINE},
        svg('tspan', {class: 'word'}, word),
        svg('tspan', {class: 'lanes'}, ` ${type}`),
      ),
      svg('text', {class: 'detail', x: box.width / 2, y: 2 * LINE}, detail),
    );
  return box;
}

/** Lays out boxes, and gives the size of the whole with a way to draw it. */
function network(boxes, edges, gaps, kind) {
  const size = layOut(boxes, edges, gaps);
  const arrivals = Map.groupBy(edges, edge => edge.to);
  const draw = () => [
    edges.map(edge =>
      svg('path', {
        class: `edge ${kind}`,
        d: route(edge, arrivals.get(edge.to)),
        'data-from': edge.from.operation?.name,
        'data-to': edge.to.operation?.statement,
      }),
    ),
    boxes.map(box => svg('g', {transform: `translate(${box.x} ${box.y})`}, box.draw())),
  ];
  return {...size, boxes, draw};
}

/** Straight through each layer and curved between them. Edges arrive side by side, unless joined. */
function route(edge, arrivals) {
  const {from, to, bends} = edge;
  const lastX = it => it.bends.at(-1)?.x ?? it.from.x + it.from.width / 2;
  const ports = [...new Set(arrivals.map(lastX))].sort((a, b) => a - b);
  const spacing = Math.min(16, to.width / (ports.length + 1));
  const end = {
    x: to.x + to.width / 2 + (ports.indexOf(lastX(edge)) - (ports.length - 1) / 2) * spacing,
    y: to.y,
  };
  let [x, y] = [from.x + from.width / 2, from.bottom];
  let path = `M${x} ${from.y + from.height}V${y}`;
  for (const next of [...bends, end]) {
    const top = next.y - (next === end ? 6 : 0);
    const middle = (y + top) / 2;
    path += `C${x} ${middle} ${next.x} ${middle} ${next.x} ${top}`;
    x = next.x;
    y = next.bottom ?? next.y;
    path += `V${y}`;
  }
  return path;
}

function dataFlow(operations, drawnNames) {
  const boxes = operations.map(operation => operationBox(operation, drawnNames(operation)));
  const named = new Map(boxes.map(box => [box.operation.name, box]));
  const edges = boxes
    .filter(box => box.operation.role !== 'carried')
    .flatMap(to =>
      [...new Set(to.operation.operands)]
        .filter(name => named.has(name))
        .map(name => ({from: named.get(name), to})),
    );
  return network(boxes, edges, DATA_GAPS, 'data');
}

function statementList(operations) {
  const lines = operations.map(operation => clip(operation.statement, 100));
  const draw = () =>
    lines.map((line, i) => svg('text', {class: 'statement', y: LINE * i + 10}, line));
  return {width: widthOf(...lines) - 2 * PADDING, height: LINE * lines.length, boxes: [], draw};
}

/** Where each drawn operation lies, relative to the origin of some contents. */
function placesIn(contents, x = 0, y = 0) {
  return contents.boxes.flatMap(box =>
    box.operation
      ? [{...box, x: x + box.x, y: y + box.y, bottom: y + box.bottom}]
      : placesIn(box.contents, x + box.x + box.inset.x, y + box.y + box.inset.y),
  );
}

/** From the layer just below, as of a counter's increment, an edge goes straight back. */
function shortWayBack({from, to}) {
  const [start, end] = [from.x + from.width - 12, to.x + to.width - 12];
  const middle = (from.y + to.bottom) / 2 + 3;
  return `M${start} ${from.y}C${start} ${middle} ${end} ${middle} ${end} ${to.bottom + 6}V${to.bottom}`;
}

/** Otherwise it runs in the gaps between layers, and up a track of its own. */
function longWayBack({from, to}, track, right) {
  const shift = 4 * Math.min(track, 3);
  const [start, end] = [from.x + from.width - 14, to.x + to.width / 2];
  const [low, side, high] = [
    from.bottom + 8 + shift / 2,
    right + TRACK * (track + 1),
    to.y - 12 - shift,
  ];
  return (
    `M${start} ${from.y + from.height}V${low - 4}q0 4 4 4H${side - 4}q4 0 4 -4` +
    `V${high + 4}q0 -4 -4 -4H${end + 4}q-4 0 -4 4V${to.y}`
  );
}

/** Adds the edges that lead back to a region's carried values. */
function withBackEdges(contents, region) {
  const places = placesIn(contents);
  const own = new Set(region.parts[0].operations);
  const edges = places
    .filter(to => to.operation.role === 'carried' && own.has(to.operation))
    .flatMap(to =>
      places
        .filter(from => to.operation.operands.includes(from.operation.name))
        .map(from => ({from, to})),
    );
  const far = edges
    .filter(({from, to}) => from.y - to.bottom !== DATA_GAPS.gapY)
    .sort((a, b) => a.from.y - b.from.y);
  const draw = () => [
    contents.draw(),
    edges.map(edge =>
      svg('path', {
        class: 'edge back',
        'data-from': edge.from.operation.name,
        'data-to': edge.to.operation.statement,
        d: far.includes(edge)
          ? longWayBack(edge, far.indexOf(edge), contents.width)
          : shortWayBack(edge),
      }),
    ),
  ];
  return {...contents, width: contents.width + TRACK * far.length, draw};
}

/** A plan's picture, and which of its parts are unfolded. */
class PlanGraph {
  constructor(plan) {
    this.plan = plan.map(parsed);
    this.unfolded = new Map();
    this.canvas = html('div', {class: 'canvas', tabindex: 0, 'aria-label': 'The plan as a graph'});
    this.status = html('div', {class: 'status'});
    for (const event of ['pointerover', 'focusin']) {
      this.canvas.addEventListener(event, ({target}) => this.point(target.closest('.operation')));
    }
    this.point(null);
  }

  /** At first only what repeats is unfolded. */
  isUnfolded(part, region) {
    return this.unfolded.get(part) ?? this.unfoldsAll ?? (part.repeats || region !== undefined);
  }

  controlFlow(parts, region) {
    const boxes = new Map(parts.map(part => [part.name, this.partBox(part, region)]));
    const edges = parts.flatMap(part =>
      [...new Set(part.successors)].map(next => ({
        from: boxes.get(part.name),
        to: boxes.get(next),
      })),
    );
    return network([...boxes.values()], edges, CONTROL_GAPS, 'flow');
  }

  contentsOf(part, region) {
    if (part.parts) return withBackEdges(this.controlFlow(part.parts, part), part);
    if (region === undefined || part.operations.length > MOST_DRAWN)
      return statementList(part.operations);
    const namesIn = it => new Set(operationsIn(it).map(operation => operation.name));
    const [inBlock, inRegion] = [namesIn(part), namesIn(region)];
    return dataFlow(part.operations, ({role}) => (role === 'carried' ? inRegion : inBlock));
  }

  partBox(part, region) {
    const size = operationsIn(part).length;
    const isOpen = size > 0 && this.isUnfolded(part, region);
    const contents = isOpen
      ? this.contentsOf(part, region)
      : {width: 0, height: 0, boxes: [], draw: () => []};
    const title = `${size ? (isOpen ? '▾ ' : '▸ ') : ''}${part.title ?? part.name}`;
    const note = size && !isOpen ? `  ${count(size, 'recipe')}` : '';
    const top = TITLE + (isOpen && part.operations?.[0].role === 'carried' && region ? 18 : 0);
    const width = Math.max(widthOf(title + note), contents.width + 2 * PADDING);
    const height = isOpen ? top + contents.height + PADDING + 6 : TITLE;
    const inset = {x: Math.round((width - contents.width) / 2), y: top};
    const toggle = () => {
      this.unfolded.set(part, !isOpen);
      this.draw();
      [...this.canvas.querySelectorAll('.fold')].find(it => it.dataset.part === part.name).focus();
    };
    const button =
      size === 0
        ? {}
        : {
            class: 'fold',
            role: 'button',
            tabindex: 0,
            'aria-expanded': String(isOpen),
            'data-part': part.name,
            onclick: toggle,
            onkeydown: event => {
              if (event.key === 'Enter' || event.key === ' ') {
                event.preventDefault();
                toggle();
              }
            },
          };
    const draw = () =>
      svg(
        'g',
        {class: part.parts ? 'region' : 'block'},
        svg('rect', {width, height, rx: 7}),
        svg(
          'g',
          button,
          svg('rect', {class: 'handle', width, height: TITLE, rx: 7}),
          svg(
            'text',
            {class: 'title', x: PADDING, y: 17},
            title,
            svg('tspan', {class: 'detail'}, note),
          ),
        ),
        svg('g', {transform: `translate(${inset.x} ${inset.y})`}, contents.draw()),
      );
    return {width, height, contents, inset, draw};
  }

  draw() {
    const {width, height, draw} = this.controlFlow(this.plan);
    const marker = kind =>
      svg(
        'marker',
        {
          id: `arrow-${kind}`,
          class: kind,
          viewBox: '0 0 8 8',
          refX: 8,
          refY: 4,
          orient: 'auto',
          markerUnits: 'userSpaceOnUse',
          markerWidth: 7,
          markerHeight: 7,
        },
        svg('path', {d: 'M0 0L8 4L0 8z'}),
      );
    this.width = width + 2 * PADDING;
    this.canvas.replaceChildren(
      svg(
        'svg',
        {viewBox: `${-PADDING} ${-PADDING} ${this.width} ${height + 2 * PADDING}`},
        svg('defs', {}, ['forward', 'back', 'lit'].map(marker)),
        draw(),
      ),
    );
    this.scale();
  }

  /** Unless the reader has zoomed, it shrinks to fit as far as it stays legible. */
  scale() {
    const fitting = `clamp(${0.7 * this.width}px, 100%, ${this.width}px)`;
    this.canvas.firstChild.style.width = this.zoom ? `${this.zoom * this.width}px` : fitting;
  }

  zoomBy(factor) {
    const shown = this.canvas.firstChild.getBoundingClientRect().width / this.width;
    this.zoom = Math.min(Math.max(shown * factor, 0.1), 3);
    this.scale();
  }

  unfoldAll(isWanted) {
    this.unfolded.clear();
    this.unfoldsAll = isWanted || undefined;
    this.draw();
  }

  /** Scrolls to the main loop. */
  reveal() {
    const regions = [...this.canvas.querySelectorAll('.region')];
    const main =
      regions.find(it => it.querySelector('.fold')?.dataset.part === 'main') ?? regions[0];
    if (main === undefined) return;
    const [inner, outer] = [main.getBoundingClientRect(), this.canvas.getBoundingClientRect()];
    const below = inner.top - outer.top - Math.max((outer.height - inner.height) / 2, PADDING);
    this.canvas.scrollBy(inner.left - outer.left + (inner.width - outer.width) / 2, below);
  }

  /** Lights an operation's edges and its line of source, and spells it out. */
  point(node) {
    const text = node?.getAttribute('aria-label');
    for (const edge of this.canvas.querySelectorAll('.edge[data-to]')) {
      edge.classList.toggle(
        'lit',
        edge.dataset.to === text || edge.dataset.from === node?.dataset.name,
      );
    }
    for (const line of document.querySelectorAll('#source .line')) {
      line.classList.toggle('pointed', line.dataset.margin === node?.dataset.line);
    }
    if (node) reveal(byId('source'), '.pointed');
    this.status.replaceChildren(
      node
        ? html('code', {}, tokens(text, 'ir'))
        : html(
            'span',
            {class: 'quiet'},
            'Point at a recipe for its text and source line. A title folds or unfolds its box.',
          ),
    );
  }
}

function graphView({plan}) {
  const graph = new PlanGraph(plan);
  graph.draw();
  const button = (label, text, onclick) =>
    html('button', {type: 'button', 'aria-label': label, onclick}, text);
  const view = html(
    'div',
    {class: 'view'},
    html(
      'div',
      {class: 'caption toolbar'},
      Object.entries(ROLES).map(([role, text]) => html('span', {class: `legend ${role}`}, text)),
      html(
        'label',
        {},
        html('input', {type: 'checkbox', onchange: e => graph.unfoldAll(e.target.checked)}),
        ' Unfold all',
      ),
      button('Zoom out', '−', () => graph.zoomBy(0.8)),
      button('Zoom in', '+', () => graph.zoomBy(1.25)),
    ),
    graph.canvas,
    graph.status,
  );
  view.reveal = () => graph.reveal();
  return view;
}
