// A convenience only: the text can be selected and copied by hand.

for (const button of document.querySelectorAll("[data-copy]")) {
  const label = button.textContent;
  button.addEventListener("click", () => {
    document.getElementById(button.dataset.copy).select();
    // The newer clipboard interface is missing on an office network without HTTPS.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (button.textContent = label), 2000);
  });
}
