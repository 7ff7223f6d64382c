// The list of clusters: searching, moving about, joining, and picking values.

import { byId, fetchPage, replace, say } from "./server.js";

const TYPING_MS = 150;
let picked = null; // the card that waits to be joined to another
let typing;

export const currentCard = () => document.querySelector(".cluster.current");
const cards = () => [...document.querySelectorAll(".cluster")];

function step(items, from, by) {
  const next = items[from ? items.indexOf(from) + by : 0];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
  return next;
}

export async function moveOn(by) {
  if (by > 0 && currentCard() === cards().at(-1) && byId("more")) await showMore();
  step(cards(), currentCard(), by);
}

function moveWithin(by) {
  const buttons = [...(currentCard()?.querySelectorAll("[data-row]") ?? [])];
  const row = document.activeElement.closest("tr")?.querySelector("[data-row]");
  step(buttons, row, by);
}

function editValues() {
  const card = currentCard();
  card?.querySelector(".survivors")?.toggleAttribute("open", true);
  card?.querySelector("textarea")?.focus();
  card?.querySelector("textarea")?.select();
}

export const keys = {
  j: () => moveOn(1),
  k: () => moveOn(-1),
  arrowdown: () => moveWithin(1),
  arrowup: () => moveWithin(-1),
  e: editValues,
};

// Show a card afresh from `address`. After a re-run it is shown afresh again, with its new confidences.
export async function redraw(card, address = card.dataset.address) {
  const fresh = (await fetchPage(address)).querySelector(".cluster");
  if (fresh.id !== card.id) byId(fresh.id)?.remove();
  fresh.dataset.follows = fresh.dataset.address;
  return replace(card, fresh);
}

function pick(card) {
  document.querySelector(".picked")?.classList.remove("picked");
  card?.classList.add("picked");
  picked = card;
  byId("joining").hidden = !card;
  byId("joining").querySelector("b").textContent = card?.dataset.name;
}

// The first press of Join picks a card, and posts nothing. Return whether to post.
export function prepareJoin(button) {
  const card = button.closest(".cluster");
  if (picked && picked.id !== card.id) {
    button.value = `join ${picked.dataset.anchor}`;
    return true;
  }
  pick(picked ? null : card);
  say(picked ? `Picked ${card.dataset.name}. Press Join on what belongs with it.` : "Cancelled.");
  return false;
}

export function finishJoin() {
  byId(picked.id)?.remove();
  pick(null);
}

async function search() {
  const address = () => `${byId("search").action}?${new URLSearchParams(new FormData(byId("search")))}`;
  const asked = address();
  const page = await fetchPage(asked);
  if (asked !== address()) return;
  for (const id of ["cards", "total"]) replace(byId(id), page.getElementById(id));
  history.replaceState(null, "", asked);
  scrollTo(0, 0);
}

async function showMore() {
  const link = byId("more");
  link.removeAttribute("id");
  const more = [...(await fetchPage(link.href)).getElementById("cards").children];
  link.parentElement.replaceWith(...more.filter((part) => !byId(part.id)));
  return more[0];
}

function choose(option) {
  option.closest("[data-value]").querySelector("textarea").value = option.dataset.picks;
  option.form.requestSubmit(option.form.querySelector("[value=values]"));
}

export function start() {
  byId("search").addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_MS);
  });
  byId("search").addEventListener("submit", async (event) => {
    event.preventDefault();
    clearTimeout(typing);
    await search();
    step(cards(), null, 0);
  });
  document.addEventListener("focusin", ({ target }) => {
    currentCard()?.classList.remove("current");
    target.closest(".cluster")?.classList.add("current");
  });
  document.addEventListener("click", async (event) => {
    const target = event.target.closest("a, button");
    if (target?.matches("[data-picks]")) choose(target);
    if (target?.matches("#joining button")) pick(null);
    if (target?.matches("#more, [data-expands]")) event.preventDefault();
    if (target?.matches("[data-expands]")) await redraw(target.closest(".cluster"), target.href);
    else if (target?.matches("#more")) (await showMore()).focus();
  });
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (!target.matches("textarea") || event.isComposing) return;
    if (key === "Escape") target.closest(".cluster").focus();
    if (key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      const verb = target.closest(".spellings") ? "accept" : "values";
      target.form.requestSubmit(target.form.querySelector(`[name=do][value=${verb}]`));
    }
  });
}
