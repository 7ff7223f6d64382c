const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const cards = [...document.querySelectorAll("article")].map((card) => {
  const parts = card.querySelectorAll("h3, tbody");
  return { card, text: plain([...parts].map((part) => part.textContent).join(" ")) };
});
const search = document.getElementById("search");

search?.addEventListener("input", () => {
  const words = plain(search.value).split(/\s+/);
  for (const { card, text } of cards) card.hidden = !words.every((word) => text.includes(word));
  for (const section of document.querySelectorAll("section.groups")) {
    section.hidden = !section.querySelector("article:not([hidden])");
  }
  const shown = cards.filter(({ card }) => !card.hidden).length;
  document.getElementById("shown").textContent = `${shown} of the ${cards.length} on this page`;
});
