// Keys, and marking without a reload. Every action is a link or a form, which works without this script too.

const one = (selector) => document.querySelector(selector);
let turn = Promise.resolve();
let waiting = 0; // actions that have not ended
let typedAhead = null; // what is typed for a field that still waits its turn for the focus

// Actions run in the order of the keys, so that a quick "j r" marks the message that j opened.
function inTurn(action) {
  const failed = () => tell("The workspace does not answer, so that may not be saved. Is `tag serve` still running?");
  waiting += 1;
  turn = turn.then(action).catch(failed).finally(() => (waiting -= 1));
}

function tell(words) {
  one("#told").replaceChildren(Object.assign(document.createElement("p"), { className: "fault", textContent: words }));
}

// Fetch a page, and put its changing parts in the place of this page's.
async function load(address, options) {
  const response = await fetch(address, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) return tell(page.querySelector("[role=alert]")?.textContent ?? page.body.textContent);
  const [focused, top] = [document.activeElement.id, one("#list")?.scrollTop];
  for (const part of all("[data-changes]", page)) document.getElementById(part.id)?.replaceWith(part);
  history.replaceState(history.state, "", response.url);
  if (one("#list")) one("#list").scrollTop = top;
  if (document.activeElement === document.body && focused !== "note") document.getElementById(focused)?.focus();
  if (document.activeElement === document.body) one("#message")?.focus({ preventScroll: true });
  showCurrent();
}

function showCurrent() {
  one("#list [aria-current]")?.scrollIntoView({ block: "nearest" });
}

// The first hit below what is in view, or else the first of all.
function showNextHit() {
  const hits = all("#message :is(pre, .files) mark").filter((hit) => hit.checkVisibility());
  const bottom = one("#message").getBoundingClientRect().bottom;
  (hits.find((hit) => hit.getBoundingClientRect().bottom > bottom) ?? hits[0])?.scrollIntoView({ block: "center" });
}

function submit(form, button) {
  const fields = new URLSearchParams(new FormData(form, button));
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  return form.method === "post" ? load(address, { method: "POST", body: fields }) : load(`${address}?${fields}`);
}

// A note that was typed but not yet saved is saved before its message goes.
async function follow(link) {
  if (one("#note")?.value) await submit(one("#marks"));
  await load(link.href);
}

function press(target) {
  if (target.matches("input")) {
    target.focus();
    target.select();
    if (typedAhead) target.value = typedAhead;
  } else if (target.matches("aside")) {
    if (!target.checkVisibility()) target.showPopover();
    target.querySelector("a[href]")?.focus();
  } else if (target.matches("a[data-quick]")) {
    return follow(target);
  } else if (target.form?.matches("[data-quick]")) {
    return submit(target.form, target);
  } else {
    target.click();
  }
}

// j and k open the next and the previous message, or else move through the rows of a table.
function step(by) {
  const rows = all("[data-row]");
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  rows[Math.max(0, Math.min(at + by, rows.length - 1))]?.querySelector("a[href]")?.focus();
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, select, textarea")) {
    if (event.key !== "Escape" || event.target.closest(":popover-open")) return;
    event.preventDefault(); // or a search box would be emptied
    event.target.blur();
    return one("#message")?.focus();
  }
  if (typedAhead !== null) {
    if (event.key.length === 1) typedAhead += event.key;
    return event.preventDefault();
  }
  const target = () => one(`[data-key="${CSS.escape(event.key)}"]`);
  const by = { j: 1, k: -1 }[event.key];
  if ((!target() && !by) || (event.repeat && waiting)) return;
  event.preventDefault();
  if (event.repeat && !by) return; // a key that is held down must not mark mail that nobody saw
  const isField = target()?.matches("input");
  if (isField) typedAhead = "";
  inTurn(() => (target() ? press(target()) : by && step(by)));
  if (isField) inTurn(() => (typedAhead = null));
});

addEventListener("click", (event) => {
  if (event.target.closest("#next-hit")) return showNextHit();
  const link = event.target.closest("a[data-quick]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  inTurn(() => follow(link));
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-quick]")) return;
  event.preventDefault();
  inTurn(() => form.isConnected && submit(form, event.submitter));
});

addEventListener("input", (event) => event.target.matches("[data-live]") && event.target.form.requestSubmit());
showCurrent();
