// The player. Python has worked out every frame; this switches between them.

const STATUS_WORDS = {
  open: "waiting", done: "expanded", kept: "kept", pruned: "pruned", merged: "merged into an equal state",
  stale: "stale", path: "on the way to the answer", wrong: "failed the check",
};
const KEYS_HELP = "Tab to the player, then: ← → step, Home End jump, Space play, ↑ ↓ inspect a node, Shift+arrows pan, + − zoom, 0 fit, F fold, T truth, W the tree in words, L large";

class Player {
  constructor(film, data, root) {
    Object.assign(this, { film, folded: film.startsFolded, selected: null, timer: null, drawing: null });
    this.words = { ...STATUS_WORDS, ...film.words };
    this.hasOracle = Object.values(film.nodes).some((node) => node.winnable !== null);
    this.truth = data.truth && this.hasOracle;
    this.last = film.frames.length - 1;
    this.unfolded = { folded: new Set(film.unfolded.folded), truth: new Set(film.unfolded.truth ?? film.unfolded.folded) };
    this.stage = new Stage({
      label: `The search tree of ${film.title}`, marks: data.marks, onPick: (id, onFold) => this.select(id ?? null, onFold),
    });
    this.build(root, data.marks);
    captureKeys(this.element, (event) => this.onKey(event));
    this.rewind();
    this.show(data.fromStart ? 0 : this.last);
  }

  build(root, marks) {
    const { film, stage } = this;
    this.slider = make("input", {
      type: "range", min: 0, max: this.last, "aria-label": "Step", oninput: () => this.jump(Number(this.slider.value)),
    });
    this.playButton = button("Play", "Play or pause (Space)", () => this.togglePlay());
    this.foldButton = button("Fold", "Fold pruned siblings away, once they have gone (F)", () => this.toggle("folded"));
    this.truthButton = button("★ Truth", "Show which states could still win (T)", () => this.toggle("truth"));
    this.largeButton = fullScreenButton(root);
    this.counter = make("span", { class: "tl-counter" });
    this.bill = make("span", { class: "tl-bill" });
    this.sentence = make("p", { class: "tl-sentence", role: "status" });
    this.lines = film.code.map((line) => make("div", {}, line));
    this.listing = make("div", { class: "tl-code", tabindex: 0, role: "group", "aria-label": "The code" }, this.lines);
    this.side = make("div", { class: "tl-side", tabindex: 0 });
    this.details = make("div", { class: "tl-details", hidden: "", tabindex: 0, "aria-live": "polite" });
    this.board = film.board && make("div", { class: "tl-board", role: "img" });
    if (this.board) this.board.innerHTML = film.board; // from the XML serialiser
    const used = new Set(film.frames.flatMap((frame) => frame.changes.map(([, status]) => status)));
    const legend = ["open", "kept", "pruned", "merged", "wrong", "path"].filter((status) => used.has(status))
      .map((status) => `${marks[status]} ${{ merged: "merged", path: "answer" }[status] ?? this.words[status]}`);
    if (used.has("done")) legend.push(`grey: ${this.words.done}`);
    if (used.has("stale")) legend.push("struck out: stale");
    if (film.drawings.folded) legend.push("+n folded");
    if (film.undrawn) legend.push(`${film.undrawn.toLocaleString("en")} later nodes are folded away`);
    if (this.hasOracle) legend.push("★ can still win");
    this.element = make("div", { class: "tl-card tl-player", tabindex: 0, role: "group", "aria-label": `${film.title}. ${KEYS_HELP}` },
      make("div", { class: "tl-row tl-head" },
        make("b", {}, film.title), film.models.map((model) => make("span", { class: "tl-source" }, model)),
        make("span", { class: "tl-grow" }), this.bill),
      make("div", { class: "tl-row" },
        button("|◂", "First step (Home)", () => this.jump(0)),
        button("◂", "Step back (←)", () => this.jump(this.step - 1)),
        this.playButton,
        button("▸", "Step forward (→)", () => this.jump(this.step + 1)),
        button("▸|", "Last step (End)", () => this.jump(this.last)),
        this.slider, this.counter,
        make("span", { class: "tl-row tl-options" },
          film.drawings.folded && this.foldButton, this.hasOracle && this.truthButton,
          button("−", "Zoom out (−)", () => stage.zoom(0.8)),
          button("+", "Zoom in (+)", () => stage.zoom(1.25)),
          button("Fit", "Fit the whole tree (0)", () => stage.fit()),
          this.largeButton)),
      this.sentence,
      make("div", { class: "tl-body" }, make("div", { class: "tl-scene" }, this.board, stage.element),
        make("div", { class: "tl-panels" }, this.listing, this.side), this.details),
      make("div", { class: "tl-row tl-legend", title: KEYS_HELP }, legend.map((entry) => make("span", {}, entry)),
        make("span", { class: "tl-grow" }),
        make("span", { class: "tl-row tl-options" },
          button("Words", "The tree in words (W)", () => this.tellTree()),
          button("PNG", "Save this step as a PNG picture", () => stage.savePicture(`tree-step-${this.step}`, [film.title, ...film.models].join(" · "))),
          button("◐", "Switch between light and dark", () => switchTheme(root)))));
  }

