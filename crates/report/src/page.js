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
  const rows = Array.from(body.rows, (element) => ({ element, words: `${text(element, 0)} ${text(element, 1)}`.toLowerCase() }));

  function show() {
    const wanted = filter.value.toLowerCase().split(/\s+/);
    const matching = rows.filter((row) => wanted.every((word) => row.words.includes(word)));
    const shown = matching.slice(0, most).map((row) => row.element);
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
    const keyed = rows.map((row) => ({ row, key: text(row.element, column) }));
    keyed.sort((one, other) => (descends ? -1 : 1) * compare(one.key, other.key));
    keyed.forEach(({ row }, at) => (rows[at] = row));
    show();
  }

  titles.forEach((title, column) => title.querySelector("button")?.addEventListener("click", () => sort(column)));
  filter.addEventListener("input", show);
  show();
}

/**
 * @param {HTMLTableRowElement} row
 * @param {number} column
 */
function text(row, column) {
  return row.cells[column].textContent ?? "";
}

/** @param {string} figure Such as `−1,200`. */
function number(figure) {
  return Number(figure.replaceAll(",", "").replace("−", "-"));
}

const [table, filter, shown] = ["shaders", "filter", "shown"].map((id) => document.getElementById(id));
if (table instanceof HTMLTableElement && filter instanceof HTMLInputElement && shown) {
  enliven(table, filter, shown);
}
