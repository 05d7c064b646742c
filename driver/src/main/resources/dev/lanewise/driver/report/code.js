// Shows source, IR, plans and assembly, with their tokens in colour.

/** For each language, a pattern whose groups are named for the classes of tokens. */
const GRAMMARS = Object.fromEntries(
  Object.entries({
    java: {
      comment: /\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*[ /].*/,
      literal: /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\b(?:\d[\w.]*|true|false|null)\b/,
      type: /\b(?:boolean|byte|char|short|int|long|float|double|void|var)\b/,
      keyword:
        /\b(?:for|while|do|if|else|switch|case|break|continue|return|new|throw|static|final|public|private|protected)\b/,
    },
    ir: {
      name: /%(?:"[^"]*"|[\w.$-]+)/,
      callee: /@(?:"[^"]*"|[\w.$-]+)/,
      comment: /;.*/,
      label: /^\s*(?:(?:"[^"]*"|[\w.$-]+):|(?:loop|once|replicate).*\{$|\}$|->.*)/,
      type: /<(?:vscale x )?[\w/]+ x \w+>|\b(?:i\d+|ptr|float|double|void)\b/,
      keyword: /(?<== |^\s*)[a-z][a-z-]*/,
      literal: /-?\b\d[\w.]*|\b(?:true|false|null|zeroinitializer)\b/,
    },
    assembly: {
      comment: /^\s+\..*/,
      label: /\.L[\w.]+:?|^".*":/,
      keyword: /(?<=^\s+)[a-z][\w.]*/,
      name: /\b(?:[xyz]mm\d+|[kvzpqdshbxw]\d+|r\d+[dwb]?|[re]?(?:[a-d]x|[sd]i|[sb]p))\b/,
      literal: /#?-?\b\d\w*/,
    },
  }).map(([language, tokens]) => [
    language,
    new RegExp(
      Object.entries(tokens)
        .map(([kind, {source}]) => `(?<${kind}>${source})`)
        .join('|'),
      'g',
    ),
  ]),
);

function tokens(line, language) {
  const pieces = [];
  let end = 0;
  for (const match of line.matchAll(GRAMMARS[language])) {
    const kind = Object.keys(match.groups).find(name => match.groups[name] !== undefined);
    pieces.push(line.slice(end, match.index), html('span', {class: kind}, match[0]));
    end = match.index + match[0].length;
  }
  return [...pieces, line.slice(end)];
}

function linesOf(text) {
  return text.trimEnd().split('\n');
}

/** Each line has its text, and may have a margin and a mark. A click on a name shows its uses. */
function listing(lines, language, label) {
  const code = html(
    'code',
    {},
    lines.map(({text, margin = '', mark = ''}) =>
      html('span', {class: `line ${mark}`, 'data-margin': margin}, tokens(text, language), '\n'),
    ),
  );
  code.addEventListener('click', ({target}) => {
    const chosen = target.matches('.name:not(.same)') && target.textContent;
    for (const name of code.querySelectorAll('.name')) {
      name.classList.toggle('same', name.textContent === chosen);
    }
  });
  return html('pre', {class: `listing ${language}-code`, tabindex: 0, 'aria-label': label}, code);
}

/** Scrolls a listing, and not the page, to the first line that matches if that is hidden. */
function reveal(pre, selector) {
  const line = pre.querySelector(selector);
  if (line === null) return;
  const margin = 2 * line.offsetHeight;
  const below = line.offsetTop - pre.scrollTop;
  if (below < 0 || below + margin > pre.clientHeight) pre.scrollTop = line.offsetTop - margin;
}

/** Shortens labels, and marks the innermost loops: from an aligned label to a jump back to it. */
function assemblyView({assembly, bytes}) {
  const lines = linesOf(assembly).map(text => ({
    text: text.replace(/\.L[\w.]+_(?=\d+\b|pool)/, '.L'),
  }));
  let floor = -1;
  const sizes = [];
  const labels = new Map();
  lines.forEach(({text}, i) => {
    const [, label, colon] = text.match(/(\.L\d+)(:?)$/) ?? [];
    if (colon) labels.set(label, i);
    if (/^\s+ret\b/.test(text)) floor = i;
    const target = colon ? undefined : labels.get(label);
    if (target > floor && lines[target - 1].text.includes('.p2align')) {
      const body = lines.slice(target, i + 1);
      body.forEach(line => {
        line.mark = 'looped';
      });
      sizes.push(body.filter(line => /^\s+[a-z]/.test(line.text)).length);
      floor = i;
    }
  });
  const loops = sizes.length ? ` Instructions in the marked loops: ${sizes.join(', ')}.` : '';
  const text = listing(lines, 'assembly', 'Assembly');
  const view = html(
    'div',
    {class: 'view'},
    html('p', {class: 'caption'}, `${count(bytes, 'byte')} with constants.${loops}`),
    text,
  );
  view.reveal = () => reveal(text, '.looped');
  return view;
}