  // Folded, the last step has a drawing of its own. Before it, each node is shown until it has been seen to go.
  loadDrawing() {
    const { drawings } = this.film;
    let drawing = "all";
    if (this.folded && this.step < this.last) drawing = "growing";
    else if (this.folded) drawing = this.truth && drawings.truth ? "truth" : "folded";
    if (drawing === this.drawing) return false;
    this.drawing = drawing;
    this.stage.load(drawings[drawing] ?? drawings.all);
    this.stage.isGrowing = drawing === "growing";
    this.columns = this.stage.isGrowing && new Columns(this.stage, this.film.nodes);
    return true;
  }

  rewind() {
    Object.assign(this, { step: -1, status: {}, values: {}, goneAt: {}, expanded: new Set() });
  }

  // Returns the ids of the nodes that may now look different, or undefined for all.
  advanceTo(step) {
    const { frames, nodes } = this.film;
    const isSimple = step > this.step && step < this.last && this.step >= 0;
    const changed = new Set(isSimple ? [frames[this.step].focus, frames[step].focus] : []);
    if (step < this.step) this.rewind();
    while (this.step < step) {
      const frame = frames[++this.step];
      for (const id of frame.scored) changed.add(id);
      for (const [id, value] of frame.values) this.values[id] = value;
      for (const [id, status] of frame.changes) {
        const [parent] = nodes[id].parents;
        this.status[id] = status;
        this.goneAt[id] = status === "pruned" || status === "merged" ? this.step : undefined;
        this.expanded.add(parent);
        changed.add(id).add(parent);
      }
    }
    return isSimple ? [...changed].map(String) : undefined;
  }

  show(step) {
    const changed = this.advanceTo(clamp(step, 0, this.last));
    const frame = this.film.frames[this.step];
    const isNewDrawing = this.loadDrawing();
    if (!this.status[this.selected]) this.closeDetails();
    this.stage.svg.classList.toggle("tl-truth", this.truth);
    if (this.columns) this.columns.arrange(Object.keys(this.status), (id) => this.isDrawn(id));
    this.paint(isNewDrawing || this.columns ? undefined : changed);
    const affected = this.step < this.last ? frame.changes.slice(0, 40).map(([id]) => id) : [];
    this.stage.focus = [this.drawnFor(frame.focus), ...affected];
    if (isNewDrawing) this.stage.home();
    else this.stage.follow(this.stage.focus);

    this.foldButton.setAttribute("aria-pressed", this.folded);
    this.truthButton.setAttribute("aria-pressed", this.truth);
    this.slider.value = this.step;
    this.counter.textContent = `${this.step} / ${this.last}`;
    this.bill.textContent = frame.bill;
    this.sentence.replaceChildren(frame.sentence, " ", make("span", { class: "tl-oracle" }, this.truth && frame.truth));
    this.lightLine(frame.line);
    const more = frame.waitingCount - frame.waiting.length;
    this.side.replaceChildren(make("b", {}, `${frame.heading} (${frame.waitingCount})`),
      make("div", { class: "tl-chips" }, frame.waiting.map((id) => this.chipFor(id)), more > 0 && `and ${more} more`));
  }

  lightLine(lit) {
    this.lines.forEach((line, index) => line.setAttribute("aria-current", index === lit));
    const isLong = this.lines.length > 7;
    if (isLong && lit !== null) this.listing.scrollTop = this.lines[lit].offsetTop - this.listing.clientHeight / 2;
  }

  paint(ids) {
    const now = this.step < this.last ? String(this.film.frames[this.step].focus) : null;
    this.stage.paint((id) => {
      let look = this.isDrawn(id) ? this.status[id] : "hidden";
      if (this.isValued(id)) look += " valued";
      if (this.expanded.has(Number(id)) || this.step === this.last) look += " expanded";
      if (id === now) look += " now";
      if (id === this.selected) look += " selected";
      return look;
    }, ids);
    for (const id of ids ?? Object.keys(this.values)) {
      const text = id in this.values && this.stage.nodes.get(id)?.element.querySelector(".tl-value");
      if (text) text.textContent = `V ${this.values[id]}`;
    }
    if (this.board) this.paintBoard(this.film.nodes[this.selected ?? this.film.frames[this.step].focus]);
  }

