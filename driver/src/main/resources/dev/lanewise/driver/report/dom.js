// Builds elements. A string is always added as text, so nothing from the input becomes markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name.slice('on'.length), value);
    } else if (value !== undefined && value !== false) {
      element.setAttribute(name, value);
    }
  }
  for (const child of children.flat(Infinity)) {
    if (child !== undefined && child !== false) element.append(child);
  }
  return element;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function byId(id) {
  return document.getElementById(id);
}

function count(number, noun) {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

/** A message in which backquotes mark code. */
function prose(message) {
  return message.split('`').map((part, i) => (i % 2 ? html('code', {}, part) : part));
}

/** A horizontal bar, from pairs of a class and a share of the width. */
function bar(...segments) {
  return html(
    'span',
    {class: 'bar', 'aria-hidden': 'true'},
    segments.map(([kind, share]) =>
      html('i', {class: kind, style: `width: ${(100 * Math.min(share, 1)).toFixed(1)}%`}),
    ),
  );
}

async function unpack(id) {
  const bytes = Uint8Array.from(atob(byId(`data-${id}`).textContent), c => c.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Response(text).json();
}

/** For a pair of arrow keys: presses the button before or after the one that has the focus. */
function step(event, group, backwards, forwards) {
  const direction = {[backwards]: -1, [forwards]: 1}[event.key];
  if (direction === undefined) return;
  event.preventDefault();
  const buttons = [...group.querySelectorAll('button:enabled')];
  buttons[buttons.indexOf(event.target) + direction]?.click();
}
