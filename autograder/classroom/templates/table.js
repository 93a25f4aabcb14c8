const body = document.querySelector("tbody");
const rows = [...body.rows];
const headings = [...document.querySelectorAll("thead th")];
const collator = new Intl.Collator(undefined, { numeric: true });

headings.forEach((heading, column) => heading.addEventListener("click", () => {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const compare = heading.classList.contains("number") ? (a, b) => a - b : collator.compare;
  const cells = rows.map(row => [row.cells[column].textContent.trim(), row]);
  // Empty cells go last, either way round.
  cells.sort(([a], [b]) => (a === "") - (b === "") || sign * compare(a, b));
  body.replaceChildren(...cells.map(([, row]) => row));
  headings.forEach(other => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}));

const plain = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
document.querySelector("input").addEventListener("input", event => {
  const wanted = plain(event.target.value.trim());
  rows.forEach(row => { row.hidden = !plain(row.textContent).includes(wanted); });
});
