// Sorts and searches the table of students. Both are kept in the history, so that Back returns to them.
const body = document.querySelector("tbody");
const rows = [...body.rows];
const headings = [...document.querySelectorAll("thead th")];
const search = document.querySelector("input");
const collator = new Intl.Collator(undefined, { numeric: true });
const state = { column: 0, sign: 1, text: "", ...history.state };

// Unicode does not treat these as a plain letter with an accent.
const LETTERS = { ł: "l", ø: "o", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };
const plain = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[łøđıßæœ]/g, letter => LETTERS[letter]);
const searchable = rows.map(row => plain(row.dataset.search));
const remember = () => history.replaceState(state, "");

function sort() {
  const heading = headings[state.column];
  const numeric = heading.classList.contains("number");
  const cells = rows.map(row => [row.cells[state.column].textContent.trim(), row]);
  const compare = numeric ? (a, b) => parseFloat(a) - parseFloat(b) : collator.compare;
  // Empty cells go last, either way round.
  cells.sort(([a], [b]) => (a === "") - (b === "") || state.sign * compare(a, b));
  body.replaceChildren();
  body.append(...cells.map(([, row]) => row));
  headings.forEach(other => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", state.sign > 0 ? "ascending" : "descending");
}

function filter() {
  const words = plain(state.text).split(/[\s,]+/);
  rows.forEach((row, index) => { row.hidden = !words.every(word => searchable[index].includes(word)); });
  const noMatch = document.querySelector("#no-match");
  noMatch.hidden = rows.some(row => !row.hidden);
  noMatch.textContent = `No student matches “${state.text.trim()}”.`;
}

headings.forEach((heading, column) => heading.addEventListener("click", () => {
  Object.assign(state, { column, sign: column === state.column ? -state.sign : 1 });
  sort();
  remember();
}));
search.addEventListener("input", () => {
  state.text = search.value;
  filter();
  remember();
});
addEventListener("hashchange", remember);

// A closed list cannot be opened on paper.
let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("details:not([open])")];
  openedForPrint.forEach(details => { details.open = true; });
});
addEventListener("afterprint", () => openedForPrint.forEach(details => { details.open = false; }));

if (history.state) {
  search.value = state.text;
  sort();
  filter();
}
