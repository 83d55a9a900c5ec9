// The list of people in the offline report. Its filter, order and length stand in the page's address.

const table = document.getElementById("people-table");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const [filter, group, more] = ["filter", "group", "more"].map((id) => document.getElementById(id));
const STEP = Number(table.dataset.step);

const wordsOf = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const names = new Map(rows.map((row) => [row, ` ${wordsOf(`${row.cells[1].textContent} ${row.dataset.aliases ?? ""}`).join(" ")}`]));
const collator = new Intl.Collator(undefined, { numeric: true });
const settings = () => new URLSearchParams(location.search);

function sorted(found, column, descending) {
  const numeric = headings[column].classList.contains("number");
  const key = (cell) => (numeric ? Number(cell.textContent.replaceAll(",", "") || Infinity) : cell.textContent.trim());
  const keys = new Map(found.map((row) => [row, key(row.cells[column])]));
  const compare = numeric ? (a, b) => a - b || 0 : collator.compare;
  return found.sort((a, b) => (descending ? -1 : 1) * compare(keys.get(a), keys.get(b)));
}

// Each word of the filter must begin a word of a name or address, in any order.
function showPeople() {
  const { q = "", show = "", sort = "0", down, most = STEP } = Object.fromEntries(settings());
  const column = headings[sort] ? Number(sort) : 0;
  const words = wordsOf(q);
  const inGroup = (row) => (show ? row.dataset.group === show : words.length || row.cells[0].textContent);
  const found = rows.filter((row) => (show === "all" || inGroup(row)) && words.every((word) => names.get(row).includes(` ${word}`)));
  const shown = sorted(found, column, down).slice(0, most);
  shown.forEach((row) => (row.hidden = false));
  table.tBodies[0].replaceChildren(...shown);
  headings.forEach((heading) => heading.removeAttribute("aria-sort"));
  headings[column].setAttribute("aria-sort", down ? "descending" : "ascending");
  [filter.value, group.value, more.hidden] = [q, show, shown.length === found.length];
  document.getElementById("found").value = found.length.toLocaleString("en");
}

function change(values) {
  const next = settings();
  for (const [name, value] of Object.entries({ most: "", ...values })) value ? next.set(name, value) : next.delete(name);
  history.replaceState(history.state, "", `?${next}${location.hash}`);
  showPeople();
}

for (const heading of headings) {
  heading.querySelector("button").addEventListener("click", () => {
    const order = heading.getAttribute("aria-sort");
    const down = order ? order === "ascending" : "down" in heading.dataset;
    change({ sort: heading.cellIndex, down: down && 1 });
  });
}
for (const tile of all("[data-show]")) tile.addEventListener("click", () => change({ q: "", show: tile.dataset.show }));
filter.addEventListener("input", () => change({ q: filter.value }));
group.addEventListener("change", () => change({ show: group.value }));
more.addEventListener("click", () => change({ most: table.tBodies[0].rows.length + 4 * STEP }));
addEventListener("popstate", showPeople);
showPeople();
