// Steps through replays. The server draws each step; this asks for one, and keeps its number in the URL.
//
//   data-player    a replay, with the name that its step has in the URL
//   data-part      a piece of one that a reply replaces
//   data-step      a control that goes to that step; data-steps-of names the replay, for those outside it
//   data-item      a choice in the strip of items, with its step; data-item-shown, what is said of that item
//   data-look      a control that shows another part of the world
//   data-key       a control that this key clicks; data-row, a link that n and p move between

const PLAY_PAUSE = 1100;
const NEWS_PAUSE = 1000;
const LOOK = ["app", "part", "key", "leaf", "view"];
const MOVES = { ArrowLeft: -1, ArrowRight: 1 };

class Player {
  constructor(element) {
    this.element = element;
    this.name = element.dataset.player;
    this.scrubber = element.querySelector("[type=range]");
    this.reveal();
    if (element.dataset.newsUrl) this.watch();
  }

  get number() { return Number(this.scrubber?.value ?? -1); }
  get last() { return Number(this.scrubber?.max ?? -1); }
  part(name) { return this.element.querySelector(`[data-part=${name}]`); }

  go(number, look) {
    if (!this.scrubber) return;
    const { pinned, view } = this.part("world").dataset;
    this.scrubber.value = number;
    this.wanted = new URLSearchParams(look ?? Object.entries({ app: pinned, view }).filter(([, value]) => value));
    this.wanted.set("step", this.number);
    this.mark();
    this.load();
  }

  // One request at a time: the steps that a held key passes meanwhile are never asked for.
  async load() {
    if (this.isLoading) return;
    this.isLoading = true;
    while (this.wanted) {
      const query = this.wanted;
      this.wanted = null;
      const reply = await this.ask(`${this.element.dataset.stepUrl}?${query}`);
      if (!reply) continue;
      const isSameStep = this.part("moment").dataset.number === query.get("step");
      this.replace(await reply.text(), isSameStep ? ["world"] : ["moment", "world"]);
      this.reveal();
      this.remember(query);
    }
    this.isLoading = false;
  }

  async ask(url) {
    const reply = await fetch(url).catch(() => null);
    if (reply?.redirected) location.reload();
    else if (reply?.ok) return reply;
    else showProblem(reply ? `The server answered with error ${reply.status}.` : "The server cannot be reached.");
    return null;
  }

  replace(html, names) {
    const fresh = new DOMParser().parseFromString(html, "text/html");
    for (const name of names) {
      const hadFocus = this.part(name).contains(document.activeElement);
      this.part(name).replaceWith(fresh.querySelector(`[data-part=${name}]`));
      htmx.process(this.part(name));
      if (hadFocus) this.part(name).focus({ preventScroll: true });
    }
  }

  mark() {
    for (const control of this.element.querySelectorAll(".steps [data-step], .dot")) {
      if (Number(control.dataset.step) === this.number) control.setAttribute("aria-current", "step");
      else control.removeAttribute("aria-current");
    }
    this.element.querySelector("[data-position]").textContent = `Step ${this.number} of ${this.last}`;
  }

  // Scrolls the panes, and never the page.
  reveal() {
    const targets = [".steps [aria-current]", ".world :is(.slot, li, tr, .tree button)[aria-current], .world [data-in-view]"];
    for (const target of targets.map((selector) => this.element.querySelector(selector)).filter(Boolean)) {
      const pane = target.closest(".steps, .thread, .pane-body");
      const [inner, outer] = [target, pane].map((box) => box.getBoundingClientRect());
      const room = Math.min(60, outer.height / 5);
      if (inner.top < outer.top + room) pane.scrollTop -= outer.top + room - inner.top;
      else if (inner.bottom > outer.bottom - room) pane.scrollTop += Math.min(inner.bottom - outer.bottom + room, inner.top - outer.top);
    }
  }

  remember(query) {
    const url = new URL(location);
    url.searchParams.set(this.name, query.get("step"));
    for (const name of players.length === 1 ? LOOK : []) {
      if (query.get(name)) url.searchParams.set(name, query.get(name));
      else url.searchParams.delete(name);
    }
    history.replaceState(null, "", url);
  }

