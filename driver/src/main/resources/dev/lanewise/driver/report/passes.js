// The plan after each pass, as a difference from the one before.

/** Past this many pairs of lines, all that follows the first change counts as changed. */
const MOST_COMPARISONS = 8e6;

/** Values are numbered as they are printed, so a new number alone is no change. */
function withoutNumbering(line) {
  return line.replace(/(?<=%[\w.$-]*?)\.?\d+(?![\w.$-])/g, '').trim();
}

/** The lines of both texts in order, marked as added or removed around a longest common part. */
function difference(before, after) {
  const [a, b] = [before.map(withoutNumbering), after.map(withoutNumbering)];
  const isSmall = a.length * b.length <= MOST_COMPARISONS;
  const common = isSmall
    ? Array.from({length: a.length + 1}, () => new Uint16Array(b.length + 1))
    : [];
  for (let i = common.length - 2; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i][j] =
        a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const lines = [];
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    if (i < a.length && a[i] === b[j]) {
      lines.push({text: after[j++]});
      i++;
    } else if (
      i < a.length &&
      (j === b.length || !isSmall || common[i + 1][j] >= common[i][j + 1])
    ) {
      lines.push({text: before[i++], mark: 'removed', margin: '−'});
    } else {
      lines.push({text: after[j++], mark: 'added', margin: '+'});
    }
  }
  return lines;
}

function withDifferences(passes) {
  let before;
  return passes.map(({name, text}) => {
    if (text === undefined) return {name};
    const after = linesOf(text);
    const lines = difference(before ?? after, after);
    before = after;
    return {name, lines};
  });
}

function passButton(pass, isCurrent) {
  const tally = (tag, sign, mark) => {
    const number = pass.lines.filter(line => line.mark === mark).length;
    return number > 0 && html(tag, {}, ` ${sign}${number}`);
  };
  return html(
    'button',
    {type: 'button', 'aria-current': String(isCurrent), onclick: () => amend({pass: pass.name})},
    html('span', {}, pass.name),
    html('small', {}, tally('ins', '+', 'added'), tally('del', '−', 'removed')),
  );
}

function passesView(details, loop, state) {
  const passes = withDifferences(details.passes);
  const current = passes.find(pass => pass.lines && pass.name === state.pass) ?? passes[0];
  const steps = [];
  passes.forEach((pass, i) => {
    if (pass.lines) {
      steps.push(html('li', {}, passButton(pass, pass === current)));
    } else if (passes[i - 1].lines) {
      steps.push(html('li', {class: 'idle'}, pass.name));
    } else {
      steps.at(-1).append(`, ${pass.name}`);
    }
  });
  const text = listing(current.lines, 'ir', `After ${current.name}`);
  const rail = html(
    'ol',
    {
      class: 'rail',
      'aria-label': 'Passes',
      onkeydown: event => step(event, rail, 'ArrowUp', 'ArrowDown'),
    },
    steps,
    loop.status === 'scalar' && html('li', {class: 'stop'}, 'stays scalar'),
  );
  const view = html('div', {class: 'view passes'}, rail, text);
  view.reveal = () => {
    reveal(text, '.added, .removed');
    reveal(rail, '[aria-current=true]');
  };
  return view;
}
