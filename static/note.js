// Saves an episode's note as it is typed. Until the server has it, the browser keeps it, across reloads too.

(() => {
  const TYPING_PAUSE = 600;
  const RETRY_PAUSE = 3000;
  const [box, status, conflict] = ["note", "saved", "other-note"].map((id) => document.getElementById(id));
  const kept = JSON.parse(localStorage.getItem(box.dataset.keptAs));
  // `seen` is the stored note that the text builds on. `unanswered` was sent, and may or may not have been stored.
  let { seen = box.value, unanswered = [] } = kept ?? {};
  let theirs, timer, isSending;

  function keep() {
    if (box.value === seen && !unanswered.length) localStorage.removeItem(box.dataset.keptAs);
    else localStorage.setItem(box.dataset.keptAs, JSON.stringify({ text: box.value, seen, unanswered }));
  }

  function say(words, isFault = false) {
    status.textContent = words;
    status.className = `small ${isFault ? "bad" : "muted"}`;
  }

  function saveAfter(pause) {
    keep();
    clearTimeout(timer);
    timer = setTimeout(save, pause);
  }

  async function send(note) {
    const headers = JSON.parse(document.body.getAttribute("hx-headers"));
    const body = new URLSearchParams({ note, seen });
    const reply = await fetch(box.dataset.url, { method: "POST", body, headers, keepalive: document.hidden });
    return reply.json();
  }

  async function save() {
    if (isSending || !conflict.hidden) return;
    const note = box.value;
    unanswered = [...new Set([...unanswered, note])].slice(-20);
    keep();
    isSending = true;
    const answer = await send(note).catch(() => null);
    isSending = false;
    if (!answer) {
      say("Not saved yet. This browser keeps it, and tries again.", true);
      return saveAfter(RETRY_PAUSE);
    }
    const isOurs = unanswered.includes(answer.note);
    if (isOurs) seen = answer.note;
    unanswered = [];
    keep();
    if (answer.fault) say(`Not saved: ${answer.fault}`, true);
    else if (!isOurs) showConflict(answer.note);
    else if (box.value === seen) say("Saved");
    else save();
  }

  function showConflict(note) {
    theirs = note;
    conflict.querySelector("p").textContent = note || "(no note)";
    conflict.hidden = false;
    say("Not saved", true);
  }

  conflict.addEventListener("click", ({ target }) => {
    if (!target.value) return;
    const added = box.value.startsWith(seen) && theirs.startsWith(seen) ? box.value.slice(seen.length) : box.value;
    box.value = { both: `${theirs}\n\n${added.trimStart()}`.trim(), mine: box.value, theirs }[target.value];
    seen = theirs;
    conflict.hidden = true;
    box.focus();
    save();
  });

  box.addEventListener("input", () => {
    if (conflict.hidden) say("Saving…");
    saveAfter(TYPING_PAUSE);
  });

  document.addEventListener("visibilitychange", () => document.hidden && box.value !== seen && save());

  if (kept) {
    box.value = kept.text;
    save();
  }
})();
