// Scrolls the agreement's own pane to a clause, so that the form beside it stays where it is.

function showClause(hash) {
  const clause = hash && document.getElementById(hash.slice(1));
  const pane = clause && clause.closest(".papers");
  if (!pane) return;
  pane.querySelector(".shown")?.classList.remove("shown");
  clause.classList.add("shown");
  pane.scrollTop = clause.offsetTop - pane.clientHeight / 4;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-clause]");
  if (!link) return;
  event.preventDefault();
  showClause(link.hash);
});

document.addEventListener("change", (event) => {
  showClause(event.target.closest(".clause")?.querySelector("[data-clause]")?.hash);
});

showClause(location.hash || document.querySelector("[data-clause]")?.hash);