  paintBoard({ board, parents: [parent] }) {
    const [now, before] = [board, this.film.nodes[parent]?.board ?? board].map((rows) => [...(rows ?? []).join("")]);
    this.board.querySelectorAll(".tl-square").forEach((square, index) => {
      square.lastElementChild.textContent = now[index] ?? "";
      square.classList.toggle("tl-new", now[index] !== before[index]);
    });
    this.board.setAttribute("aria-label", `The board: ${(board ?? []).join(", ").replace(/(?<!,) /g, "_")}`);
  }

  scoresOf(id) {
    if (!this.isValued(id)) return {};
    return { ...this.film.nodes[id].scores, ...(id in this.values && { V: this.values[id] }) };
  }

  isValued(id) {
    return this.film.nodes[id].scoredAt <= this.step;
  }

  isDrawn(id) {
    if (!this.status[id] || !this.stage.nodes.has(String(id))) return false;
    const hasGone = this.columns && this.goneAt[id] < this.step;
    return !hasGone || this.unfolded[this.truth ? "truth" : "folded"].has(Number(id));
  }

  drawnIds() {
    return [...this.stage.nodes.keys()].filter((id) => this.isDrawn(id));
  }

  drawnFor(id) {
    while (!this.isDrawn(id) && this.film.nodes[id].parents.length) [id] = this.film.nodes[id].parents;
    return id;
  }

  chipFor(id) {
    const { label, winnable } = this.film.nodes[id];
    const score = this.scoresOf(id)[this.film.chipScore];
    const text = (this.truth && winnable ? "★ " : "") + (label.length > 60 ? `${label.slice(0, 59)}…` : label);
    return chip(text, score && `${this.film.chipScore} ${score}`, this.status[id], () => this.select(String(id)));
  }

  select(id, onFold = false) {
    const before = this.selected;
    this.closeDetails();
    this.selected = id;
    if (id !== null) {
      this.details.classList.toggle("tl-on-left", !this.board && this.stage.isOnRight(this.drawnFor(id)));
      this.openDetails(onFold ? describeFold(this, id) : describeNode(this, id));
    }
    this.paint([before, id]);
  }

  openDetails(parts) {
    this.details.replaceChildren(button("✕", "Close the details (Escape)", () => this.select(null)), ...parts);
    this.details.hidden = false;
    this.details.scrollTop = 0;
  }

  closeDetails() {
    if (this.details.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    this.selected = null;
    this.details.hidden = true;
  }

  tellTree() {
    this.select(null);
    this.openDetails(describeTree(this));
    this.details.focus({ preventScroll: true });
  }

  inspectNext(direction) {
    const ids = this.drawnIds();
    const from = this.selected === null ? (direction > 0 ? -1 : 0) : ids.indexOf(this.selected);
    const id = ids.at((from + direction) % ids.length);
    this.stage.follow([id]);
    this.select(id);
  }

  toggle(option) {
    if (option === "truth" ? !this.hasOracle : !this.film.drawings.folded) return;
    this[option] = !this[option];
    this.show(this.step);
    this.select(this.selected);
  }

  jump(step) {
    this.pause();
    this.select(null);
    this.show(step);
  }

  togglePlay() {
    if (this.timer) return this.pause();
    this.jump(this.step === this.last ? 0 : this.step + 1);
    this.playButton.textContent = "Pause";
    const pace = Math.max(120, Math.min(1200, 45000 / this.last));
    this.timer = setInterval(() => (this.step < this.last ? this.show(this.step + 1) : this.pause()), pace);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.playButton.textContent = "Play";
  }

  onKey(event) {
    const pan = event.shiftKey && { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
    const isOnControl = event.target.closest("button, summary");
    const action = pan ? () => this.stage.pan(...pan) : {
      ArrowLeft: () => this.jump(this.step - 1),
      ArrowRight: () => this.jump(this.step + 1),
      ArrowUp: () => this.inspectNext(-1),
      ArrowDown: () => this.inspectNext(1),
      Home: () => this.jump(0),
      End: () => this.jump(this.last),
      Escape: !this.details.hidden && (() => this.select(null)),
      " ": !isOnControl && (() => this.togglePlay()),
      "+": () => this.stage.zoom(1.25),
      "=": () => this.stage.zoom(1.25),
      "-": () => this.stage.zoom(0.8),
      0: () => this.stage.fit(),
      f: () => this.toggle("folded"),
      w: () => this.tellTree(),
      l: () => this.largeButton?.click?.(),
      t: () => this.toggle("truth"),
    }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action) return false;
    action();
    if (!this.element.contains(document.activeElement)) this.element.focus({ preventScroll: true }); // a chip was replaced
    return true;
  }
}

function mount(host, data) {
  const root = themedRoot(host);
  const players = data.films.map((film) => new Player(film, data, root));
  root.append(make("div", { class: `tl-films${players.length > 1 ? " tl-pair" : ""}` }, players.map((player) => player.element)));
}
