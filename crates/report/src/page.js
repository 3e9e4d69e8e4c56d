// Sorts and filters the table of shaders. All else on the page works without a script.
"use strict";

/**
 * @param {HTMLTableElement} table
 * @param {HTMLInputElement} filter
 * @param {HTMLElement} status
 */
function enliven(table, filter, status) {
  const body = table.tBodies[0];
  const titles = Array.from(table.querySelectorAll("th"));
  const most = Number(table.dataset.most);
  /** @type {{cells: string[], element?: HTMLTableRowElement}[]} */
  const rows = Array.from(body.rows, (element) => ({ element, cells: Array.from(element.cells, (cell) => cell.textContent ?? "") }));
  // Most rows of a large build come as lines of text.
  const others = document.getElementById("others")?.textContent ?? "";
  others.split("\n").forEach((line) => line && rows.push({ cells: line.split("\t") }));

  /** @param {string[]} cells */
  function build(cells) {
    const element = document.createElement("tr");
    cells.forEach((textContent, column) => {
      const className = titles[column].className + (textContent === "0" ? " faint" : "");
      Object.assign(element.insertCell(), { textContent, className });
    });
    return element;
  }

  function show() {
    const wanted = filter.value.toLowerCase().split(/\s+/);
    const matching = rows.filter(({ cells }) => wanted.every((word) => `${cells[0]} ${cells[1]}`.toLowerCase().includes(word)));
    const shown = matching.slice(0, most).map((row) => (row.element ??= build(row.cells)));
    shown.forEach((element) => (element.hidden = false));
    body.replaceChildren(...shown);
    const count = matching.length.toLocaleString("en");
    status.textContent = shown.length < matching.length ? `The first ${most} of ${count}` : `${count} shown`;
  }

  /** @param {number} column */
  function sort(column) {
    const title = titles[column];
    const isNumber = title.classList.contains("n");
    const descends = title.ariaSort ? title.ariaSort === "ascending" : isNumber;
    titles.forEach((other) => (other.ariaSort = null));
    title.ariaSort = descends ? "descending" : "ascending";
    const collator = new Intl.Collator("en", { numeric: true });
    /** @type {(one: string, other: string) => number} */
    const compare = isNumber ? (one, other) => number(one) - number(other) : collator.compare;
    rows.sort((one, other) => (descends ? -1 : 1) * compare(one.cells[column], other.cells[column]));
    show();
  }

  titles.forEach((title, column) => title.querySelector("button")?.addEventListener("click", () => sort(column)));
  filter.addEventListener("input", show);
  show();
}

/** @param {string} figure Such as `−1,200`. */
function number(figure) {
  return Number(figure.replaceAll(",", "").replace("−", "-"));
}

const [table, filter, shown] = ["shaders", "filter", "shown"].map((id) => document.getElementById(id));
if (table instanceof HTMLTableElement && filter instanceof HTMLInputElement && shown) {
  enliven(table, filter, shown);
}
