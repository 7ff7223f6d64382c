// What all the screens do: post decisions, follow the runs in the background, and answer to keys.

import * as clusters from "./clusters.js";
import { byId, fetchPage, post, replace, request, say } from "./server.js";

const POLL_MS = { working: 250, idle: 2000 };
const listsClusters = Boolean(byId("cards"));
let generation = Number(document.body.dataset.generation);
let deciding = false; // A key pressed meanwhile would answer a pair that nobody has seen.
let polling;

async function showScreen(address) {
  const focused = document.activeElement;
  const screen = replace(byId("screen"), (await fetchPage(address)).getElementById("screen"));
  if (!screen.querySelector("#question, #finished")) return;
  history.replaceState(null, "", address);
  scrollTo(0, 0);
  if (!focused.matches("#question button")) screen.querySelector("h1").focus();
}

async function showUndone(address) {
  const { pathname, searchParams } = new URL(address, location);
  if (pathname === location.pathname) return showScreen(address);
  if (!listsClusters || !searchParams.has("row")) return;
  const card = byId(`card-${searchParams.get("row")}`) ?? clusters.currentCard();
  if (card) (await clusters.redraw(card, address)).focus();
}

async function decide(form, button) {
  const card = form.closest(".cluster");
  const joins = Boolean(button?.value.startsWith("join"));
  if (card && joins && !clusters.prepareJoin(button)) return;
  const { done, outdated, show, download } = await post(form, button);
  if (card && done && joins) clusters.finishJoin();
  if (download) {
    Object.assign(document.createElement("a"), { href: download, download: "" }).click();
  } else if (form.id === "undo") {
    if (done) await showUndone(show);
  } else if (card && (done || outdated)) {
    const fresh = await clusters.redraw(byId(card.id) ?? card, show ?? undefined);
    if (done && "movesOn" in button.dataset) {
      fresh.focus({ preventScroll: true });
      await clusters.moveOn(1);
    }
  } else if (show) {
    await showScreen(show);
  } else if (outdated) {
    await showScreen(`${form.action}?${new URLSearchParams({ rows: form.elements.rows.value })}`);
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  const waits = form.matches("#question, .cluster form, #undo");
  if (form.ariaBusy || (waits && deciding)) return;
  deciding ||= waits;
  form.ariaBusy = "true";
  if ("slow" in form.dataset) pollIn(POLL_MS.working);
  try {
    await decide(form, event.submitter);
  } finally {
    if (waits) deciding = false;
    form.ariaBusy = null;
    pollIn(0);
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.matches(".columns select")) target.form.requestSubmit();
});

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset.copies) return;
  await navigator.clipboard.writeText(byId(target.dataset.copies).textContent);
  say("Copied.");
});

addEventListener("unhandledrejection", ({ reason }) => say(reason.message, true));

// Redraw the parts that depend on the result. The pair on screen is not one: it never changes unasked.
async function follow() {
  for (const part of document.querySelectorAll("[data-follows]")) {
    const page = await fetchPage(part.dataset.follows);
    const typed = [...part.querySelectorAll("textarea")].some(
      (box) => box === document.activeElement || box.value !== box.defaultValue,
    );
    const id = part.dataset.replaces ?? part.id;
    if (!part.isConnected || typed || deciding) continue;
    const fresh = page.getElementById(id);
    if (id === part.id) fresh.dataset.follows = part.dataset.follows;
    replace(byId(id), fresh);
  }
}

function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

async function poll() {
  let status = { working: false };
  try {
    status = await (await request("status")).json();
    setText("failure", status.failure ?? status.message);
    if ((status.generation ?? generation) !== generation) {
      generation = status.generation;
      await follow();
    }
    setText("stage", status.working ? `Saved. ${status.stage || "Matching"}…` : "All saved");
  } catch (error) {
    setText("failure", error.message);
    setText("stage", "");
  }
  const bar = document.querySelector("#status progress");
  bar.hidden = !status.working;
  if (status.share) bar.value = status.share;
  else bar.removeAttribute("value");
  pollIn(status.working ? POLL_MS.working : POLL_MS.idle);
}

function pollIn(milliseconds) {
  clearTimeout(polling);
  polling = setTimeout(poll, milliseconds);
}

// A control names its key in aria-keyshortcuts. On a keyboard of another script, the key's place counts.
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (event.ctrlKey || event.metaKey || event.altKey || (typing && event.key !== "Escape")) return;
  const foreign = /^[^\0-\x7f]+$/.test(event.key) || event.code.startsWith("Digit");
  const key = (foreign && event.key !== "/" ? event.code.replace(/^(Key|Digit)/, "") : event.key).toLowerCase();
  if (key.length === 1 && !byId("keys").checked) return;
  const moves = listsClusters && (key.length === 1 || clusters.currentCard()) && clusters.keys[key];
  const control = [...document.querySelectorAll(`[aria-keyshortcuts="${CSS.escape(key)}" i]`)].find(
    (element) => element.checkVisibility() && !element.closest(".cluster:not(.current)"),
  );
  if (!moves && !control) return;
  event.preventDefault();
  if (moves) moves();
  else if (control.matches("input")) control.focus();
  else if (!event.repeat) control.click();
});

function offerKeys() {
  localStorage.keys = byId("keys").checked;
  document.body.classList.toggle("no-keys", !byId("keys").checked);
}

byId("keys").checked = localStorage.keys !== "false";
byId("keys").addEventListener("change", offerKeys);
offerKeys();
if (listsClusters) clusters.start();
poll();
