// The sections on the page, and the patches that change them.

// Each is {element, html, lines, parts, marks}. The items of a long list and the rows of a long
// table are sections too: the `parts` of the one around them, which stand before its `.parts` mark.
const sections = [];
// The elements that the script has put among those of a section's HTML.
const additions = new WeakSet();

/** `end` is the element that parts stand before. */
function applyPatch({ at, remove, insert }, list = sections, end = null) {
  const removed = list.slice(at, at + remove);
  const oldHtml = removed[0]?.html;
  const spare = new Set(removed);
  for (const item of insert) spare.delete(removed[Number.isInteger(item) ? item : item.was]);
  let place = 0;
  const added = insert.map((item) => {
    if (Number.isInteger(item)) {
      place = item + 1;
      return removed[item];
    }
    const html = item.keep ? around(oldHtml, item) : (item.html ?? removed[item.was].html);
    // An edited section is taken to be the next spare one nearby that starts with the same tag.
    const earlier =
      removed[item.was] ??
      removed
        .slice(place, place + 8)
        .find((one) => spare.has(one) && !one.parts.length && firstTag(one.html) === firstTag(html));
    spare.delete(earlier);
    if (earlier) place = removed.indexOf(earlier, place) + 1;
    return fill(earlier ?? emptySection(end?.localName ?? "div"), html, item);
  });
  for (const section of spare) section.element.remove();
  const parent = end?.parentNode ?? content;
  let next = list[at + remove]?.element ?? end;
  for (const { element } of added.toReversed()) {
    if (element.parentNode !== parent || element.nextSibling !== next) {
      parent.insertBefore(element, next);
    }
    next = element;
  }
  // Not spread into a call, which has room for only so many arguments.
  const rest = list.splice(at).slice(remove);
  for (const section of added.concat(rest)) list.push(section);
}

const firstTag = (html) => /<\w+/.exec(html)?.[0];

function emptySection(tag) {
  const element = document.createElement(tag);
  additions.add(element);
  return { element, parts: [] };
}

function around(oldHtml, { keep: [first, last], html }) {
  const old = oldHtml.split("\n");
  return old
    .slice(0, first)
    .concat(html, old.slice(old.length - last))
    .join("\n");
}

function fill(section, html, { lines, parts }) {
  if (html !== section.html) {
    const template = document.createElement("template");
    template.innerHTML = html;
    resolveAddresses(template.content);
    morph(section.element, template.content);
    section.element.querySelectorAll(".long-table").forEach(setColumns);
    section.end = section.element.querySelector(".parts");
    if (section.parts.length && section.parts.at(-1).element.nextSibling !== section.end) {
      for (const part of section.parts) section.end.before(part.element);
    }
  }
  if (parts) applyPatch(parts, section.parts, section.end);
  return Object.assign(section, { html, lines, marks: null });
}

/** Each row of a long table is laid out by itself, so that a keystroke lays out no other. */
function setColumns(table) {
  const widths = [...table.querySelectorAll("col")].map(({ width }) => width);
  const columns = widths.map((width) => (width ? `${width}px` : "minmax(268px, 1fr)"));
  table.style.setProperty("--columns", columns.join(" "));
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
