// A layered layout of an acyclic graph, after Sugiyama: layers, their order, then coordinates.

const SWEEPS = 8;

/**
 * Gives each box {width, height} its x and y, and the `bottom` of its layer. Gives each edge
 * {from, to} the `bends` at which it passes other layers. The boxes come in an order in which all
 * edges lead forwards. A box that `staysOnTop` is not moved down to its users. With `joinsEdges`,
 * the edges to one box share their bends.
 */
function layOut(boxes, edges, {gapX, gapY, joinsEdges}) {
  const slots = new Map(
    boxes.map(box => [box, {box, width: box.width, above: [], below: [], bends: []}]),
  );
  assignLayers(slots, edges);
  const layers = [];
  const place = slot => (layers[slot.layer] ??= []).push(slot);
  slots.forEach(place);
  for (const edge of edges) {
    edge.bends = [];
    let upper = slots.get(edge.from);
    const end = slots.get(edge.to);
    while (upper !== end) {
      const layer = upper.layer + 1;
      let lower = end;
      if (layer < end.layer) {
        if (!joinsEdges || end.bends[layer] === undefined) {
          end.bends[layer] = {box: {}, width: 0, layer, above: [], below: []};
          place(end.bends[layer]);
        }
        lower = end.bends[layer];
        edge.bends.push(lower.box);
      }
      upper.below.push(lower);
      lower.above.push(upper);
      upper = lower;
    }
  }
  untangle(layers);
  straighten(layers, gapX);
  return assignCoordinates(layers, gapY);
}

/** As early as the operands allow; then as late as the users allow, where that shortens edges. */
function assignLayers(slots, edges) {
  const into = Map.groupBy(edges, edge => edge.to);
  const outOf = Map.groupBy(edges, edge => edge.from);
  for (const [box, slot] of slots) {
    slot.layer = Math.max(0, ...(into.get(box) ?? []).map(edge => slots.get(edge.from).layer + 1));
  }
  for (const [box, slot] of [...slots].reverse()) {
    const uses = outOf.get(box) ?? [];
    if (!box.staysOnTop && uses.length > 0 && uses.length >= (into.get(box)?.length ?? 0)) {
      slot.layer = Math.min(...uses.map(edge => slots.get(edge.to).layer)) - 1;
    }
  }
}

/** Visits the layers downwards and upwards in turn, with the side that was visited before. */
function sweep(layers, visit) {
  for (let round = 0; round < SWEEPS; round++) {
    const isDownwards = round % 2 === 1;
    for (const layer of isDownwards ? layers : layers.toReversed()) {
      visit(layer, isDownwards ? 'above' : 'below');
    }
  }
}

function mean(neighbours, key, otherwise) {
  const sum = neighbours.reduce((total, slot) => total + slot[key], 0);
  return neighbours.length ? sum / neighbours.length : otherwise;
}

/** Sorts each layer by the mean rank of its neighbours, which removes most crossings. */
function untangle(layers) {
  const rank = layer =>
    layer.forEach((slot, i) => {
      slot.rank = (i + 0.5) / layer.length;
    });
  layers.forEach(rank);
  sweep(layers, (layer, side) => {
    layer.forEach(slot => {
      slot.wish = mean(slot[side], 'rank', slot.rank);
    });
    rank(layer.sort((a, b) => a.wish - b.wish));
  });
}

/**
 * Moves each slot towards its neighbours. Slots that would collide join into a run, which lies at
 * the mean of their wishes.
 */
function straighten(layers, gap) {
  layers.flat().forEach(slot => {
    slot.centre = 0;
  });
  sweep(layers, (layer, side) => {
    const runs = [];
    let packed = 0;
    for (const slot of layer) {
      slot.packed = packed + slot.width / 2;
      packed += slot.width + gap;
      // A box holds its line, and an edge that passes by gives way.
      const boxes = slot[side].filter(other => other.width > 0);
      const guides = slot.width > 0 && boxes.length > 0 ? boxes : slot[side];
      const weight = slot.width > 0 ? 1 : 0.01;
      const wish = mean(guides, 'centre', slot.centre) - slot.packed;
      const run = {slots: [slot], weight, sum: weight * wish};
      while (runs.length > 0 && runs.at(-1).sum / runs.at(-1).weight > run.sum / run.weight) {
        const left = runs.pop();
        run.slots.push(...left.slots);
        run.weight += left.weight;
        run.sum += left.sum;
      }
      runs.push(run);
    }
    for (const run of runs) {
      run.slots.forEach(slot => {
        slot.centre = run.sum / run.weight + slot.packed;
      });
    }
  });
}

function assignCoordinates(layers, gap) {
  const left = layers
    .flat()
    .reduce((x, slot) => Math.min(x, slot.centre - slot.width / 2), Infinity);
  let width = 0;
  let top = 0;
  for (const layer of layers) {
    const bottom = top + Math.max(...layer.map(slot => slot.box.height ?? 0));
    for (const slot of layer) {
      const x = Math.round(slot.centre - slot.width / 2 - left);
      Object.assign(slot.box, {x, y: top, bottom});
      width = Math.max(width, x + slot.width);
    }
    top = bottom + gap;
  }
  return {width, height: Math.max(top - gap, 0)};
}
