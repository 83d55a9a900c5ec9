"use strict";
// What the offline report and the workspace share. No script of TAG turns text into markup.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Each entry in the browser's history keeps its scroll positions and its focus, through Back and reload.
const scrollers = () => [document.scrollingElement, ...all("[data-scrolls]")];
const focusable = () => all("a[href], button, input, select, textarea, summary");
const describe = (element) => element.id || element.getAttribute("href") || element.textContent;
const alike = (description) => focusable().filter((element) => describe(element) === description);

function rememberPlace() {
  if (!history.state?.entry) return;
  const description = document.activeElement === document.body ? null : describe(document.activeElement);
  const focus = description && [description, alike(description).indexOf(document.activeElement)];
  const place = { tops: scrollers().map((element) => element.scrollTop), focus };
  sessionStorage.setItem(history.state.entry, JSON.stringify(place));
}

function restorePlace() {
  const place = JSON.parse(sessionStorage.getItem(history.state?.entry));
  if (!history.state?.entry) history.replaceState({ entry: `place-${Math.random()}` }, "");
  if (!place) return;
  const restore = () => {
    if (place.focus) alike(place.focus[0])[place.focus[1]]?.focus({ preventScroll: true });
    scrollers().forEach((element, number) => (element.scrollTop = place.tops[number] ?? 0));
  };
  requestAnimationFrame(restore); // after the browser's own jump to the section that the address names
}

history.scrollRestoration = "manual";
addEventListener("pageshow", restorePlace);
addEventListener("popstate", restorePlace);
for (const event of ["click", "submit", "scrollend", "pagehide"]) addEventListener(event, rememberPlace, true);

// Pointing at someone in a picture of the network shows their ties.
function pointAt(event) {
  const disk = event.target.closest?.(".disk");
  if (!disk) return;
  const arrived = ["pointerover", "focusin"].includes(event.type);
  const person = arrived ? event.target.closest(".dot")?.dataset.person : undefined;
  const near = new Set([person]);
  for (const tie of all(".tie", disk)) {
    const ends = tie.dataset.ends.split(" ");
    if (tie.classList.toggle("near", ends.includes(person))) ends.forEach((end) => near.add(end));
  }
  all(".dot", disk).forEach((dot) => dot.classList.toggle("near", near.has(dot.dataset.person)));
  disk.classList.toggle("pointed", person !== undefined);
}
for (const event of ["pointerover", "pointerout", "focusin", "focusout"]) addEventListener(event, pointAt);

// A chart is one stop for the Tab key, and the arrow keys move within it.
addEventListener("keydown", (event) => {
  const chart = event.target.closest?.("[data-arrows]");
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!chart || !step || event.altKey || event.metaKey) return;
  const links = all("a[href]", chart);
  links[links.indexOf(event.target) + step]?.focus();
  event.preventDefault();
});

addEventListener("click", (event) => event.target.closest(".print") && print());
addEventListener("beforeprint", () => {
  const folded = all("details:not([open], .unprinted)");
  folded.forEach((details) => (details.open = true));
  all(".today").forEach((span) => (span.textContent = `Printed on ${new Date().toLocaleDateString("sv")}.`));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});
