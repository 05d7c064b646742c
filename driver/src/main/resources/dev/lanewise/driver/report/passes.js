// The loop after each pass, as a difference from the form before.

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
  const common = isSmall ? Array.from({length: a.length + 1}, () => new Uint16Array(b.length + 1)) : [];
  for (let i = common.length - 2; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const lines = [];
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    if (i < a.length && a[i] === b[j]) {
      lines.push({text: after[j++]});
      i++;
    } else if (i < a.length && (j === b.length || !isSmall || common[i + 1][j] >= common[i][j + 1])) {
      lines.push({text: before[i++], mark: 'removed', margin: '−'});
    } else {
      lines.push({text: after[j++], mark: 'added', margin: '+'});
    }
  }
  return lines;
}

/** A stage is compared with the one before it, unless that had another form. */
function withDifferences(stages) {
  let previous;
  return stages.map(stage => {
    if (stage.text === undefined) return stage;
    const own = linesOf(stage.text);
    const lines = previous?.form === stage.form ? difference(linesOf(previous.text), own) : own.map(text => ({text}));
    const isFirst = previous?.form !== stage.form;
    previous = stage;
    return {...stage, lines, isFirst};
  });
}

function passButton(stage, isCurrent, onclick) {
  const marked = mark => stage.lines.filter(line => line.mark === mark).length;
  return html('button', {type: 'button', 'aria-current': String(isCurrent), onclick},
    html('span', {}, stage.name),
    stage.isFirst
      ? html('small', {class: 'quiet'}, stage.form === 'ir' ? 'IR' : 'VPlan')
      : html('small', {}, html('ins', {}, `+${marked('added')}`), ' ', html('del', {}, `−${marked('removed')}`)));
}

function passesView(details, loop, state) {
  const stages = withDifferences(details.stages);
  const asked = stages[state.pass];
  const current = asked?.lines ? asked : stages.find(stage => stage.form === 'plan') ?? stages[0];
  const steps = [];
  stages.forEach((stage, i) => {
    if (stage.lines) {
      steps.push(html('li', {}, passButton(stage, stage === current, () => amend({pass: i}))));
    } else if (stages[i - 1].lines) {
      steps.push(html('li', {class: 'idle', title: 'These changed nothing'}, stage.name));
    } else {
      steps.at(-1).append(`, ${stage.name}`);
    }
  });
  const text = listing(current.lines, 'ir', `After ${current.name}`);
  const rail = html('ol', {class: 'rail', 'aria-label': 'Passes', onkeydown: event => step(event, rail, 'ArrowUp', 'ArrowDown')},
    steps, loop.status === 'scalar' && html('li', {class: 'stop'}, 'stays scalar'));
  const view = html('div', {class: 'view passes'}, rail, text);
  view.reveal = () => {
    reveal(text, '.added, .removed');
    reveal(rail, '[aria-current=true]');
  };
  return view;
}
