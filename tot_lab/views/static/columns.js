// The tree while it grows with Fold on. Only the nodes on show take room, and children gather beside their parent.
// Graphviz cannot place these, since they change at every step.

const ROW_GAP = 5;
const COLUMN_GAP = 40; // with room for a tag such as +12

class Columns {
  constructor(stage, nodes) {
    Object.assign(this, { stage, nodes, lefts: [] });
    const widths = [];
    for (const [id, node] of stage.nodes) {
      widths[nodes[id].depth] = node.box.width;
      node.undrawn = Number(node.fold?.textContent ?? 0);
      node.edges = node.element.querySelectorAll(".tl-edge");
    }
    let left = stage.margin;
    widths.forEach((width, depth) => {
      this.lefts[depth] = left;
      left += width + COLUMN_GAP;
    });
    this.width = left;
  }

  // `made` are the ids of the nodes that exist by now.
  arrange(made, isDrawn) {
    const { stage, nodes } = this;
    const columns = [];
    const folded = {};
    for (const id of made) {
      const { depth, parents: [parent] } = nodes[id];
      if (isDrawn(id)) (columns[depth] ??= []).push(id);
      else folded[parent] = (folded[parent] ?? 0) + 1;
    }
    const middles = {};
    let [top, bottom] = [0, 0];
    for (const ids of columns.filter(Boolean)) {
      const items = ids.map((id) => {
        const besides = nodes[id].parents.map((parent) => middles[parent] ?? 0);
        const wish = besides.reduce((sum, middle) => sum + middle / besides.length, 0);
        return { id, wish, height: stage.nodes.get(id).box.height + ROW_GAP };
      });
      items.sort((a, b) => a.wish - b.wish);
      for (const { id, middle, height } of spreadOut(items)) {
        middles[id] = middle;
        top = Math.min(top, middle - height / 2);
        bottom = Math.max(bottom, middle + height / 2);
      }
    }
    stage.resize(this.width, bottom - top + 2 * stage.margin, top);
    for (const id of columns.flat()) this.draw(id, middles[id], folded[id] ?? 0);
  }

  draw(id, middle, folded) {
    const { stage, nodes } = this;
    const node = stage.nodes.get(id);
    const { box } = node;
    box.x = this.lefts[nodes[id].depth];
    box.y = middle - box.height / 2 + stage.margin - stage.top;
    const x = box.x - stage.margin;
    this.tag(node, folded + node.undrawn);
    node.outlet = [x + box.width + node.tagWidth, middle];
    const starts = nodes[id].parents.map((parent) => stage.nodes.get(String(parent)).outlet ?? [x, middle]);
    const place = [middle, ...starts.flat()];
    if (node.place?.every((number, index) => number === place[index])) return;
    node.place = place;
    node.shape.parentNode.setAttribute("transform", `translate(${x} ${middle - box.height / 2})`);
    starts.forEach(([fromX, fromY], index) => {
      const bend = (fromX + x) / 2;
      node.edges[index].setAttribute("d", `M${fromX} ${fromY}C${bend} ${fromY} ${bend} ${middle} ${x} ${middle}`);
    });
  }

  tag(node, count) {
    if (count === node.tagCount) return;
    const { width, height } = node.box;
    node.tagCount = count;
    node.tagWidth = count ? 16 + 8 * String(count).length : 0;
    node.fold?.remove();
    node.fold = null;
    if (!count) return;
    node.fold = makeSvg("g", { class: "tl-fold" },
      makeSvg("rect", { x: width - 6, y: height / 2 - 9, width: node.tagWidth + 6, height: 18, rx: 6 }),
      makeSvg("text", { x: width + node.tagWidth / 2, y: height / 2 + 4.5 }, `+${count}`));
    node.shape.before(node.fold);
  }
}

// Give each item a middle as near to its wish as can be, in the same order and with no overlap.
// Items that would overlap become one block, which sits where its items want it on average.
function spreadOut(items) {
  const blocks = [];
  for (const item of items) {
    let block = { items: [item], top: item.wish - item.height / 2, height: item.height };
    while (blocks.length && blocks.at(-1).top + blocks.at(-1).height > block.top) {
      const above = blocks.pop();
      const share = block.items.length / (above.items.length + block.items.length);
      above.top += share * (block.top - above.height - above.top);
      above.height += block.height;
      above.items.push(...block.items);
      block = above;
    }
    blocks.push(block);
  }
  for (const block of blocks) {
    let top = Math.round(block.top);
    for (const item of block.items) {
      item.middle = top + item.height / 2;
      top += item.height;
    }
  }
  return items;
}
