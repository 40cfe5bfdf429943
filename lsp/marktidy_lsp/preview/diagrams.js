// Diagrams arrive as code. The server draws them one at a time, while typing goes on.

// The drawings, each {light, dark, width, height, error, is_mistyped}, by the diagram's text.
let drawings = new Map();
let awaitedDiagram = null;
// Enough of a text for the server to see that it is over the limit.
const LONGEST_DIAGRAM = 110_000;
// The picture that each diagram's element shows, which stays while its text is mistyped.
const shownDrawings = new WeakMap();

function showDiagrams() {
  const known = drawings;
  drawings = new Map();
  for (const diagram of content.querySelectorAll(".diagram")) {
    const text = diagram.querySelector("code").textContent.slice(0, LONGEST_DIAGRAM);
    const drawing = known.get(text);
    if (drawing) {
      drawings.set(text, drawing);
      if (!drawing.is_mistyped) shownDrawings.set(diagram, drawing);
      setChild(diagram, "p", drawing.error && { textContent: drawing.error });
    } else if (awaitedDiagram === null) {
      awaitedDiagram = text;
      post({ type: "draw", text });
    }
    const { width, height, [root.dataset.theme]: src } = shownDrawings.get(diagram) ?? {};
    setChild(diagram, "img", src && { src, width, height, alt: text.trim() });
  }
}

function receiveDrawing({ text, drawing }) {
  if (text !== awaitedDiagram) return;
  awaitedDiagram = null;
  drawings.set(text, drawing);
  showDiagrams();
}

/** Creates or updates the diagram's child with this tag. Without properties, removes it. */
function setChild(diagram, tag, properties) {
  let element = diagram.querySelector(`:scope > ${tag}`);
  if (!properties) return element?.remove();
  if (!element) {
    element = document.createElement(tag);
    additions.add(element);
    diagram.insertBefore(element, diagram.querySelector(":scope > p"));
  }
  for (const [name, value] of Object.entries(properties)) {
    if (element[name] !== value) element[name] = value;
  }
}
