// Marks the rows that have been edited, and asks before they are left unsaved.

for (const grid of document.querySelectorAll("[data-guarded]")) {
  grid.addEventListener("input", ({ target }) => {
    grid.dataset.edited = target.closest("tbody").dataset.edited = "";
  });
  grid.addEventListener("submit", () => delete grid.dataset.edited);
  addEventListener("beforeunload", (event) => "edited" in grid.dataset && event.preventDefault());
}
