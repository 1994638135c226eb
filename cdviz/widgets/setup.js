// Runs once for each widget, with `this` inside it, to do what ipywidgets has no setting for.
const root = this.closest(".cdviz");
if (!root.dataset.ready) {
  root.dataset.ready = "yes";
  const announce = () =>
    root.querySelector(".cdviz-message-part").setAttribute("aria-live", "polite");
  root.addEventListener("focusin", announce, { once: true });

  // The notebook would take plain keys as its own shortcuts: typing "dd" in a menu deletes the cell.
  root.addEventListener("keydown", (event) => {
    const runsCell = event.key === "Enter" && event.shiftKey;
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    if (!(runsCell || isChord || event.key === "Escape")) event.stopPropagation();
  });

  // Cytoscape measures where it is only after a scroll, so a shifted page would misplace clicks.
  const remeasure = (event) =>
    event.target.closest(".custom-widget")?.dispatchEvent(new Event("scroll"));
  root.addEventListener("pointerdown", remeasure, true);
}
