// The sections on the page, and the patches that change them.

// Each section is {element, html, lines, marks}.
const sections = [];
// The elements that the script has put among those of a section's HTML.
const additions = new WeakSet();

/** Applies a patch as `patches.py` describes it. */
function applyPatch({ at, remove, insert }) {
  const removed = sections.slice(at, at + remove);
  const oldHtml = removed[0]?.html;
  const spare = new Set(removed);
  for (const index of insert.filter(Number.isInteger)) spare.delete(removed[index]);
  let place = 0;
  const added = insert.map((item) => {
    if (Number.isInteger(item)) {
      place = item + 1;
      return removed[item];
    }
    const html = item.keep ? withKeptLines(oldHtml, item) : item.html;
    // An edited section is taken to be the next spare one nearby that starts with the same tag.
    const earlier = removed
      .slice(place, place + 8)
      .find((one) => spare.has(one) && firstTag(one.html) === firstTag(html));
    spare.delete(earlier);
    if (earlier) place = removed.indexOf(earlier, place) + 1;
    return fill(earlier ?? { element: document.createElement("div") }, html, item.lines);
  });
  for (const section of spare) section.element.remove();
  let next = sections[at + remove]?.element ?? null;
  for (const { element } of added.toReversed()) {
    if (element.parentNode !== content || element.nextSibling !== next) {
      content.insertBefore(element, next);
    }
    next = element;
  }
  // Not spread into a call, which has room for only so many arguments.
  const rest = sections.splice(at).slice(remove);
  for (const section of added.concat(rest)) sections.push(section);
}

const firstTag = (html) => /<\w+/.exec(html)?.[0];

function withKeptLines(oldHtml, { keep: [first, last], html }) {
  const old = oldHtml.split("\n");
  return old
    .slice(0, first)
    .concat(html, old.slice(old.length - last))
    .join("\n");
}

function fill(section, html, lines) {
  if (html !== section.html) {
    const cell = section.html ? editedCell(section, html) : null;
    if (cell && lines > LONG_TABLE_LINES) holdWidth(cell.element);
    morph((cell ?? section).element, parsed(cell ? cell.html : html));
  }
  return Object.assign(section, { html, lines, marks: null });
}

function parsed(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  resolveAddresses(template.content);
  return template.content;
}

// A line of HTML that is one whole cell, with no table tag inside: its start tag and its content.
const CELL_LINE = /^(<td(?: align="\w+")?>)((?:(?!<\/?(?:table|td|tr)).)*)<\/td>$/;
const cellCount = (html) => html.split("<td").length - 1;

/**
 * The table cell and its new content, if nothing else in the section differs. Parsing all of a long
 * table again would take most of a key's time.
 */
function editedCell(section, html) {
  const [old, fresh] = [section.html.split("\n"), html.split("\n")];
  const at = old.findIndex((line, index) => line !== fresh[index]);
  const lastAt = old.findLastIndex((line, index) => line !== fresh[index]);
  if (old.length !== fresh.length || at !== lastAt) return null;
  const [before, after] = [CELL_LINE.exec(old[at]), CELL_LINE.exec(fresh[at])];
  const cells = section.element.querySelectorAll("td");
  // The counts differ where an attribute's value holds "<td".
  if (!before || before[1] !== after?.[1] || cells.length !== cellCount(section.html)) return null;
  return { element: cells[cellCount(old.slice(0, at).join("\n"))], html: after[2] };
}

const LONG_TABLE_LINES = 500;
const widthTimers = new WeakMap();

/** Keeps a cell from widening until typing pauses, since a wider column lays out every row again. */
function holdWidth(cell) {
  cell.style.maxWidth ||= `${cell.getBoundingClientRect().width}px`;
  clearTimeout(widthTimers.get(cell));
  widthTimers.set(cell, setTimeout(() => cell.removeAttribute("style"), 1000));
}

function resolveAddresses(fragment) {
  showPictures(fragment);
  for (const source of fragment.querySelectorAll("source")) {
    source.dataset.media = source.media;
    matchTheme(source);
  }
  for (const link of setup.panel ? [] : fragment.querySelectorAll("a[href]:not([href^='#'])")) {
    const address = link.getAttribute("href");
    if (/^\s*(https?:|mailto:|[\\/]{2})/i.test(address)) link.target = "_blank";
    else link.href = `open?address=${encodeURIComponent(address)}`;
    link.rel = "noopener noreferrer";
  }
}

// Where each local picture loads from, by its address in the document. The server gives a new
// address when the file changes.
const pictures = new Map();

function showPictures(within) {
  for (const name of ["src", "srcset"]) {
    for (const element of within.querySelectorAll(`[data-${name}]`)) {
      const address = pictures.get(element.dataset[name]) ?? "data:,";
      if (element.getAttribute(name) !== address) element.setAttribute(name, address);
    }
  }
}

/** Changes only the nodes that differ, so that images do not load again and nothing flickers. */
function morph(target, source) {
  const old = [...target.childNodes].filter((node) => !additions.has(node));
  const fresh = [...source.childNodes];
  let start = 0;
  while (start < old.length && old[start].isEqualNode(fresh[start] ?? null)) start++;
  let after = null;
  while (old.length > start && fresh.length > start && old.at(-1).isEqualNode(fresh.at(-1))) {
    after = old.pop();
    fresh.pop();
  }
  for (let index = start; index < Math.max(old.length, fresh.length); index++) {
    const [was, node] = [old[index], fresh[index]];
    if (!node) was.remove();
    else if (!was) target.insertBefore(node, after);
    else if (was.nodeName !== node.nodeName || was.className !== node.className) {
      was.replaceWith(node);
    } else if (was.nodeType !== Node.ELEMENT_NODE) was.nodeValue = node.nodeValue;
    else {
      for (const name of was.getAttributeNames()) {
        if (!node.hasAttribute(name)) was.removeAttribute(name);
      }
      for (const { name, value } of node.attributes) {
        if (was.getAttribute(name) !== value) was.setAttribute(name, value);
      }
      morph(was, node);
    }
  }
}