  play(isOn = !this.timer) {
    clearInterval(this.timer);
    if (isOn && this.number === this.last) this.go(0);
    this.timer = isOn && setInterval(() => (this.number < this.last ? this.go(this.number + 1) : this.play(false)), PLAY_PAUSE);
    this.element.querySelector("[data-play]")?.setAttribute("aria-pressed", isOn);
  }

  async watch() {
    await new Promise((resolve) => setTimeout(resolve, NEWS_PAUSE));
    const reply = document.hidden ? null : await this.ask(`${this.element.dataset.newsUrl}?last=${this.last}`);
    const isFollowing = this.number === this.last;
    if (reply?.status === 205) {
      // Whoever was following is taken to the step that the verdict points to.
      const url = new URL(location);
      if (isFollowing) url.searchParams.delete(this.name);
      history.replaceState(null, "", url);
      return location.reload();
    }
    if (reply?.status === 200) {
      const scrolled = this.part("steps").scrollTop;
      this.replace(await reply.text(), ["timeline", "steps"]);
      this.part("steps").scrollTop = scrolled;
      this.scrubber.max = this.part("steps").querySelectorAll("[data-step]").length - 1;
      if (isFollowing) this.go(this.last);
      else this.mark();
    }
    this.watch();
  }
}

const players = [...document.querySelectorAll("[data-player]")].map((element) => new Player(element));
let inUse = players[0];

function playerFor(target) {
  const name = target.closest("[data-player]")?.dataset.player ?? target.closest("[data-steps-of]")?.dataset.stepsOf;
  return players.find((player) => player.name === name);
}

document.addEventListener("change", ({ target }) => {
  if (target.dataset.item === undefined) return;
  const player = playerFor(target);
  for (const shown of player.element.querySelectorAll("[data-item-shown]")) shown.hidden = shown.dataset.itemShown !== target.value;
  player.play(false);
  if (target.dataset.item) player.go(target.dataset.item);
});

document.addEventListener("click", (event) => {
  const player = playerFor(event.target);
  if (!player || event.ctrlKey || event.metaKey) return;
  inUse = player;
  const control = event.target.closest("[data-step], [data-look], [data-move], [data-play], .graph a");
  if (!control) return;
  event.preventDefault();
  const { step, look, move, play } = control.dataset;
  if (play !== undefined) return player.play();
  player.play(false);
  if (look !== undefined && step === undefined) return player.go(player.number, look);
  player.go(move ? player.number + Number(move) : step ?? new URLSearchParams(control.getAttribute("href")).get("step"), look || undefined);
  if (!player.element.contains(control)) player.element.scrollIntoView({ block: "start" });
});

// A box must not show a tick that the server never got.
document.addEventListener("htmx:afterRequest", ({ detail: { elt, successful, requestConfig } }) => {
  if (elt.name === "reviewed" && !successful) elt.checked = !requestConfig.formData.has("reviewed");
});

document.addEventListener("input", ({ target }) => {
  const player = target.type === "range" && playerFor(target);
  if (!player) return;
  inUse = player;
  player.play(false);
  player.go(player.number);
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isTyping = target.matches("textarea, select, input:not([type=checkbox], [type=range])");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const player = playerFor(target) ?? inUse;
  const rows = [...document.querySelectorAll("[data-row]")];
  if (player && key in MOVES) {
    player.play(false);
    player.go(player.number + MOVES[key]);
  } else if (player && key === " " && !target.matches("button, summary, [type=checkbox]")) {
    player.play();
  } else if (rows.length && (key === "n" || key === "p")) {
    const at = rows.findIndex((row) => row.closest("tr").contains(target));
    (rows[at + (key === "n" ? 1 : -1)] ?? document.querySelector(`.pagination [rel=${key === "n" ? "next" : "prev"}]`))?.focus();
  } else {
    const selector = `[data-key="${CSS.escape(key)}"]`;
    const scope = rows.length ? target.closest("tr") : player?.element.querySelector(selector) ? player.element : document;
    const control = scope?.querySelector(selector);
    if (!control) return;
    control.click();
  }
  event.preventDefault();
});
